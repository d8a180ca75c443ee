# The questions that are answered with no model. The first that accounts for every term is asked.
#
# when     Patterns, of which one must be in the message, in any order. `a/b` is either. A pattern is
#          made of the terms in phrases.yaml; period, category, group, payee, account, count and
#          amount; and the facts in values.rs.
# also     The terms that may be there too, one of each `a/b`. List one only if the reply honours it.
# example  Offered as a nearest question.
# advice   A reply with no figures.
# values   For {blanks}. Those of phrases.yaml and values.rs win.
# reply    Sections. One runs `sql`, or a skill's `tool` `with` arguments, or else goes on with the rows
#          of the one before. It keeps `only` some rows, and at most `rows`. Then it has sentences to
#          `say` about the first and a table of `columns`, or says `none`. `given` and `unless` name
#          the terms that switch it on and off; `converted` and `unconverted` tell whether any of the
#          transactions asked about has, or lacks, an exchange rate.

# --- Totals ---

- when: [income total, income category/group/payee/account]
  also: [&names category/group payee account]
  reply:
    - &total
      sql: &total_sql >-
        SELECT SUM(amount) AS total, COUNT(DISTINCT transaction_id) AS transactions FROM transactions
        WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates} GROUP BY type
      say: ["{subject}, {period}: **{total}** in {transactions}."]
      none: &no_total "{subject}, {period}: no transactions match."
    - &unconverted
      given: [unconverted]
      sql: >-
        SELECT original_currency, SUM(original_amount) AS original_amount FROM transactions
        WHERE type = '{type}' AND rate_missing = 1{and_names}{and_dates} GROUP BY 1
      say: ["That leaves out what is not converted, as no rate is known:"]
      columns: [original_currency as Currency, original_amount as Amount]

- example: What do I spend a month on average?
  when:
    - average spend/spends/income/category/group/payee
    - per_month spend/spends/income/category/group/payee
    - spends total
    - income
    - spends category/group/payee
    - price category/group/payee
    - total by_month spend/spends/income/category/group/payee
  also: [*names, average per_month by_month spend/spends/income bills]
  page: &overview "[Overview](/overview)"
  reply:
    - &average
      sql: >-
        SELECT round(SUM(amount) / (SELECT COUNT(*) FROM whole_months), 2) AS average,
          (SELECT COUNT(*) FROM whole_months) AS months
        FROM transactions WHERE type = '{type}' AND rate_missing = 0{and_names}
          AND month IN (SELECT month FROM whole_months) GROUP BY type
      say: ["{subject}, on average over the latest {months} that your ledger covers in full: **{average}** a month."]
      none: &no_average "{subject} has no average, as nothing matches in a recent month that your ledger covers in full."
    - *total
    - *unconverted

- when:
    - average per_week/by_week/per_day/by_day
    - per_week/per_day spend/spends/category/group/payee
  also: [*names, average spend/spends/income]
  page: *overview
  reply:
    - sql: >-
        WITH span AS (SELECT COUNT(*) AS months,
          julianday(MAX(month) || '-01', '+1 month') - julianday(MIN(month) || '-01') AS length FROM whole_months)
        SELECT round(SUM(amount) * 7 / length, 2) AS a_week, round(SUM(amount) / length, 2) AS a_day, months
        FROM transactions, span WHERE type = '{type}' AND rate_missing = 0{and_names}
          AND month IN (SELECT month FROM whole_months) GROUP BY type
      say: ["{subject}, on average over the latest {months} that your ledger covers in full: **{a_week}** a week, or **{a_day}** a day."]
      none: *no_average
    - *unconverted

- when: [compare/more_than average, compare/more_than average period this_month]
  also: [*names, spend/spends/income link to]
  page: *overview
  reply:
    - sql: >-
        SELECT SUM(amount) AS total FROM transactions
        WHERE type = '{type}' AND rate_missing = 0{and_names} AND month = '{month_asked}' GROUP BY type
      say: ["{subject}, so far in {month_name}: **{total}**."]
      none: "{subject}, so far in {month_name}: no transactions match."
    - *average
    - *unconverted

