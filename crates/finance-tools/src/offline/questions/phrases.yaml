# The phrases that questions are made of. Write them in lower case, without apostrophes, with `|`
# between them. Where several could come next, the longest wins.

terms:
  # Only words that never change what is asked. Any word that is not in this file stops an answer.
  filler: >-
    what | whats | wat | which | is | are | was | were | be | been | did | do | does | has | had |
    i | im | ive | am | we | weve | my | our | me | us | you | u | the | a | an | any | some | all |
    of | on | in | for | there | there been | so far | to date | just | really | actually | again |
    please | pls | plz | hi | hello | hey | hiya | yo | howdy | good morning | good afternoon |
    good evening | bursar | ok | okay | so | show | tell | tell me about | give | get | see | view |
    check | find | display | pull up | bring up | look at | look up | let me see | lets see |
    can i see | could i see | can i get | may i see | can you | could you | i want | i want to |
    i wanna | id like | id like to | i would like | i would like to | i need | know | money |
    amount | amounts | as a | with a | draw | quick | look like | looks like | looking like |
    looking | stand | help | help me | help me with | at | with | about | it | its | that | thats |
    those | these | they | them | your | mine | id | like | exactly | roughly | approximately |
    approx | even | still | already | yet | then | well | um | hmm | sorry | kindly | maybe | also |
    gimme | lemme see | let me know | let us know | do you know | would you | can we | wondering |
    im wondering | i wonder | curious | take a look at | go over | go through | run | open |
    generate | calculate | work out | figure out | find out | understand | search | search for |
    a bit | simple | quickly | stuff | things | thing | info | information | details | numbers |
    figures | funds | sitting | theres | have got | whole | entire | full | exact | where am i at |
    what kind of | how big is | how high is | how large is | hello there | hi there | hey there |
    morning | whats up | end up | ended up | ur | r | if | whether | could | i need to know |
    i need to see | in the month of | for the month of | the month of

  # Subjects
  spend: >-
    spend | spent | spending | spendings | expense | expenses | expences | expenditure | outgoings |
    pay | paid | cost | costs | costing | went out | went to | money out | blow | blew | gone on |
    spends | spnd | spendt | expenditures | outgoing | outflow | outflows | paying | gone out |
    go out | going out | goes out | shelled out | dropped | drop | pay for | cost me | cost of |
    went on | go on | go to | gone to | went towards | give to | gave to | given to | burn |
    burned | used
  spends: >-
    do i spend | do we spend | am i spending | are we spending | do i pay | do we pay |
    am i paying | are we paying | goes to | goes on | am i burning | burn rate | does it cost |
    cost of living
  income: >-
    income | earn | earned | earning | earnings | i make | i made | we make | we made | ive made |
    am i making | receive | received | get paid | got paid | been paid | was i paid | came in |
    comes in | coming in | bring in | my pay | take home pay | incomes | inflow | inflows |
    money in | money came in | come in | brought in | bringing in | deposits | deposit | revenue |
    i get paid | am i paid | do i get paid | have i made | have we made | i have made | take home |
    money made | how much do i make | how much do i earn | how much do we make | how much do we earn
  purchases: >-
    purchase | purchases | buy | bought | charge | charges | charged | payment | payments |
    things i bought | visit | order | orders | buying | buys | purchased | ordered | visits |
    visited | debits | items | shop at | shopped at | shopped | eat at | ate at | been to |
    trips to | purchases from | charges from | payments from
  transactions: >-
    transaction | transactions | transations | txns | activity | entries | transactons |
    transacions | trasactions | txn | entry | ledger | movements | what happened | transactions from
  balance: >-
    balance | balances | ballance | balence | bank balance | in the bank | in my bank | balanse |
    blance | bal | cash on hand | cash do i have | cash have i got | cash position | am i broke |
    where is my money
  accounts: >-
    account | accounts | bank account | bank accounts | each account | every account | acct |
    accts | bank | across my accounts | across all accounts | across all my accounts |
    across accounts
  checking: >-
    checking | checking account | checking accounts | chequing | current account |
    chequing account | checkings
  savings: savings | savings account | savings accounts | saving account
  cards: card | cards | credit card | credit cards | cc | creditcard
  loans: loan | loans | car loan | student loan | student loans
  investments: >-
    investment | investments | portfolio | investment account | investment accounts |
    retirement account | retirement accounts | invested | brokerage
  net_worth: >-
    net worth | networth | net-worth | am i worth | are we worth | wealth | assets | net value |
    net worht | net wroth | im worth | i am worth | worth | how rich am i | how wealthy am i |
    assets and liabilities | assets and debts | do i own | i own | financial position
  debt: owe | debt | debts | in debt | liabilities | owing | borrowed
  owed_to_me: >-
    owe me | owes me | owe us | owes us | owed to me | am i owed | im owed | are we owed |
    pay me back | paid me back | reimbursements
  budget: >-
    budget | budgets | budgeted | budjet | on budget | on track | on track with | within budget |
    within my budget | under budget | under my budget | over budget | over my budget |
    over my budgets | over any budgets | over the budget | against my budget | against my budgets |
    with my budget | with my budgets | sticking to my budget | overspending | overspend |
    overspent | spending too much | spend too much | spending limit | budgeting | budgt | buget |
    bugdet | budjets | in budget | on target | over or under budget | under or over budget |
    over or under my budget | above budget | below budget | off track | gone over | go over budget |
    go over my budget | going over budget | going over my budget | went over budget |
    went over my budget | gone over budget | gone over my budget | am i over | did i go over |
    exceeded | exceed | exceeding | blow my budget | blown my budget | blew my budget |
    stick to my budget | stuck to my budget | keeping to my budget | staying | stay within |
    stay on | stay under | against budget | vs budget | budget vs actual | budget vs actuals |
    budget versus actual | spending limits | limit | limits | cap | spent too much |
    spending too much money | over spending | over spent | too much
  left: left | remaining | remains | available | remain | room | spare
  left_over: left over | leftover
  may_spend: >-
    left to spend | can i spend | can i still spend | can we spend | have to spend | safe to spend |
    can i afford to spend | can i safely spend | more can i spend | can we still spend |
    available to spend
  subscriptions: >-
    subscription | subscriptions | subsciptions | subscribtions | subs | subscribed |
    subscribed to | recurring | recuring | reoccurring | regular payments | memberships |
    direct debits | standing orders | fixed costs | fixed expenses | am i paying for | subscripton |
    subscriptons | subcriptions | suscriptions | subscription services | membership | repeating |
    repeat | regular | regularly | recurs | recur | autopay | auto pay | autopays |
    automatic payments | fixed | signed up for | signed up to | are we paying for |
    do i pay for every month | do i pay for each month | services
  bills: bill | bills
  due: >-
    due | upcoming | coming up | coming | soon | next | have to pay | need to pay | scheduled |
    renew | renews | renewing | renewals | come up | comes up | upcomming | up coming | up next |
    coming due | due date | due dates | unpaid | to pay | to be paid | expected | future |
    coming out | come out | comes out | renewal | ahead | the next | left to pay | outstanding |
    i need to pay | i have to pay | we need to pay
  payday: payday | pay day | next paycheck | next paycheque | next pay | next salary | next pay day
  stopped: stopped | cancelled | canceled | ended
  price_rise: >-
    price rise | price rises | price increase | price increases | price hikes | price changes |
    went up | gone up | go up | went up in price | gone up in price | got more expensive |
    increased in price | increase in price | raised their price | raised their prices |
    raised prices | price hike | price change | gotten more expensive | prices gone up |
    prices went up | prices go up | go up in price | going up in price | get more expensive
  forecast: >-
    forecast | projection | projected | will i have | will i have enough | will my | will be |
    run out | run out of | lowest | how low | overdrawn | enough money | forcast | predict |
    prediction | project | outlook | cash flow forecast | cashflow forecast | will we have |
    going to have | gonna have | going to run out of | going to run out | will i run out of |
    will i run out | will i be | will i go | overdraft | go negative | have enough | run low |
    run low on | going to | gonna | will | run out of money | have enough money | have enough for |
    enough
  saved: >-
    save | saved | saving | am i saving | am i saving money | cash flow | cashflow | net income |
    in and out | spending more than i earn | spending more than i make | spend more than i earn |
    spend more than i make | am i spending more than i earn | am i spending more than i make |
    do i spend more than i earn | do i spend more than i make | living within my means |
    saving anything | put away | putting away | put aside | set aside | surplus | profit |
    net cash flow | ins and outs | in vs out | in versus out | money in and out |
    money in vs money out | break even | breaking even | in the red | in the black |
    living beyond my means | living above my means | earning more than i spend |
    making more than i spend | earn more than i spend | make more than i spend |
    am i earning more than i spend | am i making more than i spend | do i earn more than i spend |
    do i make more than i spend | spend more than i earned | spend more than i made |
    spent more than i earned | spent more than i made | manage to save | managed to save |
    save any money
  savings_rate: savings rate | saving rate
  review: >-
    summary | summarize | summarise | overview | review | recap | report | audit | status | doing |
    going | go | hows it going | finances | in my finances | financial | financially | situation |
    health check | sum up | snapshot | dashboard | rundown | run down | analyze | analyse |
    analysis | progress | an update | update on | update me | big picture | picture |
    financial health | finance | financials | how did i do | how did we do | whats going on |
    doing ok | doing okay | doing well | doing alright | shaping up | tracking | money wise |
    moneywise | where do i stand | where do we stand | check in | checkup | stats | statistics
  findings: >-
    unusual | odd | weird | strange | suspicious | anomalies | worth a look | insights | duplicate |
    duplicates | double charge | double charges | charged twice | double charged | should i know |
    anomaly | abnormal | unexpected | surprising | surprises | fraud | fraudulent |
    out of the ordinary | stand out | stands out | red flags | alerts | worry about |
    worried about | be worried | concerning | interesting | insight | should know | duplicated |
    overcharged
  digest: >-
    digest | weekly digest | weekly-digest | weekly summary | what changed | whats new |
    weekly report | weekly recap | weekly review | week in review | how was my week |
    summarize my week | summarise my week | catch me up
  tags: tag | tags | by tag | trip | last trip

  # Qualifiers
  total: >-
    how much | total | totals | in total | sum | altogether | overall | add up | how mch | howmuch |
    hw much | combined | all together | in all | grand total | totalled | totaled | add up to |
    come to | across
  price: how much is | how much are | how much does | how much do my
  have: have | got | having
  now: >-
    now | right now | current | currently | at the moment | these days | as of now | as of today |
    at present | presently | atm | nowadays
  how: how | hows | how well
  how_to: >-
    how do i | how can i | how to | how should i | where do i | where can i | can i | how do you |
    how would i | how do we | is there a way to | is it possible to | do you support |
    does it support
  anything: anything | something | everything | anyone | anybody | someone
  when: >-
    when | whens | what day | what date | which day | how long until | how many days until |
    how soon
  list: list | history | listing | list of | itemize | table
  how_many: how many | how many times | how often | number of | count | count of
  all_time: >-
    ever | all time | of all time | all-time | lifetime | since the beginning | since the start
  top: >-
    top | biggest | largest | highest | most | the most | most expensive | priciest | big | large |
    main | most of | bigest | greatest | costliest | dearest | expensive | major | huge |
    the biggest | single biggest | single largest | biggest single | largest single | rank |
    ranking | ranked | mostly
  above: over | above | bigger than | larger than | greater than | of more than
  more_than: more than | higher than
  most_on: >-
    most on | the most on | most money on | the most money on | most of my money on |
    costs me the most | costs the most | cost me the most | cost the most | costing me the most |
    most for | eating my money | eats my money | eating up my money
  recent: >-
    recent | latest | last | newest | most recent | recently | lately | the last time | last time |
    last few | past few | the last few | the latest | recents | recnt | previous | past
  average: >-
    average | avg | on average | typical | typically | usual | usually | normally | typical month |
    average month | from what i usually spend | mean | averages | normal | generally |
    in a typical month | in an average month | tend to
  compare: >-
    compare | compared | comparison | vs | versus | more | less | higher | lower | difference |
    difference between | compare months | compare my months | month over month | month on month |
    up or down | more or less | comparing | compares | v | stack up | month to month |
    month-over-month | month-to-month | month vs month | increase | increased | decrease |
    decreased | gone down | go down | went down | going up or down | go up or down |
    gone up or down | better | worse | better or worse | different | differ | side by side |
    compare the last two months | compare the last 2 months | compare last two months |
    compare last 2 months | what changed since last month | whats changed since last month |
    what changed this month
  link: and | or | than | against | &
  to: to
  set: >-
    set | set up | setup | create | add | start | make | change | update | new | suggest |
    recommend | plan | setting | setting up | creating | making | build | adjust | raise | put |
    suggested | suggestions | recommended | put together
  next_week: >-
    next week | next two weeks | next 2 weeks | next 14 days | next 7 days | tomorrow |
    the next week | coming week | the coming week | next few days | the next few days |
    the next 7 days | the next two weeks | the next 2 weeks | the next 14 days |
    next couple of weeks | the next couple of weeks
  next_30_days: >-
    next 30 days | next few weeks | the next 30 days | the next few weeks | the coming weeks |
    the coming month | in 30 days
  next_month: >-
    next month | next 3 months | next three months | next 90 days | the next month |
    the next 3 months | the next three months | the next 90 days | next few months |
    the next few months | in 3 months | in three months

  # Groupings and charts
  by_category: >-
    category | categories | catagory | catagories | by category | by categories | by catagory |
    per category | each category | where does my money go | where did my money go |
    where is my money going | wheres my money going | where my money goes | where my money went |
    where my money is going | where does all my money go | where did all my money go |
    where is all my money going | wheres all my money going | where has my money gone |
    where does the money go | where did the money go | where does our money go |
    where did our money go | where is our money going | where does most of my money go |
    spending habits | categorys | catergory | catergories | areas | area | by type |
    where does it go | where does it all go | where did it all go | where is it all going |
    where all my money goes | where all my money went | where all my money is going |
    where has all my money gone | wheres my money gone | where is the money going |
    wheres the money going | where is most of my money going | where did most of my money go |
    where most of my money goes | where has my money been going | where does my money usually go |
    where do my expenses go | where is my spending going | where does my paycheck go |
    where does my salary go | spending patterns | spending pattern | habits | where money goes |
    where the money goes | where the money went | where does money go | where did money go |
    what did i spend money on |
    what did i spend my money on | what do i spend money on | what do i spend my money on |
    what am i spending money on | what am i spending my money on | what have i spent my money on
  by_payee: >-
    payee | payees | merchant | merchants | vendor | vendors | store | stores | shop | shops |
    places | by payee | per payee | by merchant | by store | by shop | who | where do i spend |
    where did i spend | where am i spending | where have i spent | where do i shop | where i spend |
    retailer | retailers | companies | company | businesses | place | by vendor | per merchant |
    per store | where do we spend | where did we spend | where im spending | where i spent |
    where i shop | where do i buy | come from | comes from | coming from | sources | where does my
  by_account: by account | per account
  by_day: by day | daily | each day | day by day
  by_week: by week | weekly | each week | week by week
  by_month: >-
    by month | monthly | each month | every month | month by month | months | over the months |
    month-by-month
  by_year: by year | yearly | annual | annually | each year | year by year
  which_month: month
  per_day: per day | a day
  per_week: per week | a week
  per_month: per month | a month
  per_year: per year | a year
  trend: >-
    over time | trend | trends | trending | changed | growing | grown | change over time |
    changed over time | changing | progression | evolution | growth | grow | timeline | going up |
    going down | increasing | decreasing
  chart: >-
    chart | charts | graph | graphs | plot | visualize | visualise | breakdown | break down |
    broken down | visual | visualization | visualisation | diagram | break it down | distribution
  bar: bar | bar chart | bar graph
  line: line chart | line graph
  pie: pie | pie chart | donut | donut chart | doughnut chart

  # What only advice can answer
  abilities: >-
    what can you do | what can u do | what else can you do | what do you do | what can i do |
    what can i do here | what can i ask | what can i say | what should i ask |
    what questions can i ask | what can you help with | what can you help me with |
    how can you help | who are you | what are you | what is this | whats this | what is this app |
    what does this do | what does this app do | how does this work | how does it work |
    how do you work | how does this app work | how do i use this | how do i use this app |
    how are you | commands | examples | options | features | test | what do you know |
    what are you able to do | what are you for | what are your capabilities | capabilities |
    what can this do | what can this app do | what can bursar do | what is bursar | whats bursar |
    what does bursar do | how does bursar work | what kind of questions can i ask |
    what kinds of questions can i ask | what kind of things can i ask |
    what sort of things can i ask | what questions can you answer | what can you answer |
    what can you tell me | what else | what now | how can you help me | how to use | how do i use |
    instructions | menu | testing | are you there | are you working
  begin: >-
    get started | getting started | where do i start | how do i start | where should i start |
    where do i begin | what should i do first | what do i do first | im new | im new here |
    sample data | demo | how do i get started | how do i begin | how to start | start here |
    first time | first steps | just installed | just signed up | tutorial | example data |
    demo data | test data
  thanks: >-
    thank you | thanks | thx | ty | cheers | great | cool | nice | bye | goodbye | thanks a lot |
    thank you so much | thanks so much | thank you very much | many thanks | awesome | perfect |
    got it | wow
  import: >-
    import | importing | upload | csv | ofx | statement | statements | imports | uploading | pdf |
    qif | qfx | excel | spreadsheet | bank statement | bank statements | credit card statement |
    add my data | add my transactions | get my data in | get my transactions in | load | ynab |
    mint | quicken | monarch | receipt | receipts
  bank: >-
    connect my bank | connect a bank | connect to my bank | link my bank | link a bank | sync |
    connect bank | link bank | plaid | simplefin | connect my account | connect my accounts |
    connect my bank account | link my bank account | connect a bank account | link a bank account |
    connect to my bank account | connect to a bank | link my account | link my accounts |
    link an account | connect an account | bank sync | bank feed | connect my card |
    connect my credit card
  export: export | download | backup | back up | exporting | backups
  model: >-
    model | ai | llm | ollama | lm studio | chatgpt | openai | claude | gemini | api key | models |
    gpt | anthropic | openrouter | local model | connect ollama | connect a model | connect an ai |
    use ollama | add a model
  privacy: >-
    private | privacy | secure | data safe | data stored | see my data | data go | safe | security |
    encrypted | data private | data secure | who can see | my data
  log: log | record | enter | track | logging
  edit: >-
    delete | remove | edit | fix | rename | recategorize | recategorise | split | transfer | move |
    refund | merge | correct | erase
  undo: >-
    undo | revert | delete the sample data | delete sample data | remove the sample data |
    remove sample data | clear the sample data | clear sample data
  categorize: categorize | categorise | rule | rules | categorizing | categorising | auto categorize
  cancel: cancel | unsubscribe
  preferences: currency | password | dark mode | time zone | timezone | language | settings
  share: >-
    invite | share with | partner | spouse | wife | husband | share | family | household |
    roommate | another user | a user
  plan_ahead: >-
    afford | what if | should i | invest | retire | retirement | pay off | goal | goals |
    afford to | can i afford | save for | saving for | save up | savings goal | emergency fund |
    payoff | pay down | investing | how long will it take | how long would it take | debt free |
    out of debt | should i save | should i spend | should i be saving | saving enough
  economize: >-
    cut back | cut down | cut costs | cut | reduce | save more | save money | saving money | tips |
    advice | wasting | waste | where can i save | how can i save | how do i save | help me save |
    cutting back | trim | lower my | cheaper | save on | wasted | could i save | can i save |
    where could i save | ways to save | saving tips | money saving | suggestions to save | improve |
    tip | advise | how can i save more | how do i save more | how to save | how to save money |
    help me save money | how can i spend less | how do i spend less | where can i save money |
    how can i save money
  follow_up: what about | how about | why | explain
  tax: >-
    tax summary | tax return | tax report | tax deductible | deductible | deductions | do my taxes |
    file my taxes | tax time
  remind: remind | reminder | reminders | notify | alert me | schedule | email me
  outside: >-
    credit score | credit rating | stock price | stock prices | stocks | bitcoin | crypto |
    weather | joke

