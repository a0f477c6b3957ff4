/** Health, education, property, travel, weather, energy, sport, the arts, vehicles, government and science. */
export const FIELD_SYNONYMS = `
patient|患者|病人; doctor|physician|clinician|医生; nurse|护士; hospital|医院; clinic|诊所; ward|病房; department|科室
diagnosis|诊断; disease|illness|condition|medical condition|疾病; symptom|症状; treatment|therapy|治疗; allergy|过敏
procedure|surgery|operation|手术; medication|medicine|drug|药品|药物; prescription|处方; dose|dosage|剂量
admission|hospitalization|入院; discharge|出院; length of stay|住院天数; visit|encounter|就诊; specialty|speciality|specialization|专科
blood pressure|血压; heart rate|pulse|心率; glucose|blood sugar|血糖; cholesterol|胆固醇; blood type|blood group|血型
smoker|smoking|吸烟; vaccine|vaccination|疫苗; case|infection|病例; death|fatality|killed|死亡|死亡人数; injury|injured|受伤
mortality|death rate|mortality rate|死亡率; birth rate|出生率; life expectancy|lifespan|life span|longevity|预期寿命|寿命
calorie|热量|卡路里; protein|蛋白质; fat|脂肪; carbohydrate|carb|碳水; sugar|糖分; fiber|fibre; sleep|睡眠; step|步数
exercise|workout|锻炼; food|食品|食物; dish|menu item|菜品; drink|beverage|饮料; ingredient|配料; flavor|flavour|口味
restaurant|eatery|餐厅; cuisine|菜系; waiter|server|waitress|服务员; party size|group size|table size|number of guests|用餐人数

student|pupil|learner|学生|学员; teacher|instructor|tutor|教师|老师; professor|lecturer|instructor|faculty member|教授
advisor|adviser|mentor|导师; school|学校; university|college|大学|高校; campus|校区; faculty|学院; dormitory|residence hall|宿舍
course|class|课程; subject|discipline|科目|学科; class|班级; lesson|lecture; classroom|教室; major|field of study|专业; credit|学分
grade|mark|score|成绩; grade|grade level|year group|年级; exam|test|examination|考试; assignment|homework|作业
semester|term|学期; enrollment|enrolment|registration|入学|报名; graduation|毕业; degree|qualification|学位
education|education level|学历|教育程度; tuition|tuition fee|学费; scholarship|奖学金; grade point average|绩点
math|maths|mathematics|数学; reading|阅读; writing|写作; english|英语; chinese|语文; physics|物理; chemistry|化学; biology|生物

property|real estate|房产; house|home|dwelling|residence|房屋|住宅; apartment|flat|公寓; listing|房源; house price|home price|房价
bedroom|bed|卧室; bathroom|bath|restroom|washroom|卫生间; floor area|living area|square feet|square footage|建筑面积; lot size|land area|plot size|占地面积
rent|rental|租金|房租; tenant|renter|租客; landlord|房东; lease|tenancy|租约; agent|broker|realtor|经纪人; parking|停车
garage|车库; garden|yard|花园; occupancy|occupancy rate|入住率

trip|journey|ride|行程; flight|航班; flight number|航班号; airline|carrier|航空公司; airport|airfield|机场; aircraft|airplane|plane|aeroplane|飞机
passenger|traveler|traveller|rider|乘客|旅客; pilot|aviator|飞行员; departure|出发|起飞; arrival|到达; fare|ticket price|票价|车费
seat|座位; cabin|舱位; baggage|luggage|行李; station|车站|站点; train|火车|列车; railway|railroad|铁路; ship|vessel|boat|船舶
port|harbor|harbour|港口; hotel|酒店; guest|客人; booking|reservation|预订; check in|arrival|入住; check out|departure|退房
night|晚数; room type|房型; tourist|visitor|游客; attraction|景点; museum|博物馆; park|公园; pickup|pick up; dropoff|drop off

weather|weather condition|weather type|天气; temperature|气温|温度; precipitation|rainfall|降水|降水量|降雨量|雨量; snowfall|降雪量
maximum temperature|high temperature|daily high|最高气温|最高温度|最高温; minimum temperature|low temperature|daily low|最低气温|最低温度|最低温
wind|wind speed|风速|风力; wind direction|风向; humidity|湿度; pressure|气压|压力; visibility|能见度; cloud cover|cloudiness|云量
sunshine|日照; dew point|露点; air quality|空气质量; pollution|污染; storm|风暴; earthquake|quake|地震; magnitude|震级
energy|能源|能量; electricity|power|电力; consumption|usage|use|消耗|用量; electricity consumption|power consumption|energy consumption|用电量|耗电量|能耗
generation|production|output|发电量; demand|load|需求|负荷; power|功率; voltage|电压; current|电流; fuel|燃料; meter|metre
emission|排放|排放量; carbon|carbon dioxide|碳排放; renewable|可再生能源; solar|太阳能; oil|petroleum|石油; coal|煤炭; water|用水量

player|athlete|sportsman|球员|运动员|选手; team|club|squad|side|球队; coach|trainer|教练; referee|umpire|裁判; captain|队长
match|game|fixture|比赛; tournament|competition|contest|championship|赛事; league|联赛; season|赛季; round|轮次; sport|运动
stadium|arena|venue|ground|体育场; win|victory|胜场; loss|defeat|负场; draw|tie|平局; winner|champion|获胜者|冠军; loser|败者
goal|进球; assist|助攻; rebound|篮板; foul|犯规; opponent|对手; home team|主队; away team|visiting team|客队; lap|圈数
medal|奖牌; gold|金牌; silver|银牌; bronze|铜牌; attendance|crowd|spectator|观众人数; contestant|competitor|entrant|参赛者
soccer|football|足球; position|位置

song|track|歌曲; album|专辑; artist|musician|performer|艺人|艺术家; singer|vocalist|歌手; band|乐队; composer|songwriter|作曲家
genre|style|流派|题材; playlist|歌单; stream|play|play count|播放量; tempo|beats per minute|节奏; instrument|乐器; concert|gig|演唱会
label|record label|record company|唱片公司; popularity|人气|热度; film|movie|motion picture|电影|影片; director|filmmaker|导演
actor|actress|cast member|演员; character|role|角色; studio|production company|制片公司; cinema|movie theater|电影院; theater|theatre|剧院
gross|box office|票房; worldwide|global|全球; domestic|国内; runtime|run time|running time|duration|length|片长
release date|date released|launch date|上映日期|发布日期; release year|year released|上映年份; content rating|age rating|certificate|分级
show|series|program|节目; episode|剧集; viewer|audience|观众; video|视频; game|游戏; vote|票数; critic|reviewer|评论家
book|图书|书籍; author|writer|作者; publisher|publishing house|出版社; publication|出版; editor|编辑; page|页数
article|paper|文章|论文; journal|magazine|periodical|期刊|杂志; journalist|reporter|记者; citation|引用; library|图书馆; painting|画作

car|automobile|auto|vehicle|汽车|车辆; truck|lorry|卡车; bike|bicycle|自行车; motorcycle|motorbike|摩托车; model|车型
make|manufacturer|maker|automaker|carmaker; mileage|odometer|miles driven|里程; engine|motor|发动机; cylinder|气缸|缸数
miles per gallon|mpg|fuel economy|fuel efficiency|gas mileage|燃油效率; fuel consumption|油耗; fuel type|燃料类型
horsepower|horse power|engine power|马力; displacement|engine size|排量; acceleration|加速度; torque|扭矩; top speed|maximum speed|最高速度
transmission|gearbox|变速箱; body style|body type|车身类型; license plate|number plate|车牌; accident|crash|collision|事故

population|populace|inhabitant|number of people|number of residents|人口|人口数; resident|citizen|居民; population density|人口密度
gross domestic product|gdp|国内生产总值|生产总值; gdp per capita|gdp per person|gdp per head|人均gdp|人均生产总值; per capita|per person|per head|人均
unemployment|joblessness|失业; unemployment rate|jobless rate|失业率; employment|就业; inflation|通胀|通货膨胀; poverty|贫困
literacy|识字率; fertility|生育率; immigration|移民; government|政府; agency|bureau; election|选举; vote|ballot|选票; voter|选民
party|political party|政党; constituency|electoral district|选区; president|总统; governor|州长; mayor|市长; committee|委员会
crime|offense|offence|犯罪; murder|homicide|谋杀; arrest|逮捕; victim|受害者; court|法院; lawyer|attorney|律师; law|legislation|法律

species|物种; animal|动物; pet|宠物; breed|variety|品种; plant|植物; crop|作物; farm|农场; harvest|yield|收成; soil|土壤; habitat|栖息地
sample|specimen|样本|样品; measurement|reading|读数|测量值; observation|观测; sensor|传感器; concentration|浓度; trial|试验
scientist|researcher|科学家|研究员; laboratory|实验室; mountain|peak|山峰; river|河流; lake|湖泊; island|岛屿; forest|森林; planet|行星
`;