- example: How much did I spend last month?
  when:
    - spend total
    - spend/spends/income period/all_time/category/group/payee/account
    - total category/group/payee
    - category/group/payee period
    - price spend/spends
    - how_many spend/purchases/category/group/payee
  also: [*names, period/all_time spend/spends/income purchases how_many]
  reply: [*total, *unconverted]

- when: [how_many transactions]
  also: [*names, period/all_time]
  reply:
    - sql: SELECT COUNT(DISTINCT transaction_id) AS transactions FROM transactions WHERE 1{and_names}{and_dates}
      say: ["There are **{transactions}** {names}, {period}."]

# --- Rankings and charts ---

- when: [top/most_on by_month/per_month/average spend/spends, average by_category]
  also: [by_category by_month/per_month average spend/spends on_what]
  page: *overview
  reply:
    - skill: budget-planner
      tool: budget_suggestions
      with: { month: "{month_asked}" }
      say: ["What each category usually costs, from your recent whole months:"]
      columns: [category, typical as Usual month]
      none: I have too few whole months to say what is usual. Try “Where does my money go?”

- example: What did I spend the most on last month?
  when: [top by_category/by_payee/by_account/which_month, most_on]
  also: [&filters category/group payee account period/all_time spend/spends/income, count chart/bar list on_what]
  values: { count: "10" }
  reply:
    - &grouped_total
      sql: *total_sql
      say: ["{subject} by {by}, {period}: **{total}** in {transactions}."]
      none: *no_total
    - given: [converted]
      sql: &ranking_sql >-
        SELECT {by_sql}, SUM(amount) AS total FROM transactions
        WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates}
        GROUP BY 1 ORDER BY total DESC LIMIT {count}
      columns: &ranking_columns ["{by} as Top {by}", total]
    - *unconverted
    - given: [converted, chart/bar]
      skill: expense-reporter
      tool: render_chart
      with: { query: *ranking_sql, chartType: bar, x: "{by}", "y": total, title: "{subject} by {by}" }

- when: [by_day/by_week/by_year, chart/bar/line per_day/per_week/per_year]
  also: [*filters, &drawing chart bar/line trend set]
  values: { chart: bar }
  reply: &trend
    - *grouped_total
    - &top_three
      given: [converted]
      sql: >-
        SELECT {by_sql}, SUM(amount) AS total FROM transactions
        WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates}
        GROUP BY 1 ORDER BY total DESC LIMIT 3
      columns: *ranking_columns
    - *unconverted
    - given: [converted]
      skill: expense-reporter
      tool: render_chart
      with:
        query: >-
          SELECT {by_sql}, SUM(amount) AS total FROM transactions
          WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates} GROUP BY 1 ORDER BY 1
        chartType: "{chart}"
        x: "{by}"
        "y": total
        title: "{subject} by {by}"

- when: [trend/line short, chart/bar category/payee short]
  also: [*filters, *drawing]
  values: { chart: bar, by: day, by_sql: date AS day }
  reply: *trend

- example: Chart my spending by month
  when: [by_month, trend/line, chart/bar per_month, chart/bar category/payee]
  also: [*filters, *drawing]
  values: { chart: line, by: month, by_sql: month }
  reply: *trend

