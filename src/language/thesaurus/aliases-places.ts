/** Continents, sales regions, states, provinces and cities. */
export const PLACE_ALIASES = `
africa|african|非洲; asia|asian|亚洲; europe|european|eu|欧洲; oceania|oceanian|australasia|大洋洲; antarctica|antarctic|南极洲
americas|the americas|amer|美洲; north america|north american|na|noram|namer|北美|北美洲; south america|south american|南美|南美洲
latin america|latin american|latam|拉美|拉丁美洲; central america|central american|中美洲; caribbean|加勒比
asia pacific|asia-pacific|apac|asiapac|亚太; emea|europe, middle east and africa|europe middle east and africa
middle east|middle eastern|mideast|中东; mena|middle east and north africa; anz|australia and new zealand; european union|eu|欧盟
southeast asia|south east asia|southeast asian|东南亚; east asia|eastern asia|东亚; south asia|southern asia|南亚
western europe|west europe|西欧; eastern europe|east europe|东欧; nordics|nordic|北欧; rest of world|rest of the world|row
north|northern|北部|北区; south|southern|南部|南区; east|eastern|东部|东区; west|western|西部|西区; central|中部
northeast|north east|northeastern|ne|东北; northwest|north west|northwestern|nw|西北; midwest|mid west|midwestern|中西部
southeast|south east|southeastern|se|东南; southwest|south west|southwestern|sw|西南
east china|华东; south china|华南; north china|华北; central china|华中

alabama|al; alaska|ak; arizona|az; arkansas|ar; california|ca|calif|加州|加利福尼亚; colorado|co; connecticut|ct; delaware|de
florida|fl|佛罗里达; georgia|ga; hawaii|hi|夏威夷; idaho|id; illinois|il; indiana|in; iowa|ia; kansas|ks; kentucky|ky; louisiana|la
maine|me; maryland|md; massachusetts|ma; michigan|mi; minnesota|mn; mississippi|ms; missouri|mo; montana|mt; nebraska|ne; nevada|nv
new hampshire|nh; new jersey|nj; new mexico|nm; new york|ny|new york state|纽约州; north carolina|nc; north dakota|nd; ohio|oh
oklahoma|ok; oregon|or; pennsylvania|pa; rhode island|ri; south carolina|sc; south dakota|sd; tennessee|tn; texas|tx|德州|得克萨斯
utah|ut; vermont|vt; virginia|va; washington|wa|华盛顿州; west virginia|wv; wisconsin|wi; wyoming|wy
district of columbia|washington dc|washington d.c.|washington, dc|dc|华盛顿
ontario|on; quebec|québec|qc; british columbia|bc; alberta|ab; manitoba|mb; saskatchewan|sk; nova scotia|ns; new brunswick|nb
new south wales|nsw; victoria|vic; queensland|qld; western australia|wa; south australia|sa; tasmania|tas
guangdong|广东|广东省; zhejiang|浙江|浙江省; jiangsu|江苏|江苏省; shandong|山东|山东省; sichuan|四川|四川省; hubei|湖北|湖北省
hunan|湖南|湖南省; henan|河南|河南省; hebei|河北|河北省; fujian|福建|福建省; anhui|安徽|安徽省; liaoning|辽宁|辽宁省
shaanxi|陕西|陕西省; shanxi|山西|山西省; jiangxi|江西|江西省; yunnan|云南|云南省; guizhou|贵州|贵州省; hainan|海南|海南省
jilin|吉林|吉林省; heilongjiang|黑龙江|黑龙江省; gansu|甘肃|甘肃省; qinghai|青海|青海省; guangxi|广西|广西壮族自治区
inner mongolia|内蒙古|内蒙古自治区; xinjiang|新疆|新疆维吾尔自治区; tibet|西藏|西藏自治区; ningxia|宁夏|宁夏回族自治区

new york|new york city|nyc|纽约; san francisco|sf|san fran|旧金山; los angeles|la|l.a.|洛杉矶; chicago|芝加哥; boston|波士顿
seattle|西雅图; philadelphia|philly|费城; las vegas|vegas|拉斯维加斯; atlanta|atl|亚特兰大; salt lake city|slc; new orleans|nola
saint louis|st louis|st. louis; houston|休斯顿; austin|奥斯汀; miami|迈阿密; toronto|多伦多; vancouver|温哥华; montreal|montréal|蒙特利尔
mexico city|cdmx|墨西哥城; sao paulo|são paulo|圣保罗; rio de janeiro|rio|里约; london|伦敦; paris|巴黎; berlin|柏林; madrid|马德里
munich|münchen|慕尼黑; cologne|köln|科隆; rome|roma|罗马; milan|milano|米兰; vienna|wien|维也纳; zurich|zürich|苏黎世; dublin|都柏林
lisbon|lisboa|里斯本; prague|praha|布拉格; warsaw|warszawa|华沙; amsterdam|阿姆斯特丹; moscow|莫斯科; kyiv|kiev|基辅; dubai|迪拜
mumbai|bombay|孟买; bengaluru|bangalore|班加罗尔; chennai|madras; kolkata|calcutta; delhi|new delhi|新德里; gurugram|gurgaon
tokyo|东京; osaka|大阪; seoul|首尔; bangkok|曼谷; kuala lumpur|kl|吉隆坡; ho chi minh city|saigon|hcmc|胡志明市; sydney|悉尼; melbourne|墨尔本
beijing|peking|北京|北京市; shanghai|上海|上海市; guangzhou|广州|广州市; shenzhen|深圳|深圳市; hangzhou|杭州|杭州市; chengdu|成都|成都市
wuhan|武汉|武汉市; nanjing|南京|南京市; tianjin|天津|天津市; chongqing|重庆|重庆市; xi'an|xian|西安|西安市; suzhou|苏州|苏州市
qingdao|青岛|青岛市; xiamen|厦门|厦门市; changsha|长沙|长沙市; zhengzhou|郑州|郑州市; shenyang|沈阳|沈阳市; taipei|台北|台北市
`;