# A question may ask for these, but need not account for them.
optional: [total, price, have, now, how, how_to, anything, thanks]

# What a term puts in the blanks of a question.
values:
  by_category: &category { by: category, by_sql: category }
  most_on: *category
  by_payee: { by: payee, by_sql: "COALESCE(NULLIF(payee, ''), '(no payee)') AS payee" }
  by_account: { by: account, by_sql: account }
  by_day: &day { by: day, by_sql: date AS day }
  per_day: *day
  by_week: &week { by: week, by_sql: "date(date, '-6 days', 'weekday 1') AS week" }
  per_week: *week
  by_month: &month { by: month, by_sql: month }
  per_month: *month
  which_month: *month
  by_year: &year { by: year, by_sql: "substr(date, 1, 4) AS year" }
  per_year: *year
  bar: { chart: bar }
  line: { chart: line }
  checking: { account_kind: checking }
  savings: { account_kind: savings }
  cards: { account_kind: card }
  loans: { account_kind: loan }
  investments: { account_kind: investment }
  next_week: { days: "14" }
  next_30_days: { days: "30" }
  next_month: { days: "90" }

# Each kind of name, the likeliest first: the prepositions that lead to it, its condition in SQL, and
# how an answer words it.
names:
  - kind: category
    after: on | for | in | under | from | at | to
    sql: category = '{name}'
    spending: on {name}
    income: under {name}
  - kind: group
    after: on | for | in | under
    sql: category IN (SELECT name FROM categories WHERE group_name = '{name}')
    spending: on the {name} group
    income: in the {name} group
  - kind: account
    after: on | for | in | from | with | using
    sql: account = '{name}'
    spending: from {name}
    income: into {name}
  - kind: payee
    after: on | for | at | to | from | with | go to | been to
    sql: payee = '{name}'
    spending: at {name}
    income: from {name}