- example: Where does my money go?
  when: [by_category/by_payee/by_account, chart/bar/pie, spend/spends on_what]
  also: [*filters, chart bar/pie set list on_what]
  values: &by_category { by: category, by_sql: category }
  reply: &breakdown
    - *grouped_total
    - *top_three
    - *unconverted
    - given: [converted, pie]
      skill: expense-reporter
      tool: render_chart
      with:
        query: >-
          SELECT IIF(place < 8, {by}, 'All others') AS {by}, SUM(total) AS total
          FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) AS place
            FROM (SELECT {by_sql}, SUM(amount) AS total FROM transactions
              WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates} GROUP BY 1))
          GROUP BY 1 ORDER BY MIN(place)
        chartType: donut
        x: "{by}"
        "y": total
        title: "{subject} by {by}"
    - given: [converted]
      unless: pie
      skill: expense-reporter
      tool: render_chart
      with:
        query: >-
          SELECT {by_sql}, SUM(amount) AS total FROM transactions
          WHERE type = '{type}' AND rate_missing = 0{and_names}{and_dates}
          GROUP BY 1 ORDER BY total DESC LIMIT 30
        chartType: bar
        x: "{by}"
        "y": total
        title: "{subject} by {by}"
      only: { points: 30 }
      say: [The chart shows the top 30.]

# "Show my spending"
- when: [spend/spends]
  values: *by_category
  reply: *breakdown

# --- Accounts ---

- example: What is my net worth?
  when: [net_worth, net_worth period today]
  page: &accounts "[Accounts](/accounts)"
  reply:
    - skill: net-worth
      tool: net_worth_history
      with: { months: 1 }
      say: ["Your net worth is **{net_worth}**: {assets} in assets and {debts} in debts."]
    - &balances
      skill: net-worth
      tool: owned_and_owed
      only: { name: "{account}", kind: "{account_kind}" }
      say: ["Balances now. Money owed is negative."]
      columns: [name as Account, kind, balance]
      none: You have no such account open.
    - &unknown_balances
      only: { name: "{account}", kind: "{account_kind}", balance_known: 0 }
      say: ["These have no known balance, so the figure is only the sum of their transactions:"]
      columns: [name as Account]

- example: How has my net worth changed?
  when:
    - net_worth trend/chart/line/by_month/list
    - net_worth period until_now
  also: [trend chart line by_month list]
  values: { months_asked: "12" }
  page: *accounts
  reply:
    - skill: net-worth
      tool: net_worth_history
      with: { months: "{months_asked}" }
      say: ["Your net worth is **{net_worth}**. At the end of each month:"]
      columns: [month, net_worth as Net worth, saved]
    - given: [chart/line]
      skill: expense-reporter
      tool: render_chart
      with:
        query: SELECT * FROM (SELECT month, amount FROM net_worth ORDER BY month DESC LIMIT {months_asked}) ORDER BY month
        chartType: line
        x: month
        "y": amount
        title: Net worth by month

- example: What are my balances?
  when:
    - balance
    - balance period today
    - accounts
    - total have
    - account/checking/savings/cards/loans/investments
    - debt account/cards/loans
    - saved have total account/savings
  also: [account/checking/savings/cards/loans/investments accounts list left how_many link by_account review]
  page: *accounts
  reply:
    - *balances
    - *unknown_balances
    - unless: account/checking/savings/cards/loans/investments
      skill: net-worth
      tool: net_worth_history
      with: { months: 1 }
      say: ["Together they come to **{net_worth}**."]

- example: How much do I owe?
  when: [debt]
  also: [list]
  page: *accounts
  reply:
    - skill: net-worth
      tool: net_worth_history
      with: { months: 1 }
      say: ["Your debts come to **{debts}**."]
    - skill: net-worth
      tool: owned_and_owed
      only: { kind: [card, loan] }
      columns: [name as Card or loan, balance]
    - only: { kind: [card, loan], balance_known: 0 }
      say: ["These have no known balance, so the figure is only the sum of their transactions:"]
      columns: [name as Account]

- example: Who owes me money?
  when: [owed_to_me]
  also: [by_payee list]
  page: &transactions "[Transactions](/transactions)"
  reply:
    - skill: money-owed
      tool: who_owes
      say: ["Others owe you **{total_owed}**."]
      columns: [person, still_owed as Still owed]
      none: Nobody owes you anything that I know of. Tag a purchase “owed by” and a name to track it.
    - &some_unconverted
      given: [unconverted]
      say: [What has no exchange rate is left out.]

# --- Transactions ---

