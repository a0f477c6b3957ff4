export const RELATED_NOUNS = `
people|person|individual|everyone|everybody|anyone|someone: employee|person|customer|user|population|student|patient|member|passenger
headcount|workforce|colleague|coworker: employee; hire|new hire|joiner|starter: hire date|employee; leaver: attrition|termination date
earner: salary|income|employee; spender: amount|revenue|customer; performer: performance|rating; payroll: salary|pay
account: customer|company; customer: account|user|member|guest; user: customer|member|account; buyer|patron|diner: customer|guest
rep|representative: salesperson|agent|employee; agent: assignee|salesperson; owner: assignee|salesperson; author: creator|user
response: survey|respondent; subscriber: customer|member|user; weight: mass|body mass; 房|房子|房屋: 房源; 区: 区域|地区; 中介: 经纪人
payout: paid amount|payment; home|house|property: listing; licence|license: seat; realtor: agent; asking price: list price|price; geo: country; country: geo|origin|nationality
citizen|resident|inhabitant: population; kid|child: student|dependent; teacher: professor|faculty; professor: teacher|faculty
unit|piece|copy: quantity; volume: quantity; item: quantity|product; sku: product|product id; offering: product|service
money|dollar|cash: amount|revenue|price|cost|salary; amount: revenue|total|value|quantity|price
revenue|sales: amount|total|order value|gross|income; sale: order|transaction; income: revenue|salary|profit
earnings: salary|revenue|gross; salary|pay|wage: income|earnings; value: amount|revenue|price|total; worth: value|price|amount
order value|order size|basket size|ticket size|deal size: revenue|amount|total; top line: revenue; profitability: profit|margin
spend|spending|expense|expenditure: cost|amount|budget; price: cost|amount|fare|fee|rate; cost: expense|spend; fee: cost|price
funding|fund: budget|amount; order: transaction|sale|invoice; purchase: transaction|sale; transaction: order|payment|sale
business: revenue|company; company: customer|account|employer|manufacturer; brand: manufacturer; vendor: merchant|payee
payment: amount; promotion|promo: discount|campaign|coupon; signup|registration: signup date|created date; acquisition: signup date|source
category: class|group|segment|genre|department; type|kind: class|genre|category|segment; genre: category|type; class: category|type
group: category|segment|team; segment: category|tier; team: department|group; function|org|unit: department; division: region
seniority: level|tenure|experience; grade: rating|level; rank: level|position; tenure: experience; job|work: job title|occupation
location|place|where: city|country|region|state|address|store|office|venue; geography|geo: region|country|state|city
area: region|district|neighborhood|location; market: region|country|segment; region: continent|district
city: location|hometown; country: nationality|origin|citizenship; nationality: country|origin; origin: country|nationality
office|site: location|branch|city; branch: store|location; store: branch|location; hometown: city; residence|home: address|city
source: channel|medium|referrer; channel: source|medium|platform; platform: channel|operating system; medium: channel
name: title|full name|first name|last name|label; title: name|subject|headline; subject: title|category; topic: category
contact|contact detail|contact information: phone|email|address; number: id|code; code: id; id: code|number|key
detail|information: description; outcome|result: status; stage: status; status: stage|outcome|result
score: rating|grade|mark; rating: score|grade|review; star|review|feedback: rating|score; grade|mark: score
happiness|sentiment: satisfaction|rating; satisfaction: rating|score; importance: priority; severity: priority; priority: severity
popularity: vote|view|rating|play; quality: rating|score; performance: rating|score; traffic: visit|session|page view|visitor
size: area|capacity|square feet|population|volume|quantity; space: area|capacity; seat|seating: capacity; footprint: area|emission
length: duration|distance; time: duration|date; duration: time|days|minutes|hours; turnaround: duration|lead time|resolution time
mile|kilometer|kilometre: distance|mileage; kilogram|kilo|pound: weight; degree: temperature; stature: height; altitude: height
height: elevation; mileage: miles per gallon|distance; economy|efficiency: miles per gallon; power: horsepower; pace: speed
years old|year old: age; birthday|birth: birth date; vintage: year; day: date; date: timestamp|time|day; when: date|time|year
high: maximum temperature; low: minimum temperature; heat|warmth: temperature; rain|rainfall: precipitation; gust|breeze: wind
condition|climate: weather; moisture: humidity; electricity|energy: consumption|usage|kilowatt hour; wealth: net worth|income|gdp per capita
economy: gross domestic product; casualty: death|injury; illness|sickness|disease: diagnosis|condition; meal: time|dish
party: size|party size; guest|cover: party size; music|tune: song|track; show: performance|concert; school: university|college
university|college: school|institution; vehicle: car|model; car: model; problem|issue|complaint|request|inquiry|query: ticket|case

人|人数: employee|person|customer|user|population; 钱|多少钱|金额: amount|revenue|price|cost; 业绩|流水|销售业绩: revenue|sales|amount
销售额|营业额: amount|total; 收入: salary|amount; 收益: profit|revenue|yield; 价格: cost|amount; 销量: sales; 台|件: quantity
单|笔|单量|单数|订单量|订单数: order|transaction; 货: product|inventory; 地方|哪里|哪儿|地点: city|region|location|country
地区|区域: state|city|country; 类|种类|类型: category|genre; 岁: age; 分|评价|口碑: rating|score; 时间|时候: date|time
店: store; 名字|名称: title; 面积: size; 待遇: salary; 温度|气温: maximum temperature|minimum temperature
curriculum|module|seminar: course; discipline|field: major|subject|department; undergraduate: student; gamer: player
chauffeur|motorist: driver; storage|memory: capacity; arrears: overdue|amount due|balance; settlement: payment; tonnage: weight
lifetime: life expectancy; affiliation: organization|party|team; circulation: sales|copy; hardware|gadget|appliance: device|product
`;
