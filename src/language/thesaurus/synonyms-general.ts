/** Names found in tables on any subject. */
export const GENERAL_SYNONYMS = `
id|identifier|identification|编号; code|代码|编码; name|名称|名字; name|full name|姓名; title|标题; label|tag|标签
first name|given name|forename; last name|surname|family name|姓氏; middle name|middle initial; nickname|alias|昵称
description|detail|描述|说明|详情; note|comment|remark|备注; comment|review|feedback|评论|评价|反馈; summary|abstract|摘要
text|content|body|内容|正文; subject|topic|主题; theme|topic; message|消息; keyword|search term|关键词
type|kind|sort|类型|种类; category|type|kind|classification|类别|分类|品类|类目; subcategory|sub category|子类别|子类
group|组|分组|小组; class|classification; status|state|状态; stage|phase|阶段; level|tier|等级|级别|层级; level|grade|band|职级
rank|ranking|standing|排名|名次; priority|urgency|优先级; severity|严重程度; version|release|版本; edition|version
reason|cause|原因|理由; result|outcome|结果; purpose|用途|目的; method|mode|way|方式|方法; source|origin|来源
feature|characteristic|attribute|特征|属性; format|格式; style|风格|款式; color|colour|颜色; shape|形状; material|材料|材质
size|尺寸|尺码|大小|规模; length|长度; width|breadth|宽度; height|高度|身高; depth|深度; weight|mass|重量|体重; volume|体积
area|surface area|面积; diameter|直径; thickness|厚度; density|密度; capacity|容量; distance|距离; speed|velocity|速度
quantity|unit count|number of units|数量|件数|个数; amount|金额|数额; value|worth|价值; value|数值; total|总计|合计|总额
percent|percentage|百分比; share|proportion|占比|份额|比例; ratio|比率; frequency|频率|频次; probability|likelihood|chance|概率
score|point|得分|分数; rating|score|评分|打分; rating|star|星级; index|指数; metric|measure|indicator|指标; unit|单位
target|goal|quota|目标; actual|实际; forecast|projection|prediction|预测; estimate|estimation|估计; limit|cap|上限|限额
growth|increase|增长; growth rate|增长率|增速; change|变化|变动; difference|gap|差异|差额; progress|completion|进度
maximum|max|high|highest|最高|最大; minimum|min|low|lowest|最低|最小; average|mean|平均; quality|质量|品质; condition|状况
error|fault|failure|错误|故障; problem|issue|问题; event|事件; activity|活动; action|operation|操作; record|entry|记录
date|日期; time|时间; timestamp|date time|时间戳; year|年份|年度; quarter|季度; month|月份; week|周次; hour|小时; minute|分钟
weekday|day of week|day of the week|星期; day|天数; season|季节; period|期间|周期; holiday|节假日; shift|班次
duration|length|elapsed time|time taken|时长|耗时|用时; start|begin|beginning|开始; end|finish|结束
start date|begin date|date from|from date|开始日期|开始时间; end date|finish date|date to|结束日期|结束时间
created|creation|创建; created date|creation date|created at|date created|创建时间|创建日期; updated|modified|更新
due date|deadline|截止日期|到期日; expiry|expiration|有效期; completion date|completed date|date completed|完成时间
founded|established|founding|foundation|成立; year built|construction year|build year|建成年份; schedule|timetable|日程
person|people|individual|人员; age|年龄|岁数; gender|sex|性别; birth date|date of birth|birthday|出生日期|生日
birth year|year of birth|year born|出生年份; birthplace|birth place|place of birth|出生地; hometown|home town|籍贯|家乡
nationality|citizenship|国籍; ethnicity|race|ethnic group|民族|种族; religion|faith|宗教; language|tongue|语言
marital status|婚姻状况; spouse|配偶; child|children|kid|子女|孩子|儿童; adult|成人; parent|父母|家长; family|家庭
household|住户; friend|朋友; owner|proprietor|所有者; member|会员|成员; membership|会籍; participant|attendee|参与者
contact|联系人; phone|telephone|phone number|telephone number|contact number|电话|电话号码; mobile|cell phone|cellphone|手机号
email|e mail|email address|邮箱|电子邮件; website|web site|homepage|url|网站|网址; user name|login|login name|用户名
password|密码; photo|picture|image|photograph|图片|照片; document|file|文档|文件; form|表单; template|模板
address|street address|地址|住址; street|road|街道; city|town|城市; country|nation|国家; state|province|省份|省|州
county|县; district|borough|区县|城区; neighborhood|neighbourhood|suburb|小区|社区; continent|大洲|洲; capital|capital city|首都
region|territory|area|zone|地区|区域|大区; location|place|site|地点|位置; location|office|办公地点; venue|场地|场馆
postal code|zip code|postcode|post code|zip|邮编; latitude|纬度; longitude|经度; elevation|altitude|海拔; time zone|时区
building|建筑|楼宇; floor|storey|story|楼层; room|房间; facility|amenity|设施; center|centre|中心
organization|organisation|institution|机构|组织; company|firm|business|corporation|enterprise|公司|企业
headquarters|headquarter|head office|总部; club|society|俱乐部|社团; project|项目; task|任务; program|programme
question|题目; answer|response|reply|回答|回复; survey|questionnaire|poll|问卷|调查; respondent|受访者; request|请求
application|申请; approval|批准|审批; license|licence|permit|许可证; certificate|certification|证书; award|prize|奖项
meeting|会议; appointment|预约; equipment|设备|器材; device|设备; system|系统; service|服务; tool|工具; sequence|序号
`;