- example: What are my largest purchases?
  when: [top spend/purchases/transactions]
  also: [*names, period/all_time count list spend purchases transactions]
  values: { count: "5" }
  page: *transactions
  reply:
    - sql: >-
        SELECT date, iif(payee = '', note, payee) AS payee, SUM(amount) AS amount FROM transactions
        WHERE type = 'expense' AND rate_missing = 0{and_names}{and_dates}
        GROUP BY transaction_id ORDER BY 3 DESC, date DESC LIMIT {count}
      say: ["Largest purchases {names}, {period}:"]
      columns: [date, payee, amount]
      none: "Largest purchases {names}, {period}: no transactions match."
    - unless: count/category/payee
      sql: >-
        WITH bills AS (SELECT payee FROM recurring WHERE type = 'expense')
        SELECT date, iif(payee = '', note, payee) AS payee, SUM(amount) AS amount FROM transactions
        WHERE type = 'expense' AND rate_missing = 0{and_names}{and_dates}
          AND payee NOT IN bills AND EXISTS (SELECT 1 FROM bills)
        GROUP BY transaction_id ORDER BY 3 DESC, date DESC LIMIT 5
      say: ["Apart from recurring bills:"]
      columns: [date, payee, amount]
    - *unconverted

- when: [above/more_than amount/count purchases/transactions]
  also: [*names, period list spend]
  page: *transactions
  reply:
    - sql: >-
        SELECT date, iif(payee = '', note, payee) AS payee, SUM(amount) AS amount FROM transactions
        WHERE type = 'expense' AND rate_missing = 0{and_names}{and_dates}
        GROUP BY transaction_id HAVING SUM(amount) > {amount}{count} ORDER BY date DESC LIMIT 20
      say: ["Purchases {names} above that amount, {period}, the latest first and at most 20:"]
      columns: [date, payee, amount]
      none: "No purchase {names} is above that amount, {period}."
    - *unconverted

- when:
    - purchases
    - recent/list spend/income
    - when spend category/payee
    - when purchases/recent category/payee
    - when recent review payee
    - transactions/recent/list category/group
  also: [*names, period count recent list purchases spend/income transactions when on_what]
  values: { count: "10" }
  page: *transactions
  reply:
    - sql: >-
        SELECT date, iif(payee = '', note, payee) AS payee, SUM(original_amount) AS original_amount,
          original_currency
        FROM transactions WHERE type = '{type}'{and_names}{and_dates}
        GROUP BY transaction_id ORDER BY date DESC LIMIT {count}
      say: ["{subject}, {period}, the latest first and at most {count}:"]
      columns: &listed [date, payee, original_amount as Amount]
      none: *no_total

- example: Show my recent transactions
  when: [transactions, recent/list payee/account]
  also: [*names, period count recent list]
  values: { count: "10" }
  page: *transactions
  reply:
    - sql: >-
        SELECT date, iif(payee = '', note, payee) AS payee,
          SUM(iif(type = 'expense', -original_amount, original_amount)) AS original_amount, original_currency
        FROM transactions WHERE 1{and_names}{and_dates}
        GROUP BY transaction_id ORDER BY date DESC LIMIT {count}
      say: ["Transactions {names}, {period}, the latest first and at most {count}. Money out is negative."]
      columns: *listed
      none: "Transactions {names}, {period}: none match."

- when: [tags]
  also: [spend list]
  page: &reports "[Reports](/reports)"
  reply:
    - skill: trip-cost
      tool: spending_by_tag
      say: ["Spending under each tag, such as a trip's, over all time:"]
      columns: [tag, first_day as From, last_day as To, spent]
      none: No spending has a tag. Tag a trip's rows on [Transactions](/transactions) to see its cost.
    - *some_unconverted

# --- Budgets ---

