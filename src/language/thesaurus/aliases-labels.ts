/** Cell values that are not places. */
export const LABEL_ALIASES = `
male|man|men|m|boy|gentleman|男|男性|男生|男士; female|woman|women|f|girl|lady|女|女性|女生|女士; non-binary|nonbinary|non binary
yes|y|true|是; no|n|false|否; unknown|unspecified|not specified|未知; other|others|misc|miscellaneous|其他|其它
married|已婚; single|unmarried|never married|未婚|单身; divorced|离异|离婚; widowed|widow|widower|丧偶
smoker|smoking; non-smoker|nonsmoker|non-smoking; left|left-handed|l|左; right|right-handed|r|右

monday|mon|周一|星期一; tuesday|tue|tues|周二|星期二; wednesday|wed|weds|周三|星期三; thursday|thu|thur|thurs|周四|星期四
friday|fri|周五|星期五; saturday|sat|周六|星期六; sunday|sun|周日|星期日|星期天; weekend|周末; weekday|workday|工作日
january|jan|一月|1月; february|feb|二月|2月; march|mar|三月|3月; april|apr|四月|4月; may|五月|5月; june|jun|六月|6月
july|jul|七月|7月; august|aug|八月|8月; september|sep|sept|九月|9月; october|oct|十月|10月; november|nov|十一月|11月; december|dec|十二月|12月
spring|春季|春天; summer|夏季|夏天; autumn|fall|秋季|秋天; winter|冬季|冬天
morning|上午|早上; afternoon|下午; evening|傍晚|晚上; night|nighttime|夜间|夜班; breakfast|早餐; lunch|lunchtime|午餐|午饭; dinner|supper|晚餐|晚饭
daily|每日; weekly|每周; monthly|month-to-month|月付; quarterly|季付; annual|yearly|annually|年付

human resources|hr|people operations|people ops|人力资源|人力资源部|人事|人事部; information technology|it|信息技术|信息部
research and development|research & development|r&d|rnd|研发|研发部; engineering|eng|工程|工程部; sales|销售|销售部
marketing|mktg|市场|市场部|营销; finance|财务|财务部; accounting|会计; operations|ops|运营|运营部; legal|法务|法务部
support|customer support|customer service|customer care|客服|客服部; product|产品部; design|设计|设计部; administration|admin|行政|行政部
quality assurance|qa|质检; procurement|purchasing|采购|采购部; logistics|物流; public relations|pr|公关; business development|bizdev|bd
chief executive officer|ceo; chief financial officer|cfo; chief technology officer|cto; chief operating officer|coo
vice president|vp|副总裁; director|总监; manager|mgr|经理; senior|sr|sr.|高级; junior|jr|jr.|初级; intern|实习生; engineer|工程师
software engineer|software developer|swe|软件工程师; product manager|pm|产品经理; account executive|ae; analyst|分析师
sales representative|sales rep; sales development representative|sdr; professor|prof|教授; assistant professor|asst prof
full-time|full time|fulltime|ft|全职; part-time|part time|parttime|pt|兼职; contractor|contract|合同工; temporary|temp|临时
remote|work from home|wfh|远程; on-site|onsite|in office|in-office|现场; hybrid|混合; self-employed|self employed|自雇
unemployed|jobless|失业; retired|retiree|退休; phd|ph.d.|doctorate|doctoral|博士; master|master's|masters|msc|硕士
bachelor|bachelor's|bachelors|bsc|本科|学士; high school|secondary school|高中; undergraduate|undergrad; postgraduate|postgrad|研究生

cancelled|canceled|cancellation|已取消|取消; completed|complete|done|finished|已完成|完成; pending|待处理; open|opened|未关闭
in progress|in-progress|ongoing|underway|wip|进行中|处理中; closed|已关闭; resolved|solved|已解决; on hold|paused|暂停
shipped|dispatched|已发货; delivered|已送达|已签收; returned|return|sent back|已退货|退货; refunded|refund|已退款|退款
paid|已付款|已支付; unpaid|not paid|未付款|未支付; overdue|past due|逾期; approved|已批准|已通过; rejected|declined|denied|已拒绝
active|活跃|在职; inactive|不活跃; terminated|已离职; expired|已过期; draft|草稿; churned|已流失; new|新
success|successful|succeeded|成功; failed|fail|failure|unsuccessful|失败; pass|passed|合格|及格; won|win|closed won|赢单; lost|loss|closed lost|输单
delayed|late|延误; on time|on-time|ontime|准时; in stock|有货; out of stock|sold out|缺货; used|second-hand|secondhand|pre-owned|二手
high|高; medium|med|moderate|中; low|低; urgent|紧急; critical|严重; normal|普通|正常; positive|正面|阳性; negative|负面|阴性; neutral|中性
small|s|小号; medium|m|中号; large|l|大号; extra large|xl|x-large; good|良好; bad|不良; excellent|优秀

credit card|creditcard|cc|信用卡; debit card|借记卡; cash|现金; cash on delivery|cod|货到付款; check|cheque|支票; paypal|pay pal|贝宝
bank transfer|wire transfer|wire|银行转账; alipay|支付宝; wechat pay|微信支付; wechat|微信; gift card|礼品卡; e-wallet|ewallet|digital wallet|电子钱包
american express|amex; mastercard|master card; cryptocurrency|crypto; bitcoin|btc|比特币; ethereum|eth|以太坊
online|web|internet|e-commerce|ecommerce|线上|网上|在线|电商; offline|线下; in-store|in store|instore|store|brick and mortar|门店|实体店
retail|零售; wholesale|批发; direct|直销; partner|合作伙伴; email|e-mail|邮件; phone|telephone|call|电话; chat|live chat|在线聊天
sms|text message|短信; social|social media|社交媒体; organic|organic search|seo|自然搜索; paid search|ppc|sem|付费搜索; referral|推荐
facebook|fb|脸书; instagram|ig|insta; youtube|yt; google|谷歌; television|tv|电视; mobile|smartphone|移动端; desktop|pc|桌面端; tablet|平板
enterprise|大企业; small business|smb|sme|小企业; mid-market|midmarket|mid market; consumer|b2c; corporate|企业; government|govt|政府
free|免费; trial|试用; basic|基础版; standard|std|标准; premium|高级版; professional|pro|专业版; express|加急
economy|economy class|coach|经济舱; business class|商务舱; first class|头等舱; domestic|国内; international|intl|国际
electronics|electronic|电子产品|数码; clothing|clothes|apparel|服装|衣服; furniture|家具; food|食品; grocery|groceries|杂货
beverages|beverage|drinks|饮料; appliances|home appliances|家电; office supplies|办公用品; beauty|cosmetics|美妆|化妆品; toys|玩具
books|图书; sports|sport|体育|运动; shoes|footwear|鞋; accessories|配件; technology|tech|科技; healthcare|health care|医疗; education|教育
manufacturing|制造业; automotive|汽车; real estate|房地产; telecommunications|telecom|电信; pharmaceuticals|pharma|制药; nonprofit|non-profit|非营利

sun|sunny|sunshine|clear|晴|晴天; rain|rainy|raining|rained|雨|雨天|下雨; snow|snowy|snowing|snowed|雪|雪天|下雪; fog|foggy|雾|雾天
cloudy|cloud|clouds|多云; overcast|阴|阴天; drizzle|drizzly|drizzling|毛毛雨; storm|stormy|暴风雨; thunderstorm|雷雨; mist|misty; haze|hazy|霾
red|红色; blue|蓝色; green|绿色; yellow|黄色; black|黑色; white|白色; gray|grey|灰色; purple|紫色; pink|粉色; brown|棕色; gold|golden|金色; silver|银色
petrol|gasoline|gas|汽油; diesel|柴油; electric|ev|电动; automatic|auto|自动; manual|stick shift|手动; suv|sport utility vehicle; sedan|saloon|轿车
four-wheel drive|4wd|4x4; all-wheel drive|awd; front-wheel drive|fwd; rear-wheel drive|rwd; volkswagen|vw|大众; chevrolet|chevy; mercedes-benz|mercedes|奔驰
apartment|flat|apt|公寓; condominium|condo; townhouse|town house|townhome; dog|canine|狗; cat|feline|猫
science fiction|sci-fi|scifi|科幻; comedy|comedies|喜剧; drama|剧情; action|动作; horror|恐怖; romance|romantic|爱情; documentary|纪录片
animation|animated|动画; romantic comedy|romcom|rom-com; hip hop|hip-hop|hiphop|嘻哈; r&b|rnb|rhythm and blues; movie|film|电影; tv show|tv series|电视剧
democrat|democratic|dem|民主党; republican|gop|共和党; goalkeeper|goalie|gk|守门员; mathematics|math|maths|数学; computer science|cs|comp sci|计算机科学

usd|us dollar|dollar|美元; eur|euro|欧元; gbp|pound sterling|british pound|sterling|英镑; jpy|yen|japanese yen|日元
cny|rmb|yuan|renminbi|人民币; inr|rupee|indian rupee|卢比; cad|canadian dollar|加元; aud|australian dollar|澳元; chf|swiss franc|瑞士法郎
hkd|hong kong dollar|港币|港元; sgd|singapore dollar|新元; krw|korean won|韩元; brl|brazilian real; mxn|mexican peso; rub|ruble|rouble|卢布
english|en|英语|英文; chinese|mandarin|zh|中文|汉语; spanish|es|西班牙语; french|fr|法语; german|de|德语; japanese|ja|日语; korean|ko|韩语
portuguese|pt|葡萄牙语; russian|ru|俄语; italian|it|意大利语; arabic|ar|阿拉伯语; hindi|hi|印地语; dutch|nl|荷兰语
`;
