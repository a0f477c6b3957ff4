export const ABBREVIATION_TABLE = `
abbr|abbrev: abbreviation; abs: absolute; acc: account|accuracy; accel: acceleration; acct|acnt|accnt: account
acq: acquisition; act: actual|activity; actv: active; addr|adr: address; adj: adjusted; adm: admission
admin: administrator|administration; agg: aggregate; agt: agent; alloc: allocation; alt: altitude|alternative
amt|amnt: amount; ann: annual; app: application; appl: application|applicant; appr: approval; approx: approximate
ww: worldwide; ha: hectare; appt: appointment; apt: apartment; arr: arrival|annual recurring revenue; asgn: assignment; assoc: association|associate
asst: assistant; att: attendance|attempt; attr: attribute; auth: author|authorization; avail: available; ave: average|avenue
avg: average; bal|blnc: balance; bday: birthday; bdate: birth date; bene: beneficiary; bgt|bdgt: budget; biz: business
bldg: building; bk: book|bank; brd: brand; bu: business unit; cal: calorie|calendar; calc: calculated; camp|cmpgn: campaign
cand: candidate; cap: capacity|capital; cat|categ|catg|ctg|ctgy: category; cd: code; cert: certificate|certification
ch|chan|chnl: channel; char: character; chg: change|charge; chk: check; cls: class; clr: color; cmt: comment; cnt|ct: count
cntry|ctry: country; cnty: county; co: company; coef|coeff: coefficient; col: column|color; comm: commission|communication
comp: compensation|company; cond: condition; conf: conference|confidence; config: configuration; cont: continent|contact
contrib: contribution; conv: conversion; coord: coordinate; corp: corporation; cr: credit; crs: course; ctr: click through rate|center
cty: city|county; cum|cumul: cumulative; cur|curr: current|currency; ccy: currency; cust|cus|cst: customer; cyl: cylinder
db: database; def: default|definition; deg: degree; del|deliv|dlv: delivery; dep: departure|department|deposit
dept|dpt: department; depr: depreciation; desc|descr|dsc: description; dest|dst: destination; det|dtl: detail
dev: device|developer|development; dx|diag: diagnosis; diam: diameter; diff: difference; dim: dimension; dir: director|direction
disc|dscnt: discount; disp|displ: displacement; dist: distance|district; div: division|dividend; doc: document|doctor
dom: domestic; dorm: dormitory; dr: doctor|debit; dt: date; dttm|dtm: date time; dur: duration; ed|edu|educ: education
eff: effective|efficiency; elec: electricity; elev: elevation; emp|empl|ee: employee; eng: engineering|engine; enr|enrl: enrollment
env: environment; ep: episode; eq|equip: equipment; err: error; est: estimated|established; eval: evaluation; evt: event
exch: exchange; exec: executive; exp: experience|expense|expectancy|expiry; ext: extension|external; fac: faculty|facility
fam: family; fav: favorite; fcst: forecast; fed: federal; fin: finance; flg: flag; flr: floor; flt: flight; fmt: format
freq: frequency; frt: freight; func: function; gen: general|generation|gender; geo: geography; gov|govt: government
grad: graduate|graduation; grd: grade; grp: group; hc: headcount; hh: household; hist: history; hosp: hospital
hr: hour|human resources|heart rate|home run; hrs: hour; ht|hgt: height; hum: humidity; hwy: highway; id: identifier
idx: index; img: image; imp|impr: impression; inc: income; ind: industry|indicator; info: information; init: initial
ins: insurance; inst: institution|instructor; instr: instructor|instrument; int: interest; intl: international
inv: invoice|inventory|investment; itm: item; lab: laboratory; lang: language; lat: latitude; lbl: label; len: length
lib: library; lic: license; lim|lmt: limit; loc|locn: location; lon|lng|long: longitude; lvl|lev: level; maint: maintenance
mat|matl: material; max: maximum; mbr|mem|memb: member; med: median|medical|medication; meth: method; mfg: manufacturing
mfr|manuf: manufacturer; mgmt|mgt: management; mgr: manager; min: minimum|minute; mins: minute; misc: miscellaneous
mkt: market; mktg: marketing; mo|mth|mnth|mon|mos|mths: month; mod: modified|model; msg: message; mtg: meeting|mortgage
nat|natl: national|nationality; nbr|no|nr|num|nbre|nos: number; neg: negative; nm: name; obj: object; obs: observation
occ: occupation|occupancy; ofc: office; op|ops: operation; opp|oppty: opportunity; opt: option; ord: order; org: organization
orig: origin|original; ot: overtime; pax: passenger; pat: patient; pc|pcs: piece; pct|perc|pcnt|prct: percent|percentage
pd: paid|period; perf: performance; pers: person; ph|phn|tel: phone; pkg: package; pmt|pymt|pymnt|paymt: payment
pop|popn: population; pos: position|point of sale; pr|prc: price; prcp|precip: precipitation; pref: preference
prem: premium; pres: pressure|president; prev: previous; pri|prio: priority; prin: principal; prob: probability
proc: procedure|process; prod|prd: product|production; prof: professor|profit; prog: program; proj|prj: project
promo: promotion; prop: property; prov: province|provider; pt: point|patient; pts: point; pub: publisher|publication
purch|pur: purchase; pwd: password; pwr: power; qtr: quarter; qty|qnty|quant: quantity; qual: quality|qualification
rcpt: receipt; rcvd|recd|recv: received; rec: record; ref: reference; reg: region|registration; rgn: region
rel: release|relationship; rep: representative; req: request|required; res: reservation|resolution|result
resp: response; ret|rtn: return; rev: revenue; rm: room; rnk: rank; rpt: report; rsn: reason; rt: rate; rtg: rating
rx: prescription; sal: salary; sat: satisfaction; sch: school; sched: schedule; scr: score; sec: second|section; secs: second
sect: section|sector; seg: segment; sem: semester; seq: sequence; sess: session; sev: severity; ship|shp: shipping
sls: sales; spd: speed; spec: specification|specialty; sq: square; src: source; st: state|street; sta|stn: station
stat|sts: status; stats: statistic; std: standard; stk: stock; stu|stud: student; sub: subscription|subscriber
subcat: subcategory; subj: subject; supp|supl|sup: supplier; supv: supervisor; svc|srv|serv: service; sym: symbol; sys: system
sz: size; tech: technology|technician; temp|tmp: temperature; terr: territory; tgt: target; tix|tkt: ticket; tm: time|team
tot|ttl: total; trans|tran|trx|txn|tx|trxn: transaction; ts: timestamp; txt: text; typ: type; tz: time zone
uni|univ: university; upd: updated; usr: user; util: utilization|utility; val: value; var: variance; veh: vehicle
ven|vend|vndr: vendor; ver: version; vis: visibility; vol: volume; wh|whs|whse: warehouse; wk|wks: week; wt|wgt: weight
xp: experience; yr|yrs|yy|yyyy: year; zip: zip code|postal code

dob: date of birth|birth date; dod: date of death; doj: date of joining|hire date; doh: hire date; dow: day of week
yob: birth year; yoe: years of experience; fname|firstname|forename: first name; lname|lastname: last name
mname: middle name; fullname: full name; username|uname: user name; uid|userid: user id; zipcode: zip code
birthdate: birth date; hiredate: hire date; startdate: start date; enddate: end date; orderdate: order date
unitprice: unit price; datetime: date time; percap|percapita: per capita; ssn: social security number
tmax: maximum temperature; tmin: minimum temperature; tavg: average temperature; rh: relative humidity
aqi: air quality index; ghg: greenhouse gas; co2: carbon dioxide; kwh: kilowatt hour; mwh: megawatt hour
kg: kilogram; lb|lbs: pound; oz: ounce; km: kilometer; cm: centimeter; mm: millimeter; mi: mile; ft: foot; ms: millisecond
sqft: square feet; sqm: square meter; kcal: calorie; mph: miles per hour; kph|kmh: kilometers per hour
mpg: miles per gallon; hp: horsepower; rpm: revolutions per minute; vin: vehicle identification number

acv: annual contract value; aov: average order value; ap: accounts payable; ar: accounts receivable
apr: annual percentage rate; arpu: average revenue per user; asp: average selling price; aum: assets under management
cac: customer acquisition cost; capex: capital expenditure; cogs: cost of goods sold; clv|cltv: customer lifetime value
ltv: lifetime value|loan to value; dti: debt to income; dpd: days past due; dso: days sales outstanding
ebit: operating profit; eps: earnings per share; fx: exchange rate; gl: general ledger; gm: gross margin
gmv: gross merchandise value; gp: gross profit; mcap: market capitalization; mrr: monthly recurring revenue
msrp|rrp: list price|retail price; nav: net asset value; opex: operating expense; pnl: profit and loss; po: purchase order
roa: return on assets; roe: return on equity; roi: return on investment; sku: stock keeping unit|product
tcv: total contract value; uom: unit of measure; vat: value added tax; moq: minimum order quantity
cpa: cost per acquisition; cpc: cost per click; cpl: cost per lead; cpm: cost per thousand impressions; cvr: conversion rate
roas: return on ad spend; dau: daily active users; mau: monthly active users; wau: weekly active users; pv: page view
uv: unique visitor; os: operating system; mql: marketing qualified lead; kpi: key performance indicator
csat: customer satisfaction|satisfaction; nps: net promoter score; aht: average handle time; frt: first response time
fcr: first contact resolution; sla: service level agreement; ttr: time to resolution; mttr: mean time to repair
fte: full time equivalent; pto: paid time off; ctc: cost to company; ae: account executive; pm: product manager|project manager
eta: estimated time of arrival; etd: estimated time of departure; otd: on time delivery; oee: overall equipment effectiveness
qa: quality assurance; qc: quality control; wip: work in progress; bom: bill of materials; dc: distribution center
adr: average daily rate; revpar: revenue per available room; los: length of stay; hq: headquarters
bmi: body mass index; bp: blood pressure; sbp: systolic blood pressure; dbp: diastolic blood pressure; chol: cholesterol
bpm: beats per minute; icu: intensive care unit; gpa: grade point average
gdp: gross domestic product; gnp: gross national product; gni: gross national income; cpi: consumer price index
hdi: human development index; ppg: points per game; reb: rebound; ast: assist; stl: steal; blk: block; rbi: runs batted in
`;