- when:
    - set/opens_with_budget budget amount/count category/group
    - set/opens_with_budget budget amount/count category/group period this_month
  also: [per_month by_month to spend/spends set]
  needs_no_data: true
  page: &budgets "[Budgets](/budgets)"
  reply:
    - given: [category]
      skill: budget-planner
      tool: set_budgets
      with: { budgets: [{ category: "{category}", amount: "{amount}{count}" }] }
    - given: [group]
      skill: budget-planner
      tool: set_budgets
      with: { budgets: [{ group: "{group}", amount: "{amount}{count}" }] }

- example: Set a budget
  when: [set budget, set budget period this_month, set budget next_month, plan_ahead budget, how_to budget]
  also: [category/group average by_month per_month to spend/spends set plan_ahead]
  page: *budgets
  reply:
    - skill: budget-planner
      tool: budget_suggestions
      with: { month: "{month_asked}" }
      only: { category: "{category}" }
      say: ["To set one, type something like `Set a budget of 400 for Groceries`. From your recent whole months:"]
      columns: [category, typical as Usual, suggested_budget as Suggested, budget_now as Now]
      none: "To set one, type something like `Set a budget of 400 for Groceries`. I have too few whole months to suggest any."

- example: Am I on budget?
  when: [budget/may_spend/left, budget/may_spend/left period month]
  also: [category/group budget may_spend left/left_over review by_month by_category list spend/spends compare to link on_what]
  page: *budgets
  reply:
    - skill: budget-planner
      tool: budget_status
      with: { month: "{month_asked}" }
      none: "You have no budgets for {month_name}. Say “Set a budget” to see suggestions."
    - unless: category/group
      say: ["In {month_name} you have spent {total_spent} of the {total_available} in your budgets, which leaves **{total_remaining}**."]
    - unless: category/group
      only: { status: over }
      say: [At least one budget is overspent.]
      none: No budget is overspent.
    - given: [category]
      only: { category: "{category}" }
      say: &one_budget ["In {month_name}, the budget {names} has **{remaining}** left."]
    - given: [group]
      only: { budget_group: "{group}" }
      say: *one_budget
    - only: { category: "{category}", budget_group: "{group}" }
      columns: [category as Budget, budget_group as Group, spent, remaining as Left, status]
      none: "There is no budget {names} in {month_name}."

# --- Recurring payments ---

- example: What subscriptions do I have?
  when: [subscriptions/bills, cancel subscriptions]
  also: [subscriptions bills list spend/spends purchases by_month/per_month by_year/per_year how_many review top/most_on on_what link]
  page: &recurring "[Recurring](/recurring)"
  reply:
    - skill: subscription-audit
      tool: recurring_payments
      only: { status: active }
      say: ["Your subscriptions and regular bills together cost **{total_a_month}** a month, or {total_a_year} a year. The dearest first:"]
      columns: [payee, cadence as How often, original_amount as Amount]
      none: I have found nothing that recurs. A payment shows here once it has been made about three times.
    - only: { status: active, yearly_cost: null }
      say: ["The totals leave out what has no exchange rate:"]
      columns: [payee]
    - given: [cancel]
      say: [I cannot cancel anything with its provider.]

- example: Which bills are coming up?
  when: [due, bills next_week/next_30_days, when bills]
  also: [bills subscriptions purchases spend due when list link next_week/next_30_days]
  values: { days: "30" }
  page: *recurring
  reply:
    - sql: >-
        SELECT next_date AS date, payee, original_amount, original_currency FROM recurring
        WHERE type = 'expense' AND status = 'active' AND next_date <= date('now', '+{days} days') ORDER BY 1
      say: ["The next payment of each bill that is due within {days} days:"]
      columns: &due [date as Due, payee, original_amount as Amount]
      none: No bill that I know of is due within {days} days.

- when:
    - due/bills/debt period still_to_come
    - due/when category/payee
    - due/bills next_month
  also: [category payee account bills subscriptions purchases spend spends due when list]
  page: *recurring
  reply:
    - sql: >-
        SELECT next_date AS date, payee, original_amount, original_currency FROM recurring
        WHERE type = 'expense' AND status = 'active'{and_names}{and_dates} ORDER BY 1
      none: I know of no such bill {names} that is still to come.
    - given: [period]
      say: ["Bills {names} whose next payment is due {period}:"]
    - given: [next_month]
      say: ["I can list only each bill's next payment, whichever month it is in."]
    - unless: period/next_month
      say: ["The next payment {names}:"]
    - columns: *due

