/** What the words in a column's name say about it. */
const set = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** People leave these out when they name a column. */
export const GENERIC_NAME_WORDS = set(`
  id code key name flag is has was at on of the in a an to by for no num number amount value count date time type ref
  description detail status quantity qty cnt total usd eur gbp cny percent pct timestamp datetime info text label ind indicator
  是 否 号 编 名 称 类 型`);

export const ID_ENDINGS = set('id identifier key uuid guid code no number num nbr ssn isbn sku ref');
export const CODE_WORDS = set('zip zipcode postcode postal phone telephone fax mobile iso pin ssn');
export const LABEL_WORDS = set('name title');

/** In the name of a file or a sheet, these set it beside its like, not after it. */
export const VERSION_WORDS = set(`
  budget actual plan planned forecast target old backup bak copy draft final revised updated corrected original raw clean cleaned
  income expense`);

/** Adding these up means nothing. */
export const AVERAGED_WORDS = set(`
  rate ratio percent percentage pct average avg mean median score rating rank ranking grade level class tier index age price
  temperature temp speed velocity pressure humidity wind height mass length width depth size duration latitude longitude
  lat lon lng elevation altitude expectancy per margin salary wage tenure experience satisfaction probability density
  bmi gpa mpg ph horsepower acceleration displacement cylinder efficiency utilization utilisation occupancy min max
  minimum maximum high low open close delay latency wait time day month year response transit lead handling resolution runtime star nps csat ctr cpc roi
  yield apr limit share bedroom bathroom floor sqft area stay rent cholesterol glucose pulse quality accuracy
  fraction proportion odometer cumulative`);

/** These may be amounts, but are ratios where they hold only fractions. */
export const RATIO_WORDS = set(
  'margin markup discount rebate tax vat commission interest rate ratio utilization utilisation occupancy efficiency yield roi ctr',
);

/** These add up, whatever else the name holds. */
export const SUMMED_WORDS = set(
  'outage absent downtime overtime uptime worked usage paid revenue sale quantity qty total sold spend spent profit population count amount',
);

/** Levels add up across things, but not across time. */
export const LEVEL_WORDS = set('population balance headcount inventory stock');

/** Numbers that count things, so that "how many" of them is their sum. */
export const COUNTING_WORDS = set(
  'quantity qty count number num no unit population pop enrollment enrolment attendance headcount capacity volume stock',
);

/** A table's main figure, best first. */
export const HEADLINE_WORDS = [
  'revenue',
  'sale',
  'amount',
  'total',
  'gross',
  'spend',
  'value',
  'charge',
  'fare',
  'cost',
  'fee',
];

export const MONEY_WORDS = set('sale expense revenue spend spending income donation');

/** These mark a figure that was hoped for, which is not meant unless it is said. */
export const AIM_WORDS = set('target planned budgeted expected forecast goal');

/** When a row came about, as opposed to its other dates. */
export const START_WORDS = set(
  'create created open opened start started begin order placed submitted admit admission hire signup',
);
export const END_WORDS = set(
  'end ended close closed resolved finish finished due update updated modified birth left expiry discharge delivered cancel',
);

/** Less of these is better. */
export const UNWANTED_WORDS = set(`
  delay delayed late wait waiting latency defect defective error fault failure failed complaint churn churned attrition
  cancelled canceled cancellation return returned refund refunded downtime loss lost risk debt default overdue escalated
  bounce cost expense crime death injury accident emission waste scrap rank ranking response resolution readmitted absence`);

export const PRODUCT_WORDS = set('product item sku part article goods');

export const ORIGIN_WORDS = set('origin source start from departure pickup sender');
export const DESTINATION_WORDS = set('destination dest end to arrival dropoff target recipient');

export const PLACE_WORDS = set('location address city country place state region town venue headquarter hometown site');

export const PERSON_WORDS = set(`
  person employee staff worker customer client user member student patient passenger player applicant candidate
  respondent guest visitor subscriber teacher instructor professor doctor physician nurse driver pilot agent author artist
  singer actor manager owner borrower donor participant athlete tenant buyer seller rep representative salesperson
  faculty engineer technician scientist director coach resident volunteer learner trainee rider operator
  cashier clerk assignee recruiter realtor broker advisor supervisor inspector courier analyst writer reviewer captain chef`);

/** Columns that only a table of people has. */
export const PERSONAL_WORDS = set('age sex gender salary birth surname');

export const MONTH_NAMES =
  'january february march april may june july august september october november december'.split(' ');
export const WEEKDAY_NAMES = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

export const YES_NO_PAIRS: [yes: string, no: string][] = [
  ['yes', 'no'],
  ['y', 'n'],
  ['true', 'false'],
  ['t', 'f'],
  ['1', '0'],
  ['是', '否'],
  ['有', '无'],
];

/** Chinese names have no spaces, so these are matched as endings. */
export const CHINESE_ENDINGS = {
  id: /(编号|单号|代码|编码|工号|学号|号|(?<=\p{sc=Han})(ID|id))$/u,
  averaged: /(率|价|分|龄|温度|气温|比|均|时长|天数|等级|工资|薪|面积|身高|体重|速度)/,
  counting: /(数量|销量|人数|件数|次数|量|数)$/,
  year: /^(年|年份|年度)$/,
  person: /(员|人|师|者|客户|姓名)$/,
};

/** Units of measure: each spelling, its unit, and for time the seconds in one. */
export const UNITS: { unit: string; words: string; seconds?: number }[] = [
  { unit: 'second', words: 'second|sec|秒', seconds: 1 },
  { unit: 'millisecond', words: 'millisecond|ms', seconds: 0.001 },
  { unit: 'minute', words: 'minute|min|分钟', seconds: 60 },
  { unit: 'hour', words: 'hour|hr|小时', seconds: 3600 },
  { unit: 'day', words: 'day|天', seconds: 86_400 },
  { unit: 'week', words: 'week|wk|周', seconds: 604_800 },
  { unit: 'month', words: 'month|个月', seconds: 2_629_800 },
  { unit: 'year', words: 'year|yr|年', seconds: 31_557_600 },
  { unit: 'age', words: 'year old|years old|years of age|岁', seconds: 31_557_600 },
  { unit: 'dollar', words: 'dollar|usd|buck' },
  { unit: 'euro', words: 'euro|eur' },
  { unit: 'yuan', words: 'yuan|rmb|cny|元|块' },
  { unit: 'pound', words: 'pound|lb|gbp' },
  { unit: 'kilogram', words: 'kg|kilo|kilogram|公斤|千克' },
  { unit: 'gram', words: 'gram|g|克' },
  { unit: 'ton', words: 'ton|tonne|吨' },
  { unit: 'millimetre', words: 'mm|millimeter|millimetre|毫米' },
  { unit: 'centimetre', words: 'cm|centimeter|centimetre|厘米' },
  { unit: 'metre', words: 'meter|metre|米' },
  { unit: 'kilometre', words: 'km|kilometer|kilometre|公里' },
  { unit: 'mile', words: 'mile' },
  { unit: 'foot', words: 'foot|ft' },
  { unit: 'inch', words: 'inch|inche' },
  { unit: 'square foot', words: 'sqft|square foot|square feet|sq ft' },
  { unit: 'square metre', words: 'sqm|square meter|square metre|平方米|平米|平' },
  { unit: 'litre', words: 'liter|litre|升' },
  { unit: 'degree', words: 'degree|度' },
  { unit: 'kilowatt hour', words: 'kwh' },
  { unit: 'point', words: 'point|star|分|星' },
];
