import { cells } from './read-table.ts';

export type Adjective = {
  plain: string;
  comparative: string[];
  superlative: string[];
  /** What it may measure, best first, and the end of that scale to which it points. */
  means: [concept: string, end: 'high' | 'low'][];
};

/**
 * Each row is "adjectives / their opposites: concepts". A concept marked "-" is low where the first adjectives hold.
 * "old,older,oldest" spells its forms out; a lone English word takes "more" and "most", and a Chinese one 更 and 最.
 */
const SCALES = `
old,older,oldest; elderly,elder,eldest; 老; 年长; 年纪大; 年龄大 / young,younger,youngest; 年轻; 年纪小; 年龄小: age|-birth date|-birth year|-founded|-year built|-year|-date
new,newer,newest; modern; 新 / ancient; 旧; 古老: date|year|created date|hire date|release date|founded|year built|-age
recent; late,later,latest; 晚; 近期 / early,earlier,earliest; 早; soon,sooner,soonest: date|time|year
expensive; costly,costlier,costliest; pricey,pricier,priciest; dear,dearer,dearest; 贵; 昂贵 / cheap,cheaper,cheapest; affordable; inexpensive; 便宜; 实惠: price|unit price|cost|fare|fee|rent|amount|budget
tall,taller,tallest: height|elevation|floor
short,shorter,shortest; 短: -length|-duration|-height|-distance|-runtime|-time
矮: -height
long,longer,longest; lengthy,lengthier,lengthiest; 长; 久 / brief,briefer,briefest: length|duration|runtime|distance|time|days|minutes|hours|tenure
heavy,heavier,heaviest; 重 / light,lighter,lightest; lightweight; 轻: weight|mass
big,bigger,biggest; large,larger,largest; 大 / small,smaller,smallest; tiny,tinier,tiniest; 小: size|area|square feet|capacity|population|amount|revenue|value|quantity|headcount|enrollment|volume
spacious; roomy,roomier,roomiest; 宽敞 / compact: area|square feet|size|capacity
wide,wider,widest; broad,broader,broadest; 宽 / narrow,narrower,narrowest; 窄: width
deep,deeper,deepest; 深 / shallow,shallower,shallowest; 浅: depth
thick,thicker,thickest; 厚 / thin,thinner,thinnest; 薄: thickness
dense,denser,densest; densely populated; 密集 / sparse,sparser,sparsest; sparsely populated: density|population density
high,higher,highest; 高 / low,lower,lowest; 低: height|elevation
far,farther|further,farthest|furthest; distant; 远 / near,nearer,nearest; close,closer,closest; 近: distance
fast,faster,fastest; quick,quicker,quickest; speedy,speedier,speediest; 快 / slow,slower,slowest; 慢: speed|-duration|-response time|-resolution time|-shipping time|-lead time|-time|-minutes|-hours|-days
responsive: -response time
delayed / punctual; 准时: delay
overdue: days past due|days overdue
hot,hotter,hottest; warm,warmer,warmest; 热; 暖和: maximum temperature|temperature
cold,colder,coldest; cool,cooler,coolest; chilly,chillier,chilliest; 冷: -minimum temperature|-temperature
wet,wetter,wettest; rainy,rainier,rainiest; 多雨 / dry,drier,driest; 干旱: precipitation|rainfall|rain
humid; 潮湿 / 干燥: humidity
windy,windier,windiest; 风大 / calm,calmer,calmest: wind speed|wind
snowy,snowier,snowiest: snowfall|snow
sunny,sunnier,sunniest: sunshine
cloudy,cloudier,cloudiest: cloud cover
polluted; dirty,dirtier,dirtiest / clean,cleaner,cleanest: pollution|air quality index|emission
populous; populated; 人口多 / 人口少: population
crowded; 拥挤: attendance|occupancy|density|population
attended; well attended,better attended,best attended: attendance
busy,busier,busiest; 繁忙; 忙 / quiet,quieter,quietest: traffic|passenger|visit|order|volume
rich,richer,richest; wealthy,wealthier,wealthiest; affluent; 富; 富裕; 有钱 / poor,poorer,poorest; 穷; 贫穷: net worth|wealth|gdp per capita|income|gdp|balance
profitable; 赚钱; 盈利 / unprofitable: profit|margin|net income
lucrative: profit|revenue|salary
valuable; 值钱: value|market value|lifetime value|revenue|amount|price
well paid,better paid|higher paid,best paid|highest paid|top paid; highly paid,more highly paid,most highly paid; 高薪 / low paid,lower paid|worse paid,lowest paid|worst paid|least paid: salary|pay|income
high paying,higher paying|better paying,highest paying|best paying|top paying / low paying,lower paying,lowest paying|worst paying: salary|pay|income
high earning,higher earning,highest earning|top earning / low earning,lower earning,lowest earning: salary|income|earnings|revenue
high grossing,higher grossing,highest grossing|top grossing / low grossing,lower grossing,lowest grossing: gross|box office|revenue
high spending,higher spending,highest spending|top spending|biggest spending / low spending,lower spending,lowest spending: spend|amount|revenue
well selling,better selling,best selling|top selling|bestselling|highest selling|most sold; 畅销; 好卖; 热销 / slow selling,worse selling,worst selling|lowest selling|least sold; 滞销: quantity|units sold|sales|revenue
highly rated,higher rated|better rated,top rated|highest rated|best rated|best reviewed; 好评 / poorly rated,lower rated|worse rated,lowest rated|worst rated: rating|score
high scoring,higher scoring,highest scoring|top scoring / low scoring,lower scoring,lowest scoring: score|point|goal
highly ranked,higher ranked|better ranked,top ranked|highest ranked|best ranked / low ranked,lower ranked,lowest ranked|worst ranked: -rank|-position
high performing,better performing,best performing|top performing|highest performing / low performing,worse performing,worst performing|lowest performing: performance|performance rating|revenue|score|rating
fast growing,faster growing,fastest growing / slow growing,slower growing,slowest growing: growth|growth rate
long lived,longer lived,longest lived|longest living; 长寿 / short lived,shorter lived,shortest lived: life expectancy
long serving,longer serving,longest serving|longest tenured; tenured: tenure|years of service|-hire date
good,better,best; 好; 优秀 / bad,worse,worst; 差: rating|score|performance|revenue|profit|grade|-rank
popular; 受欢迎; 热门; 火 / unpopular; 冷门: popularity|quantity|view|vote|play|download|sales
viewed; watched: view|viewer
played; streamed: play|stream
liked: like
cited: citation
discounted: discount
satisfied; happy,happier,happiest; 满意 / dissatisfied; unhappy,unhappier,unhappiest; 不满意: satisfaction|happiness|rating|net promoter score
experienced; 有经验 / inexperienced: experience|tenure
senior; 资深 / junior: level|seniority|tenure|experience|-hire date
loyal; 忠诚: loyalty|tenure
engaged: engagement
productive; 高产 / unproductive: productivity|output|production
efficient; 高效 / inefficient: efficiency|miles per gallon
fuel efficient; economical; 省油 / thirsty,thirstier,thirstiest; 费油; 耗油: miles per gallon|-fuel consumption
powerful; 强劲 / weak,weaker,weakest: horsepower|power|strength|magnitude
strong,stronger,strongest; 强 / 弱: strength|magnitude|power|wind speed
risky,riskier,riskiest; dangerous; 危险 / safe,safer,safest; 安全: risk|risk score|crime rate|accident
deadly,deadlier,deadliest; fatal; 致命: death|fatality|mortality
severe; serious; 严重 / mild,milder,mildest: severity|magnitude
urgent; 紧急: priority|urgency
important; 重要: importance|priority
reliable; 可靠 / unreliable: reliability|uptime|-failure rate|-defect rate
accurate; 准确 / inaccurate: accuracy|-error
difficult; hard,harder,hardest; 难 / easy,easier,easiest; 容易: difficulty
likely; probable / unlikely: probability
indebted: debt
educated: education
loud,louder,loudest; noisy,noisier,noisiest: loudness|noise
bright,brighter,brightest; 亮 / dim,dimmer,dimmest: brightness|luminosity
sweet,sweeter,sweetest; sugary; 甜: sugar|sweetness
northern,further north|farther north,northernmost|furthest north / southern,further south|farther south,southernmost|furthest south: latitude
eastern,further east|farther east,easternmost|furthest east / western,further west|farther west,westernmost|furthest west: longitude
`;

function withForms(entry: string): Omit<Adjective, 'means'> {
  const [plain = '', comparative, superlative] = entry.split(',');
  if (comparative && superlative) return { plain, comparative: cells(comparative), superlative: cells(superlative) };
  return /^[a-z]/.test(plain)
    ? { plain, comparative: [`more ${plain}`], superlative: [`most ${plain}`] }
    : { plain, comparative: [`更${plain}`, `较${plain}`, `比较${plain}`], superlative: [`最${plain}`] };
}

function readScale(row: string): Adjective[] {
  const [sides = '', concepts = ''] = row.split(': ');
  return sides.split(' / ').flatMap((side, index) => {
    const isOpposite = index > 0;
    const means = cells(concepts).map((concept): Adjective['means'][number] => [
      concept.replace(/^-/, ''),
      concept.startsWith('-') === isOpposite ? 'high' : 'low',
    ]);
    return side.split('; ').map((entry) => ({ ...withForms(entry), means }));
  });
}

export const ADJECTIVES: Adjective[] = SCALES.trim().split('\n').flatMap(readScale);