- example: When is my next payday?
  when: [payday, when/due income]
  also: [when due]
  page: *recurring
  reply:
    - sql: >-
        SELECT next_date AS date, payee, original_amount, original_currency FROM recurring
        WHERE type = 'income' AND status = 'active' ORDER BY 1
      say: ["Regular income that is expected next:"]
      columns: *due
      none: I have found no regular income.

- when: [stopped subscriptions/bills]
  also: [purchases list]
  page: *recurring
  reply:
    - skill: subscription-audit
      tool: recurring_payments
      only: { status: [stopped, cancelled, ended] }
      say: ["Recurring payments that are no longer made:"]
      columns: [payee, status, last_date as Last paid]
      none: No recurring payment has stopped.

- when: [price_rise]
  also: [subscriptions bills]
  page: *recurring
  reply:
    - skill: monthly-review
      tool: worth_a_look
      only: { kind: price rise }
      say: ["Recent price rises:"]
      columns: [subject as Payee, date, compared_with as Was, amount as Now]
      none: I have found no recent price rise.

- example: Forecast my balance
  when: [forecast, forecast period still_to_come, balance next_week/next_30_days/next_month]
  also: [balance account accounts saved left next_week/next_30_days/next_month]
  values: { days: "90" }
  page: *recurring
  reply:
    - skill: subscription-audit
      tool: balance_forecast
      with: { days: "{days}" }
      none: There is no open account to forecast.
    - given: [period]
      say: [I cannot forecast to the dates that you named.]
    - only: { account: "{account}" }
      say: ["Over the next {days} days, if recurring payments go on and the rest keeps its recent average:"]
      columns: [account, lowest, lowest_on as On, final_balance as At the end]

# --- Reviews and comparisons ---

- example: Compare this month with last month
  when:
    - compare
    - compare period this_month
    - compare/link/more_than period period month month_before
  also: [spend/spends category link to by_category review by_month]
  values: &whole_month { through_day: "31" }
  page: *overview
  reply: &comparison
    - unless: category
      skill: monthly-review
      tool: month_totals
      with: &month { month: "{month_asked}", through_day: "{through_day}" }
      say: ["{month_name} against the month before:"]
      columns: [month, income, spending, net as Left, not_converted as Not converted]
      none: "{month_name} and the month before have no transactions."
    - skill: monthly-review
      tool: month_categories
      with: *month
      only: { category: "{category}" }
      rows: 6
      say: ["Spending {names} in {month_name} and the month before, the largest change first:"]
      columns: [category, "spent as {month_name}", spent_before as Before, change]
      none: "Neither month has any spending {names}."
    - given: [this_month]
      say: ["This month is not over, so the month before is counted only up to day {through_day}."]
    - given: [category, unconverted]
      say: [What has no exchange rate is left out.]

- when: [compare/link/more_than period period]
  also: [*names, spend/spends/income link to]
  reply:
    - *total
    - sql: >-
        SELECT SUM(amount) AS total, COUNT(DISTINCT transaction_id) AS transactions FROM transactions
        WHERE type = '{type}'{and_names}{and_other_dates} GROUP BY type
      say: ["{subject}, {other_period}: **{total}** in {transactions}."]
      none: "{subject}, {other_period}: no transactions match."
    - *unconverted

- example: How am I doing this month?
  when: [review, review period month, how period month, how spend/spends this_month]
  also: [spend by_month]
  values: *whole_month
  page: *overview
  reply: *comparison

