/** Sales, finance, marketing, staff, support, logistics and manufacturing. */
export const BUSINESS_SYNONYMS = `
revenue|sales|turnover|sales amount|sales revenue|sales value|takings|营业额|销售额|营收|收入|销售收入|销售金额|营业收入
net sales|net revenue|净销售额|净收入; gross sales|gross revenue; gross merchandise value|成交额|交易额
gross|gross revenue|gross income|gross earnings|gross receipts|box office|boxoffice
quantity|units sold|quantity sold|sales volume|unit sales|销量|销售量|销售数量; order quantity|quantity ordered|订购量
customer|client|客户|顾客; customer|buyer|purchaser|shopper|consumer|买家|消费者; customer name|client name|客户名称
product|item|goods|merchandise|产品|商品|货品; product name|item name|产品名称|商品名称|品名; product line|product family|产品线
order|purchase|订单; order id|order number|订单号|订单编号; order date|purchase date|date ordered|下单日期|订单日期|下单时间
order value|order amount|order total|订单金额; average order value|客单价; line item|order line|order item|订单明细
transaction|交易; invoice|bill|发票|账单; receipt|收据; bill|check|tab; tip|gratuity|小费; cart|basket|购物车
price|价格|价钱|售价; unit price|price per unit|price each|单价; list price|retail price|sticker price|标价|定价|原价
selling price|sale price|售价|成交价; purchase price|buying price|进价|采购价; discount|markdown|rebate|折扣|优惠
coupon|voucher|promo code|discount code|优惠券; promotion|offer|促销; return|退货; refund|退款; cancellation|取消
brand|make|品牌; model|型号; manufacturer|maker|producer|制造商|厂商|厂家; supplier|vendor|provider|供应商
store|shop|outlet|门店|店铺|商店; branch|分店|分公司|网点; seller|merchant|vendor|卖家|商家; distributor|dealer|reseller|经销商
salesperson|sales person|sales rep|sales representative|salesman|salespeople|sales agent|rep|seller|销售员|业务员|销售人员|销售代表
channel|sales channel|渠道|销售渠道; segment|customer segment|customer type|客户类型|客户群|细分; market|市场
industry|sector|vertical|行业; market share|市场份额; competitor|rival|竞争对手; partner|合作伙伴; catalog|catalogue|目录
deal|opportunity|商机; lead|prospect|线索; deal size|deal value|deal amount; contract|agreement|合同; quote|quotation|报价
subscription|订阅; subscriber|订阅者; plan|tier|package|套餐; renewal|续费; churn|attrition|流失; retention|留存
signup|sign up|registration|注册; signup date|registration date|join date|date joined|注册日期|注册时间; loyalty point|积分
payment|付款|支付; payment method|payment type|payment mode|method of payment|tender|支付方式|付款方式; currency|币种|货币

cost|expense|成本; expense|expenditure|spending|spend|outlay|支出|费用|开支|花费; unit cost|cost per unit|单位成本
cost of goods sold|cost of sales|销售成本; profit|earnings|利润|盈利; net profit|net income|net earnings|bottom line|净利润
gross profit|毛利|毛利润; operating profit|operating income|营业利润; margin|profit margin|利润率; gross margin|毛利率
loss|亏损|损失; income|earnings|收入; budget|预算; tax|税|税额|税费; tax rate|税率; fee|charge|费用|手续费; commission|佣金|提成
balance|余额; account|账户|账号; asset|资产; liability|负债; debt|债务|欠款; equity|权益; cash flow|现金流; depreciation|折旧
deposit|存款; withdrawal|取款; transfer|转账; savings|saving|储蓄; checking|current account; debit|借方; credit|贷方
loan|贷款; loan amount|principal|贷款金额|本金; mortgage|home loan|房贷; borrower|debtor|借款人; lender|creditor; bank|银行
interest|利息; interest rate|利率; term|tenor|期限; installment|instalment|分期; repayment|还款; collateral|抵押物
credit score|credit rating|fico|信用评分|信用分; credit limit|credit line|信用额度|授信额度; default|违约; fraud|欺诈
overdue|past due|delinquent|late|逾期; risk|风险; penalty|fine|罚款; receivable|应收账款; payable|应付账款; cost center|成本中心
investment|投资; investor|投资者; funding|financing|融资; fund|基金; portfolio|投资组合; dividend|股息|分红; yield|return|收益率
stock|share|股票; ticker|symbol|stock symbol|股票代码; market capitalization|market cap|market value|市值; valuation|估值
open|opening price|open price|开盘价; close|closing price|close price|收盘价; volume|trading volume|成交量
exchange rate|汇率; net worth|wealth|fortune|净资产; insurance|保险; policy|保单; premium|保费; claim|理赔|索赔
donation|contribution|gift|捐款; donor|contributor|捐赠者; grant|subsidy|补助|补贴

campaign|营销活动; ad|advert|advertisement|advertising|广告; ad spend|advertising cost|media spend|marketing spend|广告费
impression|曝光|曝光量|展示量; click|点击|点击量; click through rate|点击率; conversion|转化; conversion rate|转化率
user|用户; visitor|访客; visit|session|访问|访问量|会话; page view|pageview|view|浏览量; page|页面; landing page|落地页
bounce rate|跳出率; traffic|流量; traffic source|referrer|流量来源; browser|浏览器; platform|平台; operating system|操作系统
active user|活跃用户; download|下载|下载量; install|installation|安装; follower|fan|粉丝; like|点赞; post|帖子
engagement|interaction|互动; audience|受众; variant|variation|实验组; experiment|实验; latency|response time|延迟

employee|staff|worker|staff member|personnel|员工|职工|雇员|职员; headcount|head count|number of employees|staff count|员工数|人数
employee name|staff name|员工姓名; employee id|employee number|staff id|工号; employer|雇主; contractor|freelancer|外包
salary|pay|wage|compensation|remuneration|工资|薪资|薪水|薪酬; base salary|base pay|basic salary|basic pay|基本工资|底薪
monthly salary|monthly income|monthly pay|月薪; annual salary|yearly salary|annual pay|年薪; hourly rate|hourly wage|时薪
bonus|incentive|奖金; allowance|津贴; benefit|福利; raise|salary increase|salary hike|pay rise|加薪; overtime|加班
department|division|部门; business unit|division|事业部; team|团队; job title|title|position|role|job|designation|职位|岗位|职务
occupation|profession|job|career|职业; manager|supervisor|boss|经理|主管|上级; head|leader|chief|负责人
hire date|date hired|hiring date|start date|join date|joining date|date of joining|employment date|入职日期|入职时间
termination date|exit date|leaving date|leave date|离职日期; attrition|turnover|离职; promotion|晋升
tenure|years of service|length of service|years at company|seniority|司龄|工龄; experience|years of experience|work experience|工作经验|工作年限
performance|绩效; performance rating|performance score|review score|绩效评分; evaluation|assessment|appraisal|考核|评估
leave|time off|vacation|休假|请假; absence|缺勤; attendance|出勤; hours worked|working hours|work hours|工时; training|培训
remote|work from home|working from home|wfh|telecommute|远程; employment type|contract type|用工类型; skill|技能
candidate|applicant|候选人|应聘者; recruiter|招聘人员; interview|面试; vacancy|job opening|空缺

ticket|case|issue|support request|工单; incident|事故; complaint|投诉; agent|representative|rep|客服|坐席; assignee|assigned to|处理人
satisfaction|customer satisfaction|satisfaction score|satisfaction rating|满意度; customer rating|客户评分; call|通话
response time|reply time|响应时间; resolution time|time to resolve|time to close|解决时长; wait time|waiting time|等待时间
opened|created|raised|submitted; closed|resolved; resolution|solution|解决方案; escalation|升级; queue|队列; bug|defect|缺陷

shipment|consignment|货运; shipping|delivery|配送|运输; ship date|shipping date|dispatch date|date shipped|发货日期
delivery date|date delivered|送达日期; shipping cost|shipping fee|freight|delivery fee|delivery charge|postage|运费
shipping method|ship mode|shipping mode|delivery method|配送方式|运输方式; carrier|shipper|courier|承运商|快递公司
shipping time|delivery time|shipping days|delivery days|transit time|配送时长; lead time|交期|交货期; delay|延误
warehouse|depot|distribution center|仓库; inventory|stock|on hand|stock level|units in stock|库存|库存量; package|parcel|包裹
origin|source|出发地|始发地; destination|目的地; route|路线|线路; driver|司机; tracking number|运单号; cargo|freight|货物
sender|发件人; recipient|receiver|收件人; import|进口; export|出口; procurement|purchasing|采购
factory|plant|工厂; production line|line|产线|生产线; machine|机器; operator|操作员; batch|lot|批次; part|component|零件|部件
output|production|units produced|产量; defect|flaw|reject|次品|不良品; defect rate|不良率|次品率; scrap|waste|废品; yield|良率
downtime|停机时间; maintenance|维护|保养; repair|维修; inspection|检验; efficiency|效率; utilization|utilisation|利用率
`;
