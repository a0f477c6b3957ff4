/** Correctly spelled words, separated by spaces, which are never to be taken for a misspelt column name. */
export const COMMON_WORDS: string = `
a ability able about above abroad absence absent absolute abstract abuse academic academy accept access accident
accommodation accompany accomplish according account accountant accreditation accuracy accurate accuse achieve
achievement acid acquire acquisition acre across act action active activity actor actress actual actually adapt add
addition additional address adequate adjust adjustment administration administrator admission admit adopt adult advance
advantage adventure advertise advertisement advice advise advisor affair affect affiliate afford afraid after afternoon
again against age agency agenda agent aggregate ago agree agreement agriculture ahead aid aim air aircraft airline
airport aisle alarm album alcohol alert alike alive all allergic allergy allocate allow allowance almost alone along
alongside alphabet alphabetical alphabetically already also alter alternative although altitude altogether always am
amateur amend amenity among amongst amount analyse analysis analyst analyze ancient and anger angle angry animal
anniversary announce annual anomaly anonymous another answer any anybody anyone anything anyway anywhere apart apartment
app apparel apparent appeal appear appearance apple appliance applicant application apply appoint appointment approach
appropriate approval approve approximate approximately architect archive area arena argue argument arise arm army around
arrange arrears arrest arrival arrive arrow art article artist artwork as ascend aside ask aspect assault assemble
assembly assess assessment asset assign assignment assist assistant associate association assume assumption at ate
athlete atmosphere attach attack attempt attend attendance attendee attention attitude attorney attract attraction
attribute attrition auction audience audio audit author authority authorize auto automatic autumn availability available
avenue average avoid await award aware away awful axes axis baby bachelor back background backlog backup backward bad
badge bag baggage bake bakery balance ball ballot ban banana band bandwidth bank bankrupt banner bar bare bargain barrel
barrier base baseball baseline basement basic basin basis basket basketball bat batch bath bathroom battery battle bay
be beach beam bean bear beat beautiful beauty became because become bed bedroom beef been beer before began begin
beginner begun behalf behave behavior behaviour behind being belief believe bell belong below belt bench benchmark bend
beneath benefit berry beside best bet better between beverage beyond bias bicycle bid big bigger biggest bike bill
billion bin binary bind biology bird birth birthday bit bite bitter black blade blame blank blanket blend blind block
blog blood blow blue board boat body boil bold bolt bomb bond bone bonus book boost boot booth border bore born borough
borrow borrower boss both bottle bottom bought bounce bound boundary bowl box boxplot boy bracket brain brake branch
brand brave breach bread break breakdown breakfast breast breath bred breed brew brick bridge brief bright bring broad
broadcast broke broken broker bronze brother brought brown browse browser brush bubble bucket budget buffer bug build
builder built bulk bull bunch bundle burden bureau burger burn burst bury bus bush business busy but butter button buy
buyer by cab cabin cabinet cable cafe cage cake calculate calculation calendar call caller calm calorie came camera camp
campaign campus can canal cancel cancellation cancer candidate candle candy cannot canvas cap capable capacity capita
capital captain capture car carbon card care career careful cargo carpet carrier carry cart carton cartoon case cash
cashier casino cast castle casual casualty cat catalog catch categorize category cater cattle caught cause caution cave
cease ceiling celebrate cell celsius cement census cent center central centre century cereal ceremony certain
certificate certify chain chair chairman challenge chamber champion championship chance change channel chapter character
charge charity charm chart charter chase chat cheap cheaper cheapest cheat check checkout cheer cheese chef chemical
chemistry cherry chest chicken chief child children chill chip chocolate choice choose chose chosen chronic
chronological church churn cigarette cinema circle circuit circulation circumstance citation cite citizen city civil
claim clarify class classic classify classroom clause clay clean clear clearance clerk clever click client cliff climate
climb climber clinic clinical clip clock close closure cloth clothes cloud cloudy club clue cluster coach coal coast
coat code coffee cohort coin cold collapse collar collateral colleague collect collection college collision colony color
colour column combat combination combine come comedy comfort comic command comment commerce commercial commission commit
commitment committee commodity common communicate communication community commute compact company comparable compare
comparison compensation compete competition competitor compile complain complaint complete completion complex compliance
comply component compose composer composition compound comprise compute computer concentration concept concern concert
conclude conclusion concrete condition condo conduct conductor conference confidence confirm conflict confuse congress
connect connection consecutive consent consequence conservative consider consideration consist consistent console
constant constraint construct construction consult consultant consume consumer consumption contact contain container
content contest contestant context continent continue continuous contract contractor contrary contrast contribute
contribution control convenient convention conversation conversion convert convict convince cook cookie cool coordinate
cope copper copy cord core corn corner corporate corporation correct correlate correlation correspond corridor cost
cottage cotton couch cough could council counsel count counter country county couple coupon courier course court cousin
cover coverage cow crack craft crash crazy cream create creation creative creator creature credit crew cricket crime
criminal crisis criteria critic critical crop cross crowd crown crude cruise crush cry crystal cube cuisine culture
cumulative cup cure curious currency current currently curriculum curtain curve custom customer cut cycle cylinder daily
dairy dam damage damp dance danger dare dark dash dashboard data database dataset date daughter dawn day dead deadline
deaf deal dealer dealt dear death debate debit debt debut decade decay decent decide decile decimal decision deck
declare decline decor decrease dedicate deduct deduction deed deep deer default defeat defect defence defend defense
defer deficit define definite definition degree delay delegate delete delight delinquent deliver delivery delta demand
demo democracy democratic demographic demonstrate denial denomination dense density dental dentist deny depart
department departure depend dependent depict deploy deposit depot depreciation depression depth deputy derive descend
describe description desert deserve design designer desire desk desktop despite dessert destination destroy destruction
detail detect detention determine develop developer development deviation device devote diabetes diagnose diagnosis
diagram dial diameter diamond diary did die diesel diet differ difference different difficult difficulty dig digit
digital dimension dine diner dinner dip diploma direct direction director directory dirt dirty disability disable
disagree disappear disaster disc discard discharge discipline disclose discontinue discount discover discuss discussion
disease dish disk dislike dismiss disorder dispatch displacement display disposal dispute distance distant distinct
distinguish distribute distribution distributor district dive diverse diversity divide dividend division divorce do dock
doctor document does dog doll dollar domain domestic dominant dominate donate donation done donor donut door dormitory
dosage dose dot double doubt down downgrade download downtime downtown downward dozen draft drag drain drama drank draw
drawer drawn dream dress drew drift drill drink drive driven driver drizzle drop dropout drought drove drug drum drunk
dry dual duck due dull dump duplicate durable duration during dust duty dwell dynamic each eager ear earlier earliest
early earn earner earth earthquake ease easily east eastern easy eat eaten echo economic economy edge edit edition
editor educate education effect effective efficiency efficient effort egg eight eighteen eighty either elapse elder
elderly elect election electoral electric electricity electronic element elementary elevation elevator eleven eligible
eliminate elite else elsewhere email embassy emerge emergency emission emit emotion emphasis empire employ employee
employer employment empty enable encounter encourage end endorse endowment enemy energy enforce engage engagement engine
engineer enhance enjoy enormous enough enquiry enrol enroll enrollment ensure enter enterprise entertainment entire
entitle entity entrance entry envelope environment enzyme episode equal equation equip equipment equity equivalent era
error escalate escalation escape especially essay essential establish estate estimate ethnic ethnicity euro evaluate
evaluation even evening event eventually ever every everybody everyday everyone everything everywhere evidence evil
evolution evolve exact exactly exam examine example exceed excel excellent except exception excess exchange excite
exclude exclusive excuse execute executive exempt exercise exhaust exhibit exhibition exist existence exit expand
expansion expect expectancy expectation expenditure expense expensive experience experiment expert expiration expire
expiry explain explanation explore export expose exposure express extend extension extent exterior external extra
extract extreme eye fabric face facet facility fact factor factory faculty fade fahrenheit fail failure faint fair faith
fake fall fallen false fame familiar family famous fan fancy fantasy far fare farm farmer farther farthest fashion fast
fat fatal fatality fate father fault favor favorite favour favourite fear feature fed federal fee feed feedback feel
feet fell fellow felt female fence ferry fertility festival fetch fever few fewer fewest fiber fiction field fifteen
fifth fifty fight figure file fill film filter final finance financial find fine finger finish fire firm first fiscal
fish fit fitness five fix fixture flag flagship flame flash flat flavor flaw fleet flew flexible flight flip float flood
floor flour flow flower flown flu fluctuate fluid fly focus fog foggy fold folder folk follow follower font food fool
foot football for forbid force forecast foreign forest forever forget forgot fork form formal format former formula fort
forth fortune forty forum forward fossil foster fought foul found foundation founder four fourteen fourth fraction frame
franchise fraud free freedom freelance freeze freight frequency frequent frequently fresh fridge friend friendly
friendship from front frost frozen fruit fry fuel fulfil fulfill fulfillment full fully fun function fund funeral funnel
funny fur furnish furniture further furthest future gadget gain gallery gallon gamble game gamer gang gap garage garbage
garden garment gas gasoline gate gateway gather gauge gave gear gender gene general generally generate generation
generic generous genre gentle genuine geography get giant gift girl give given glad glance glass global globe glove
glucose go goal goalkeeper goat god goes gold golden golf gone good goods got gotten govern government governor grab
grace grade gradual graduate graduation grain gram grand grant grape graph graphic grass grateful grave gravity gray
great greater greatest green greet grew grey grid grill grip grocery gross ground group grow grown growth guarantee
guard guardian guess guest guidance guide guilty guitar gun gust guy gym gymnast habit habitat had hail hair half hall
halt halve hammer hand handle hang happen happiness happy harbor hard hardly hardware harm harvest has hat hate haul
have hazard he head headcount header headline headphone headquarters heal health healthcare healthy heap hear heard
heart heat heater heatmap heaven heavy hedge heel height held hello helmet help helpful hence her herb here heritage
hero herself hey hidden hide hierarchy high higher highest highlight highly highway hike hill him himself hint hip hire
his histogram historic historical history hit hobby hockey hold holder hole holiday hollow holy home homeless hometown
homework honest honey honor hook hope horizon horizontal horror horse horsepower hose hospital hospitality host hostel
hot hotel hour hourly house household how however hub huge human humid humidity humor hundred hung hunger hungry hunt
hurricane hurry hurt husband hybrid ice icon idea ideal identical identifier identify identity idle if ignore ill
illegal illness illustrate image imagine immediate immigrant immigration impact implement imply import importance
important impose impossible impress impression improve improvement in inactive inbound inbox incentive inch incidence
incident include inclusive income incoming incomplete incorporate incorrect increase increment incur indeed independent
index indicate indicator indirect individual indoor industrial industry inequality infant infect infection inflation
inflow influence inform informal information infrastructure ingredient inhabitant inherit initial initiative inject
injure injury ink inland inn inner innocent innovation inpatient input inquiry insect insert inside insight insist
inspect inspection inspector inspire install installation installment instance instant instead institute institution
instruction instructor instrument insurance insure insurer intake integer integrate intelligence intend intense
intensity intent interact interaction interest interface interior intermediate intern internal international internet
interpolate interpret interrupt intersection interval intervention interview into introduce introduction invalid invent
inventory inverse invest investigate investment investor invitation invite invoice involve iron irregular is island
isolate issue it item itinerary its itself jacket jail jam jar jazz jeans jersey jet jewel jewelry job join joint joke
journal journalist journey joy judge judgment juice jump junction jungle junior junk jurisdiction jury just justice
justify keen keep kept kettle key keyboard keyword kick kid kidney kill kilo kilogram kilometer kind king kingdom kiosk
kiss kit kitchen knee knew knife knock knot know knowledge known lab label labor laboratory labour lack ladder lady lag
laid lake lamb lamp land landing landlocked landlord landmark landscape lane language lap lapse laptop large larger
largest laser last late lately latency later latest latitude latter laugh launch laundry law lawn lawsuit lawyer lay
layer layoff layout lazy lead leader leadership leaf league leak lean leap learn learner lease least leather leave
lecture lecturer led ledger left leg legacy legal legend legislation leisure lemon lend lender length lens lent less
lesson let letter level lever leverage levy liability liable liberal liberty library licence license lid lie life
lifecycle lifespan lifestyle lifetime lift light lightning like likelihood likely likewise lime limit line linear link
lion lip liquid liquor list listen liter literacy literary literature litre little live liver livestock load loan lobby
local locale locate location lock locker lodge log logic login logistics logo logon lone long longer longest longitude
look lookup loop loose lord lose loser loss lost lot lottery loud lounge love lovely low lower lowest loyal loyalty luck
lucky luggage lump lunch lung luxury machine machinery mad made magazine magic magnitude maid mail main mainland
maintain maintenance major majority make maker makeup male mall mammal man manage management manager mandate mandatory
manner manual manufacture manufacturer many map marathon marble march margin marginal marine marital mark markdown
marker market marketplace markup marriage married marry mascot mask mass massive master mat match mate material
maternity math mathematics matrix matter mattress mature maturity max maximize maximum may maybe mayor me meal mean
meant meantime meanwhile measure measurement meat mechanic mechanism medal media median medical medication medicine
medium meet melt member membership memo memory men mental mention mentor menu merchandise merchant mercy mere merge
merger merit mess message met metal meter method metre metric metro microwave mid middle midfielder midnight might
migrant migrate migration mild mile mileage milestone military milk mill million millisecond mind mine mineral mini
minimal minimize minimum minister ministry minor minority mint minus minute mirror miss mission mist mistake mix mixture
mobile mobility mode model moderate modern modest modify module moisture mold moment momentum money monitor monkey
monster month monthly mood moon moral more moreover morning mortality mortgage most mostly motel mother motion motivate
motive motor motorcycle mount mountain mouse mouth move movement mover movie much mud mug multiple multiply municipal
municipality murder muscle museum music musical musician must mutual my myself mystery nail naked name namely narrative
narrow nation national nationality nationwide native natural nature navigate navy near nearby nearly neat necessary neck
need needle negative neglect negotiate neighbor neighborhood neighbour neither nerve nervous nest net network neutral
never nevertheless new newborn newer newest newly news newsletter newspaper next nice niche nickname night nightly nine
nineteen ninety ninth no noble nobody node noise noisy nominal nominate nomination nominee none nonprofit noodle noon
nor norm normal normalize north northeast northern northwest nose not notable note notebook nothing notice notification
notify notion novel now nowadays nowhere nuclear null number numeric numerous nurse nursery nut nutrient nutrition oak
obese obesity obey object objective obligation observation observe obsolete obstacle obtain obvious occasion occasional
occupancy occupant occupation occupy occur occurrence ocean odd odds of off offence offend offender offense offer office
officer official offline offset offshore often oil okay old older oldest olive omit on onboard once one ongoing onion
online only onset onto onward open opera operate operation operational operator opinion opponent opportunity oppose
opposite opposition opt optical optimal optimize option optional or oral orange orbit orchestra order ordinary ore organ
organic organisation organization organize organizer orientation origin original originate other otherwise ought ounce
our ourselves out outage outbound outbreak outcome outdoor outer outfit outflow outgoing outlet outlier outline outlook
outnumber outpatient outperform output outreach outright outsell outside outsource outstanding oval oven over overall
overcome overdraft overdue overhead overlap overlay overlook overnight override overseas oversee overspend overtake
overtime overview overweight owe own owner ownership oxygen ozone pace pack package packet pad page paid pain paint
painter pair palace pale pallet palm pan pandemic panel panic pants paper parade paragraph parallel parameter parcel
pardon parent parish park parliament part partial participant participate participation particle particular partition
partly partner partnership party pass passage passenger passion passive passport password past pasta paste pastry patch
patent path patience patient patrol patron pattern pause pave pay payable payback payee payer payment payoff payout
payroll peace peach peak peanut pear pearl pedestrian peer pen penalty pencil pending penetration penguin penny pension
people pepper per perceive percent percentage percentile perception perfect perform performance performer perfume
perhaps period periodic perk permanent permission permit persist person persona personal personality personnel
perspective persuade pest pet petal petition petrol pharmacy phase phenomenon philosophy phone photo photograph
photographer phrase physical physician physics piano pick pickup picture pie piece pier pig pile pill pillow pilot pin
pine pink pint pioneer pipe pipeline pit pitch pitcher pity pivot pixel pizza place placement plain plan plane planet
planner plant plastic plate platform platinum play player playlist playoff plaza plea pleasant please pleasure pledge
plenty plot plug plumber plunge plus pocket podcast podium poem poet poetry point poison poker polar pole police policy
polish polite political politician politics poll pollutant pollution pond pool poor poorly pop popular popularity
populate population populous pork port portable portal porter portfolio portion portrait pose position positive possess
possession possibility possible post postage postal postcode poster postpone pot potato potential poultry pound pour
poverty powder power powerful practical practice practitioner praise pray precede precinct precious precipitation
precise precision predict prediction predictor prefer preference prefix pregnancy pregnant preliminary premier premise
premium prepaid preparation prepare prerequisite prescribe prescription presence present presentation preserve president
press pressure presume pretend pretty prevalence prevent preview previous previously prey price pricey pride priest
primarily primary prime prince principal principle print printer prior priority prison prisoner privacy private
privilege prize probability probable probably probation probe problem procedure proceed process processor procure
procurement produce producer product production productive productivity profession professional professor proficiency
profile profit profitability profitable program programme programmer progress prohibit project projection prominent
promise promo promote promoter promotion prompt prone proof proper property proportion proposal propose prospect protect
protection protein protest protocol prototype proud prove provide provider province provision proximity proxy psychology
pub public publication publish publisher pull pulse pump punch punctual punish pupil puppy purchase purchaser pure
purple purpose purse pursue push put puzzle quadrant qualification qualify quality quantile quantity quarter quarterly
quartile queen query quest question questionnaire queue quick quiet quit quite quiz quota quotation quote rabbit race
racial rack radar radiation radio radius rage raid rail railway rain rainfall rainy raise rally ramp ran ranch random
rang range rank rapid rare rat rate rather rating ratio rational raw ray reach react reaction read reader readmission
ready real realistic reality realize really rear reason reasonable rebate rebound recall recap receipt receivable
receive receiver recent recently reception recession recipe recipient reckon recognition recognize recommend
recommendation reconcile record recover recovery recreation recruit recruiter recruitment rectangle recur recycle red
redeem redemption redo reduce reduction redundant reef refer referee reference referral refill refine reflect reform
refresh refrigerator refugee refund refuse regard regardless regime region regional register registration registry
regression regret regular regulate regulation reimburse reject rejection relate relation relationship relative relax
relay release relevant reliability reliable relief religion religious relocate rely remain remainder remark remedy
remember remind reminder remit remote removal remove rename render renew renewable renewal renovate rent rental renter
reopen reorder repair repay repayment repeat replace replacement replenish replicate reply report reporter repository
represent representative reproduce republic reputation request require requirement resale reschedule rescue research
researcher reseller resemble reservation reserve reservoir reset reside residence resident residential residual resign
resignation resist resistance resolution resolve resort resource respect respective respectively respond respondent
response responsibility responsible rest restart restaurant restock restore restrict restriction result resume retail
retailer retain retention retire retirement retreat retrieve retry return reuse reveal revenue reversal reverse revert
review reviewer revise revision revoke revolution revolve reward rework rhythm rib ribbon rice rich rid ride rider ridge
rifle right rigid ring riot ripe rise risen risk risky rival river road roam roast rob robbery robot robust rock rocket
rod rode role roll roller rollout romance romantic roof rookie room root rope rose roster rotate rotation rotten rough
roughly round route router routine row royal royalty rub rubber rubbish rude rug rugby ruin rule ruler run runner
runtime runway rural rush rust sack sad safe safety said sail sailor saint sake salad salary sale salesman salesperson
salmon salon salt same sample sanction sand sandwich sang sanitation sank sat satellite satisfaction satisfy saturation
sauce save saw say scale scan scandal scarce scare scatter scatterplot scenario scene schedule schema scheme scholar
scholarship school science scientific scientist scooter scope score scorecard scorer scout scrap scratch scream screen
screw script scroll sculpture sea seafood seal search season seasonal seasonality seat second secondary secret secretary
section sector secure security sedan see seed seek seem seen segment seize seldom select selection self sell seller
semester seminar senate senator send sender senior seniority sense sensitive sensor sent sentence sentiment separate
separately sequel sequence serial series serious servant serve server service session set settle settlement setup seven
seventeen seventh seventy several severe severity sew sewer sex shade shadow shaft shake shall shallow shame shape share
shareholder shark sharp shave she shed sheep sheer sheet shelf shell shelter shield shift shine ship shipment shipper
shirt shock shoe shook shoot shop shopper shore short shortage shorter shortest shortfall shot should shoulder shout
show shower shown shrank shrink shrinkage shut shuttle shy sibling sick side sight sign signal signature significance
significant significantly signup silence silent silk silly silver similar similarity simple simply simulate simultaneous
sin since sing singer single sink sir sister sit site situate situation six sixteen sixth sixty size skate sketch skew
ski skill skin skip skirt sky slab slack slave sleep sleeve slept slice slide slight slightly slim slip slope slot slow
slowdown slump small smaller smallest smart smartphone smell smile smoke smoker smooth snack snake snap snapshot sneaker
snow snowfall snowy so soap soar sober soccer social society sock socket soda sodium sofa soft software soil solar sold
soldier sole solid solo solution solve some somebody somehow someone something sometimes somewhat somewhere son song
soon sore sorry sort sought soul sound soup sour source south southeast southern southwest space spam span spare spark
sparse speak speaker special specialist specialize specialty species specific specification specify specimen spectator
spectrum speech speed spell spend spender spent sphere spice spicy spider spike spill spin spine spirit spite splash
split spoil spoke spoken sponsor spoon sport spot spouse spray spread spreadsheet spring sprint spun spy squad square
squeeze stability stable stack stadium staff stage stair stake stakeholder stale stall stamp stance stand standard
standby staple star stare start starter startup state statement static station stationery statistic statistical statue
status statute stay steady steak steal steam steel steep steer stem step stick sticker sticky stiff still stimulus stint
stipend stir stock stockout stole stolen stomach stone stood stool stop storage store storey storm story stove straight
strain strand strange stranger strap strategic strategy straw streak stream street strength stress stretch strict strike
striker string strip stripe stroke strong struck structure struggle stuck student studio study stuff stupid style
subcategory subject submission submit subordinate subscribe subscriber subscription subsequent subset subsidiary subsidy
substance substantial substitute substring subtle subtotal subtract suburb suburban subway succeed success successful
successfully successive successor such sudden sue suffer sufficient suffix sugar suggest suggestion suicide suit
suitable suite sum summarise summarize summary summer summit sun sung sunny sunrise sunset sunshine super superior
supermarket supervise supervisor supper supplement supplier supply support supporter suppose suppress supreme surcharge
sure surf surface surge surgeon surgery surname surpass surplus surprise surround survey survival survive survivor sushi
suspect suspend suspension suspicious sustain sustainable swam swap swear sweat sweater sweep sweet swell swift swim
swimmer swing switch sword symbol symptom syndrome synonym system tab table tablet tabulate tackle tactic tag tail
tailor take taken takeout takeover tale talent talk tall tally tan tank tap tape target tariff task taste taught tax
taxable taxi taxpayer tea teach teacher team teammate tear tech technical technician technique technology teen teenager
teeth telephone television tell teller temperature template temple tempo temporary tempt ten tenant tend tendency tender
tennis tension tent tenth tenure term terminal terminate termination terrace terrain terrible territory terror test
tester text textbook textile texture than thank that the theater theatre theft their them theme themselves then theory
therapist therapy there therefore thermal these thesis they thick thief thin thing think third thirsty thirteen thirty
this thorough those though thought thousand thread threat three threshold threw thrice thriller thrive throat through
throughout throughput throw thrown thumb thunder thus tick ticker ticket tide tidy tie tier tiger tight tile till timber
time timeframe timeline timely timeout timer timestamp timetable tin tiny tip tire tissue title to toast tobacco today
toe together toilet token told tolerance toll tomato tomorrow ton tone toner tongue tonight tonnage tonne too took tool
tooth top topic torn tornado torque toss total touch touchdown tough tour tourism tourist tournament tow toward towel
tower town township toxic toy trace track tracker tract traction tractor trade trademark trader tradition traditional
traffic tragedy trail trailer train trainee trainer trait trajectory tram transaction transcript transfer transform
transit transition translate translation transmission transmit transparent transplant transport transportation trap
trash trauma travel traveler tray treasure treasury treat treatment treaty tree trek trend triage trial triangle tribe
trick trigger trillion trim trio trip triple troop trophy tropical trouble trough trousers truck true truly trunk trust
trustee truth try tube tuition tumor tune tunnel turbine turkey turn turnaround turnout turnover tutor tutorial tweet
twelve twenty twice twin twist two type typical typically typo tyre ugly ultimate umbrella umpire unable unassigned
unavailable uncertain unchanged uncle unclear uncommon under undergo undergraduate underground underlie underneath
underperform understand understood undertake underweight undo unemployed unemployment unequal unexpected unfair
unfinished unhappy uniform union unique unit unite unity universal universe university unknown unless unlike unlikely
unlimited unload unlock unmarried unnecessary unpaid unpopular unrated unread unresolved unsafe unsold unspecified
unstable unsubscribe unsuccessful unsure until unused unusual unweighted up upcoming update upfront upgrade uphold
uplift upload upon upper upset upside upstairs uptake uptime upward urban urge urgency urgent us usable usage use useful
useless user username usual usually utility utilization utilize utter vacancy vacant vacation vaccinate vaccination
vaccine vacuum vague valid validate validation valley valuable valuation value valve van vanilla vanish vapor
variability variable variance variant variation variety various vary vase vast vault vector vegan vegetable vegetarian
vehicle vein velocity vendor vent venture venue verb verbal verdict verification verify verse version versus vertical
very vessel vest veteran veto via viable vibration vice victim victory video view viewer villa village vine vintage
vinyl violate violation violence violent violin viral virtual virtue virus visa visibility visible vision visit visitor
visual visualise visualization visualize vital vitamin vivid vocal vocational voice void volatile volatility volcano
volleyball volt voltage volume voluntary volunteer vote voter voucher vow voyage vulnerable wage wagon waist wait waiter
waitlist waitress waive waiver wake walk wall wallet wander want war ward wardrobe warehouse warm warn warrant warranty
was wash washer waste watch water waterfall waterfront watt wave wax way we weak weakness wealth wealthy weapon wear
weather weave web webinar website wedding weed week weekday weekend weekly weigh weight weird welcome weld welfare well
wellness went were west western wet whale what whatever wheat wheel when whenever where whereas wherever whether which
whichever while whip whisky white who whoever whole wholesale wholesaler whom whose why wide widespread widget widow
width wife wild wildfire wildlife will willing win wind window windy wine winery wing winner winter wipe wire wireless
wisdom wise wish with withdraw withdrawal withdrawn withdrew withhold within without witness woke wolf woman women won
wonder wonderful wood wooden wool word wore work workbook workday worker workflow workforce workload workout workplace
worksheet workshop workspace world worldwide worm worn worry worse worsen worship worst worth worthy would wound wrap
wreck wrestle wrestler wrist write writer written wrong wrote yacht yard yarn yeah year yearly yeast yell yellow yen yes
yesterday yet yield yoga yogurt you young your yourself youth zero zinc zip zone zoo zoom
`
  .trim()
  .replaceAll('\n', ' ');