- when: [chart/bar/by_month/per_month/trend income spend, chart/bar/by_month/per_month/trend saved]
  also: [period chart bar by_month per_month trend link compare]
  page: *overview
  reply:
    - &saved
      sql: >-
        SELECT SUM(iif(type = 'income', amount, 0)) AS income, SUM(iif(type = 'expense', amount, 0)) AS spending,
          SUM(iif(type = 'income', amount, -amount)) AS saved
        FROM transactions WHERE type <> 'transfer'{and_dates} GROUP BY type <> 'transfer'
      say: ["Income less spending, {period}: **{saved}**. You earned {income} and spent {spending}."]
      none: "Income less spending, {period}: no transactions match."
    - given: [converted]
      skill: expense-reporter
      tool: render_chart
      with:
        query: >-
          SELECT month, SUM(iif(type = 'income', amount, 0)) AS income, SUM(iif(type = 'expense', amount, 0)) AS spending
          FROM transactions WHERE type <> 'transfer'{and_dates} GROUP BY month ORDER BY month
        chartType: grouped_bar
        x: month
        "y": income,spending
        title: Income and spending by month

- example: How much did I save last month?
  when: [saved/savings_rate/left_over, income spend/spends]
  also: [period/all_time link compare more_than]
  page: *overview
  reply:
    - *saved
    - given: [savings_rate]
      say: ["[Reports](/reports) gives that as a share of your income."]

- when: [review period, how period]
  page: *reports
  values: *by_category
  reply: [*saved, *top_three]

- example: Is anything unusual?
  when: [findings]
  also: [spend purchases transactions review recent]
  page: *overview
  reply:
    - skill: monthly-review
      tool: worth_a_look
      say: ["Worth a look, as of today:"]
      columns: [kind as What, subject, amount, compared_with as Against]
      none: I have found no price rise, double charge, unusual spending or budget at risk.

- when: [economize]
  also: [spend/spends saved on_what link review compare bills]
  page: *budgets
  reply:
    - skill: budget-planner
      tool: budget_suggestions
      with: { month: "{month_asked}" }
      rows: 8
      say: ["Advice needs [a model](/settings). A place to start is what usually costs most each month, and “What subscriptions do I have?”"]
      columns: [category, typical as Usual month]
      none: Advice needs [a model](/settings). A place to start is “Where does my money go?”

- example: Weekly digest
  when: [digest]
  command: /weekly-digest
  needs_no_data: true
  reply:
    - skill: weekly-digest
      tool: week_missing_days
      say: ["### Part of the week may be missing"]
      columns: [account, nothing_after as Nothing after]
    - say: ["The figures below may be too low until you [import](/import) later statements."]
    - tool: week_totals
      say:
        - "### Your week\n\nFrom {from} to {to} you spent **{spent}**."
        - A usual week is {usual}.
        - The same days a month before came to {month_before}.
        - Income was {income}.
    - tool: week_categories
      say: ["### What moved most"]
      columns: [category, spent, usual, change]
    - tool: week_budgets
      say: ["### This month's budgets"]
      columns: [budget, status, spent, remaining]
    - tool: week_bills
      say: ["### Bills due"]
      columns: [date, payee, amount, note]
    - tool: week_news
      say: ["### New or odd"]
      columns: [what, subject, date, amount, usual]
    - tool: week_questions
      say: ["### Open questions"]
      columns: [question, subject, amount]
    - say: ["Answer them under Review, on [Transactions](/transactions)."]
    - tool: week_gaps
      say: ["### Gaps in the data"]
      columns: [gap, amount]

# A name alone
- when: [category/group/payee]
  values: { count: "5" }
  page: *transactions
  reply:
    - *total
    - given: [converted]
      sql: >-
        SELECT date, iif(payee = '', note, payee) AS payee, SUM(original_amount) AS original_amount,
          original_currency
        FROM transactions WHERE type = '{type}'{and_names}
        GROUP BY transaction_id ORDER BY date DESC LIMIT {count}
      say: ["The latest:"]
      columns: *listed
    - *unconverted

# --- Advice, which is given whatever other words there are ---

- when: [bank]
  advice: >-
    Connect your bank, or sync it now, in [Connections](/settings/connections). You can also
    [import](/import) the files that your bank lets you download, or attach one here.