# Other words for usual categories. Each means the first of its list that the ledger has.
categories:
  Charity: charity | donations | donation | giving | donate | donated
  Car: car | auto | vehicle
  Clothing: clothing | clothes
  Coffee: coffee | coffee shops | cafes | coffees | cafe | coffee shop | lattes
  Dining: >-
    dining | eating out | eat out | ate out | dining out | meals out | restaurants | restaurant |
    resturants | eating at restaurants | eaten out | eating-out | dine out | dined out |
    going out to eat | go out to eat | takeout | take out | takeaway | takeaways | fast food |
    restaraunts | restuarants | meals | food & dining | restaurants & bars | dinning | dinning out
  Entertainment: entertainment | fun | movies | leisure
  Fees: fees | bank fees | bank charges
  Fitness: fitness | gym | gym membership | exercise
  Fuel: fuel | gas | petrol | gasoline
  Groceries: >-
    groceries | grocery | grocery shopping | grocery store | food shopping | supermarket |
    supermarkets | grocery stores | food shop | grocerys | grocceries | groceires | grocries |
    groseries
  Health: health | healthcare | health care | medical | doctor | doctors | medicine | medical bills
  Kids: kids | children
  Pets: pets | dog | cat
  Rent: rent
  Salary: salary | wages | paycheck | paychecks | paycheque | paycheques | wage
  Shopping: shopping | online shopping
  Taxes: taxes | tax
  Transport: >-
    transport | transportation | transit | public transport | commute | commuting | getting around
  Travel: >-
    travel | traveling | travelling | vacation | vacations | holidays | trips | holiday | flights |
    hotels
  Utilities: >-
    utilities | utility bills | utility | utility bill | electricity | electric | electric bill |
    electricity bill | power bill | energy bill | water bill | phone bill | internet bill

# Other words for periods that `language/period.rs` reads. The answer gives the dates.
periods:
  last 3 months: the last few months | last few months | the past few months | past few months | recent months
  last 7 days: this past week | the last few days | last few days | the past few days | past few days
  last 30 days: this past month | the last few weeks | last few weeks | the past few weeks | past few weeks
  last month: the prior month | prior month | lastmonth | last mo | last mth
  this month: >-
    month to date | month-to-date | mtd | the month | my month | thismonth | this mo | this mth |
    the rest of the month | the rest of this month | rest of the month | the end of the month |
    by the end of the month | before the end of the month | end of month
  this week: the week | my week | the rest of the week
  this year: the year | my year | year-to-date
