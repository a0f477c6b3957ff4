/** Names, demonyms, ISO codes (two-letter ones where they are in common use) and the Chinese name. */
export const COUNTRY_ALIASES = `
afghanistan|afghan|afg|阿富汗; albania|albanian|alb|阿尔巴尼亚; algeria|algerian|dza|dz|阿尔及利亚; andorra|andorran|安道尔
angola|angolan|ago|安哥拉; antigua and barbuda|antigua|atg|安提瓜和巴布达; argentina|argentine|argentinian|arg|ar|阿根廷
armenia|armenian|arm|亚美尼亚; aruba|aruban|abw|阿鲁巴; australia|australian|aussie|aus|au|澳大利亚|澳洲; austria|austrian|aut|at|奥地利
azerbaijan|azerbaijani|aze|阿塞拜疆; bahamas|the bahamas|bahamian|bhs|巴哈马; bahrain|bahraini|bhr|bh|巴林
bangladesh|bangladeshi|bgd|bd|孟加拉国; barbados|barbadian|brb|巴巴多斯; belarus|belarusian|blr|白俄罗斯; belgium|belgian|bel|be|比利时
belize|belizean|blz|伯利兹; benin|beninese|ben|贝宁; bhutan|bhutanese|btn|不丹; bolivia|bolivian|bol|玻利维亚
bosnia and herzegovina|bosnia|bosnian|bih|波黑; botswana|botswanan|bwa|博茨瓦纳; brazil|brasil|brazilian|bra|br|巴西
brunei|brunei darussalam|bruneian|brn|文莱; bulgaria|bulgarian|bgr|bg|保加利亚; burkina faso|burkinabe|bfa|布基纳法索
burundi|burundian|bdi|布隆迪; cambodia|cambodian|khm|柬埔寨; cameroon|cameroonian|cmr|喀麦隆; canada|canadian|can|ca|加拿大
cape verde|cabo verde|cape verdean|cpv|佛得角; central african republic|caf|中非; chad|chadian|tcd|乍得; chile|chilean|chl|cl|智利
china|people's republic of china|mainland china|prc|chinese|chn|cn|中国; colombia|colombian|col|co|哥伦比亚; comoros|comorian|com|科摩罗
republic of the congo|congo|congo, rep.|congo-brazzaville|cog|刚果共和国
democratic republic of the congo|dr congo|drc|congo, dem. rep.|congo-kinshasa|zaire|cod|刚果民主共和国
costa rica|costa rican|cri|cr|哥斯达黎加; ivory coast|cote d'ivoire|côte d'ivoire|ivorian|civ|科特迪瓦; croatia|croatian|hrv|hr|克罗地亚
cuba|cuban|cub|古巴; cyprus|cypriot|cyp|cy|塞浦路斯; czech republic|czechia|czech|cze|cz|捷克; denmark|danish|dane|dnk|dk|丹麦
djibouti|djiboutian|dji|吉布提; dominica|dma|多米尼克; dominican republic|dominican|dom|多米尼加; ecuador|ecuadorian|ecu|ec|厄瓜多尔
egypt|egypt, arab rep.|egyptian|egy|eg|埃及; el salvador|salvadoran|slv|萨尔瓦多; equatorial guinea|gnq|赤道几内亚
eritrea|eritrean|eri|厄立特里亚; estonia|estonian|est|ee|爱沙尼亚; eswatini|swaziland|swazi|swz|斯威士兰
ethiopia|ethiopian|eth|埃塞俄比亚; fiji|fijian|fji|斐济; finland|finnish|finn|fin|fi|芬兰; france|french|fra|fr|法国
gabon|gabonese|gab|加蓬; gambia|the gambia|gambian|gmb|冈比亚; georgia|georgian|geo|格鲁吉亚; germany|deutschland|german|deu|ger|de|德国
ghana|ghanaian|gha|gh|加纳; greece|greek|grc|gr|希腊; greenland|grl|格陵兰; grenada|grenadian|grd|格林纳达
guatemala|guatemalan|gtm|危地马拉; guinea|guinean|gin|几内亚; guinea-bissau|gnb|几内亚比绍; guyana|guyanese|guy|圭亚那
haiti|haitian|hti|海地; honduras|honduran|hnd|洪都拉斯; hong kong|hong kong, china|hong kong sar|hongkong|hkg|hk|香港
hungary|hungarian|hun|hu|匈牙利; iceland|icelandic|isl|冰岛; india|indian|ind|in|印度; indonesia|indonesian|idn|id|印度尼西亚|印尼
iran|iran, islamic rep.|iranian|irn|ir|伊朗; iraq|iraqi|irq|iq|伊拉克; ireland|republic of ireland|eire|irish|irl|ie|爱尔兰
israel|israeli|isr|il|以色列; italy|italia|italian|ita|it|意大利; jamaica|jamaican|jam|牙买加; japan|japanese|jpn|jp|日本
jordan|jordanian|jor|约旦; kazakhstan|kazakh|kaz|kz|哈萨克斯坦; kenya|kenyan|ken|ke|肯尼亚; kiribati|kir|基里巴斯; kosovo|kosovar|科索沃
north korea|korea, dem. rep.|dprk|north korean|prk|kp|朝鲜; south korea|korea|korea, rep.|republic of korea|south korean|korean|kor|kr|韩国
kuwait|kuwaiti|kwt|kw|科威特; kyrgyzstan|kyrgyz republic|kyrgyz|kgz|吉尔吉斯斯坦; laos|lao pdr|laotian|lao|老挝
latvia|latvian|lva|lv|拉脱维亚; lebanon|lebanese|lbn|黎巴嫩; lesotho|lso|莱索托; liberia|liberian|lbr|利比里亚; libya|libyan|lby|利比亚
liechtenstein|lie|列支敦士登; lithuania|lithuanian|ltu|lt|立陶宛; luxembourg|luxembourgish|lux|lu|卢森堡; macau|macao|mac|澳门
madagascar|malagasy|mdg|马达加斯加; malawi|malawian|mwi|马拉维; malaysia|malaysian|mys|my|马来西亚; maldives|maldivian|mdv|马尔代夫
mali|malian|mli|马里; malta|maltese|mlt|马耳他; marshall islands|marshallese|mhl|马绍尔群岛; mauritania|mauritanian|mrt|毛里塔尼亚
mauritius|mauritian|mus|毛里求斯; mexico|méxico|mexican|mex|mx|墨西哥; micronesia|micronesian|fsm|密克罗尼西亚; moldova|moldovan|mda|摩尔多瓦
monaco|monegasque|mco|摩纳哥; mongolia|mongolian|mng|蒙古; montenegro|montenegrin|mne|黑山; morocco|moroccan|mar|ma|摩洛哥
mozambique|mozambican|moz|莫桑比克; myanmar|burma|burmese|mmr|缅甸; namibia|namibian|nam|纳米比亚; nauru|nauruan|nru|瑙鲁
nepal|nepali|nepalese|npl|np|尼泊尔; netherlands|the netherlands|holland|dutch|nld|nl|荷兰; new zealand|new zealander|nzl|nz|新西兰
nicaragua|nicaraguan|nic|尼加拉瓜; niger|nigerien|ner|尼日尔; nigeria|nigerian|nga|ng|尼日利亚
north macedonia|macedonia|macedonian|mkd|北马其顿; norway|norwegian|nor|no|挪威; oman|omani|omn|阿曼; pakistan|pakistani|pak|pk|巴基斯坦
palau|palauan|plw|帕劳; palestine|west bank and gaza|palestinian|pse|巴勒斯坦; panama|panamanian|pan|巴拿马
papua new guinea|png|巴布亚新几内亚; paraguay|paraguayan|pry|巴拉圭; peru|peruvian|per|pe|秘鲁
philippines|the philippines|filipino|philippine|phl|ph|菲律宾; poland|polish|pol|pl|波兰; portugal|portuguese|prt|pt|葡萄牙
puerto rico|puerto rican|pri|pr|波多黎各; qatar|qatari|qat|qa|卡塔尔; romania|romanian|rou|ro|罗马尼亚
russia|russian federation|russian|rus|ru|俄罗斯; rwanda|rwandan|rwa|卢旺达; saint kitts and nevis|st kitts and nevis|kna|圣基茨和尼维斯
saint lucia|st lucia|lca|圣卢西亚; saint vincent and the grenadines|st vincent|vct|圣文森特和格林纳丁斯; samoa|samoan|wsm|萨摩亚
san marino|smr|圣马力诺; sao tome and principe|stp|圣多美和普林西比; saudi arabia|saudi|ksa|sau|sa|沙特阿拉伯|沙特
senegal|senegalese|sen|塞内加尔; serbia|serbian|srb|rs|塞尔维亚; seychelles|syc|塞舌尔; sierra leone|sierra leonean|sle|塞拉利昂
singapore|singaporean|sgp|sg|新加坡; slovakia|slovak republic|slovak|svk|sk|斯洛伐克; slovenia|slovenian|svn|si|斯洛文尼亚
solomon islands|slb|所罗门群岛; somalia|somali|som|索马里; south africa|south african|zaf|rsa|za|南非; south sudan|south sudanese|ssd|南苏丹
spain|españa|spanish|spaniard|esp|es|西班牙; sri lanka|sri lankan|lka|lk|斯里兰卡; sudan|sudanese|sdn|苏丹; suriname|surinamese|sur|苏里南
sweden|swedish|swede|swe|se|瑞典; switzerland|swiss|che|ch|瑞士; syria|syrian arab republic|syrian|syr|叙利亚; taiwan|taiwanese|twn|tw|台湾
tajikistan|tajik|tjk|塔吉克斯坦; tanzania|tanzanian|tza|tz|坦桑尼亚; thailand|thai|tha|th|泰国; timor-leste|east timor|timorese|tls|东帝汶
togo|togolese|tgo|多哥; tonga|tongan|ton|汤加; trinidad and tobago|trinidad|trinidadian|tto|特立尼达和多巴哥; tunisia|tunisian|tun|突尼斯
turkey|türkiye|turkiye|turkish|tur|tr|土耳其; turkmenistan|turkmen|tkm|土库曼斯坦; tuvalu|tuvaluan|tuv|图瓦卢; uganda|ugandan|uga|ug|乌干达
ukraine|ukrainian|ukr|ua|乌克兰; united arab emirates|uae|emirati|are|ae|阿联酋
united kingdom|uk|u.k.|great britain|britain|british|gbr|gb|英国; england|english|英格兰; scotland|scottish|苏格兰; wales|welsh|威尔士
united states|united states of america|usa|us|u.s.|u.s.a.|america|american|美国; uruguay|uruguayan|ury|uy|乌拉圭
uzbekistan|uzbek|uzb|乌兹别克斯坦; vanuatu|vut|瓦努阿图; vatican city|vatican|holy see|梵蒂冈; venezuela|venezuela, rb|venezuelan|ven|ve|委内瑞拉
vietnam|viet nam|vietnamese|vnm|vn|越南; yemen|yemen, rep.|yemeni|yem|也门; zambia|zambian|zmb|赞比亚; zimbabwe|zimbabwean|zwe|津巴布韦
soviet union|ussr|soviet|苏联
`;