- when: [import]
  advice: >-
    Download a statement from your bank, as CSV, OFX or the like. Attach it here, or open
    [Import](/import). You see what it would add before anything is saved.

- when: [export]
  advice: Your ledger can be exported from [Settings, under Data](/settings/data).

- when: [privacy]
  advice: >-
    Your ledger is kept on this server. No AI model is connected, so what you type here goes nowhere
    else. If you connect one in [Settings](/settings), it gets your messages and its queries' results.

- when: [model]
  advice: >-
    No AI model is connected. Choose one in [Settings](/settings), where the owner of this server can
    also look for a local Ollama or LM Studio.

- when: [undo]
  advice: I have undone nothing. Every change is listed in [Activity](/activity), with an Undo button.

- when: [categorize]
  advice: >-
    With no model I cannot choose categories. File rows on [Transactions](/transactions), or save a rule
    in [Settings, under Rules](/settings/rules).

- when: [edit]
  advice: >-
    I have changed nothing. Edits, splits, transfers and refunds need [a model](/settings), or the
    [Transactions](/transactions) page.

- when: [change_by]
  advice: >-
    I have changed nothing. Give the new amount, as in `Set a budget of 400 for Groceries`, or use
    [Budgets](/budgets).

- when: [log, set spend/purchases/transactions/income]
  advice: >-
    I have logged nothing. Give me one transaction at a time, such as “Log 12 for lunch under Dining” or
    “taxi 20 yesterday”. The form on [Transactions](/transactions) takes anything else.

- when: [set accounts/savings/checking/cards/loans/balance]
  advice: Add an account, or give its balance, on [Accounts](/accounts).

- when: [set by_category]
  advice: Add or rename categories in [Settings, under Categories](/settings/categories).

- when: [cancel]
  advice: I cannot cancel anything with its provider. Once you have, mark it on [Recurring](/recurring).

- when: [preferences]
  advice: Look in [Settings, under Profile](/settings/profile), or under [Access](/settings/access).

- when: [share how_to]
  advice: Invite someone to your ledger in [Settings, under Access](/settings/access).

- when: [plan_ahead]
  also: [amount/count]
  advice: >-
    Weighing a plan needs [a model](/settings). I can show what it would rest on: “Forecast my balance”,
    “How much did I save last month?” and “Am I on budget?”

- when: [tax]
  advice: >-
    A summary for your taxes needs [a model](/settings). [Reports](/reports) totals any year by category
    or tag, and gives it as CSV.

- when: [remind]
  advice: >-
    I have set nothing up. [Scheduled tasks](/tasks) can ask a question for you every day, week or month.

- when: [outside]
  advice: I know only what is in your ledger. Its accounts are on [Accounts](/accounts).

- when: [follow_up]
  advice: >-
    With no [model](/settings) I cannot explain, and each message stands alone. Ask in full, as in “How
    much did I spend last month?” or “Compare this month with last month”.

- when: [begin]
  advice: >-
    [Import](/import) a statement from your bank, or tell me what you spent: “Log 12 for lunch under
    Dining”. An empty [Overview](/overview) also offers sample data. Then ask “Where does my money go?”

- when: [thanks]
  advice: You are welcome.

- when: [abilities, ""]
  advice: |-
    No AI model is connected, so I read only short, plain requests:

    - **Spending:** “How much did I spend last month?”, “Where does my money go?”, or a shop's name
    - **Lists:** “Recent transactions”, “Largest purchases this year”, “Top payees”
    - **Accounts:** “What is my net worth?”, “What are my balances?”
    - **Bills:** “What subscriptions do I have?”, “Which bills are coming up?”
    - **Budgets:** “Am I on budget?”, “Set a budget”
    - **Reviews:** “Compare this month with last month”, “Weekly digest”
    - **Logging:** “Log 12 for lunch under Dining”, or attach a bank file

    For anything else, connect a model in [Settings](/settings).
