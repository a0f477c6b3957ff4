export const RELATED_VERBS = `
earn|earning: salary|pay|income|revenue|earnings|profit; make|made: revenue|salary|profit|manufacturer
pay|paid: amount|payment|salary|price|fare|charge|payment method|cost; spend|spent: amount|revenue|cost|expense|total|duration
sell|sold: quantity|sales|revenue|order; buy|bought|purchase: order|quantity|purchase|sales|amount
bring in|brought in|take in|took in|generate: revenue|sales|income|amount; gross: revenue|box office
cost: price|amount|fee; charge: price|fee|amount|cost; bill: invoice|amount; owe: balance|debt|amount due
order: order date|quantity; place: order date|order; save: savings|discount; lose|lost: loss; profit: margin
invest: investment|amount; borrow: loan|loan amount|amount; lend|lent: loan|loan amount; repay|repaid: repayment|payment
donate|give|gave: donation|amount; raise: funding|amount; fund: funding|budget; insure: insurance|policy
withdraw|withdrew|withdrawn: withdrawal; refund: return; return|send back|sent back: refund|return date; rent: rental|price
supply: supplier|vendor; provide: provider|supplier; manufacture: manufacturer|production; stock: inventory|quantity
produce: production|output|producer|manufacturer|quantity; ship|dispatch: ship date|shipment|carrier|quantity
deliver: delivery date|delivery|carrier; send|sent: sent date|sender; receive: received date|recipient; store: warehouse|location
join: hire date|start date|signup date|join date|registration date|created date
hire|recruit|onboard: hire date|start date|join date|employee; employ: employee|employer|hire date|headcount
sign up|signed up|register: signup date|registration date|join date|created date; subscribe: subscription|start date|plan
enroll|enrol: enrollment|enrollment date|course; start|begin|began|begun|commence: start date|start time|hire date
end|finish: end date|end time|completion date; complete: completion date|end date|status; expire: expiry date|end date
leave|left|quit|resign: termination date|attrition|exit date|end date|churn|departure; terminate|fire: termination date
churn: attrition|cancellation|exited; cancel: cancellation|cancellation date|status; renew: renewal|renewal date
retire: retirement date; promote: promotion; work: department|company|employer|location|job title|hours worked
manage|supervise|report to|reports to: manager|supervisor; lead|led: leader|head|manager; own: owner; perform: performance|performer
open: opened date|created date|open date|opening year; create|submit|file|log: created date|opened date|date
close|resolve|solve|fix: closed date|resolved date|resolution|end date; handle|assign: agent|assignee|owner
respond|reply|answer: response|response time|reply; wait: wait time|response time|delay; escalate: escalation; complain: complaint
update|modify|edit: updated date|modified date; approve: approval|status; apply: application|application date
take|took|taken|last: duration|time|length|days; happen|occur|held: date|year|location; schedule: date|start time
born: birth date|birth year|birthplace|date of birth; die|died|dead: death|death date; kill: death|fatality
aged: age; live|reside: city|address|country|state|location|residence|population; come from|came from: country|origin|source|hometown
locate|based|situate: location|city|country|address|region|state; headquartered: headquarters; belong: category|group|owner
call|named|known as: name|title; titled|entitled: title|name; speak|spoke|spoken: language; marry|married: marital status|spouse
weigh: weight|mass|body mass; measure: measurement|length|size; hold|seat|accommodate: capacity; cover: area|coverage; colored|coloured: color
found|founded|establish: founded|founder|founding year|year established; build|built|construct: year built|construction year|builder
launch|release|come out|came out|debut|premiere: release date|release year|launch date|year; air: air date
publish: publication date|publisher|year; write|wrote|written: author|writer; direct: director; star|act: actor|cast
sing|sang|sung: singer|artist; compose: composer; paint: painter|artist; design: designer; develop: developer
rate: rating|score; review: rating|review; score: point|goal|rating; rank: ranking|position; vote: vote|voter; elect: election
like|prefer: preference|favorite; watch: view|viewer; listen: stream|play; read: view|reader; view|seen: page view|impression
visit: visitor|session|visit date; convert: conversion; bounce: bounce rate; follow: follower; log in|logged in: login|last login
use: usage|consumption; consume: consumption|usage; emit: emission; burn|burnt: calorie|fuel; pollute: pollution|emission
teach|taught: teacher|instructor|course|subject; study: major|subject|course|study time; advise: advisor
graduate: graduation|graduation year|degree; attend: attendance|school; pass|fail: result|grade|status; participate: participant
win|won|beat: win|winner|result; lose|lost: loser|result; play: player|team|position|game; compete: competition; host: host|venue
admit|hospitalize: admission date|admission; diagnose|suffer: diagnosis|condition|disease; treat: treatment|doctor
prescribe: prescription|medication; smoke: smoker; survive: survival; injure|hurt: injury; infect: case|infection; vaccinate: vaccination
sleep|slept: sleep duration; walk: step|distance; run|ran: distance|duration|runtime; stay: length of stay|night|duration
travel: distance|trip|destination; drive|drove|driven: mileage|distance|driver; fly|flew|flown: flight|airline|distance
ride|rode|ridden: trip|distance; depart|take off|took off: departure|origin|departure time; arrive|land: arrival|destination|arrival time
book|reserve: booking|reservation|booking date; operate: operator|airline; accelerate: acceleration; grow|grew|grown: growth
rain: precipitation|rainfall; snow: snowfall; blow|blew: wind speed

卖|卖出|售出|卖掉|销售: quantity|revenue|sales; 买|购买: order|quantity|amount; 赚|挣: profit|revenue|salary|income
花|消费|花了: amount|revenue|cost|expense; 付|付了: payment|amount; 欠: debt|balance; 借: loan|loan amount; 亏: loss|profit
下单: order|order date; 成交: order|revenue|deal; 发货: ship date|shipment; 送达|签收: delivery date; 退|退回: return|refund
入职|加入|招聘|招: hire date|start date|join date; 注册: signup date; 辞职: termination date|attrition; 工作: department|location|job title
出生: birth date|birth year; 住|居住: city|address|country; 来自: country|city|source|origin; 位于: location|city|address; 叫: name
上映|发布|发行|上市: release date|release year; 出版|发表: publication date|publisher; 建成|建造: year built; 写: author; 唱: singer|artist
生产: production|output|manufacturer; 处理|负责: agent|assignee|owner; 关闭|解决: closed date|resolved date; 提交: created date
教: teacher|course; 考: score|exam; 赢|获胜: win|winner; 输: loss; 下雨|降雨: precipitation; 下雪: snowfall; 用电|耗电: consumption
`;
