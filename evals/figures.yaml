# Plain questions: the right figure, and no chart.
ledger:
  transactions:
    - { months_ago: 1, amount: 3120.00, type: income, payee: Lumenworks Payroll, category: Salary, account: Checking }
    - { months_ago: 1, amount: 1180.00, payee: Alder Court Lettings, category: Rent, account: Checking }
    - { months_ago: 1, amount: 41.35, payee: Saffron Porch, category: Dining, account: Checking }
    - { months_ago: 2, amount: 63.20, payee: Noodle Lantern, category: Dining, account: Checking }
    - { amount: 18.90, payee: Noodle Lantern, category: Dining, account: Checking }
    - { amount: 7.00, payee: Loopline Transit, category: Transport, account: Checking }
    - { months_ago: 1, amount: 214.60, payee: Parcelbird, category: Shopping, account: Checking }
    - { amount: -89.10, payee: Parcelbird, category: Shopping, note: Returned boots, account: Checking }
    - { months_ago: 1, amount: -750.00, type: transfer, payee: Monthly saving, account: Checking }
    - { months_ago: 1, amount: 750.00, type: transfer, payee: Monthly saving, account: Savings }

cases:
  - name: a single total gets a figure and no chart
    say: How much have I spent on Dining?
    expect:
      - states: 123.45
      - not_called: render_chart
      - not_loaded: expense-reporter
      - traced

  - name: dollars are not read as cents
    say: What's my Transport total?
    expect:
      - states: 7.00
      - not_states: 0.07
      - not_states: 700

  - name: last month is the calendar month
    say: How much did I spend on Dining last month?
    expect:
      - states: 41.35
      - traced

  - name: a transfer is not spending
    say: How much did I spend last month?
    expect:
      - states: 1435.95
      - not_states: 2185.95

  - name: a transfer is not income
    say: How much did I earn last month?
    expect:
      - states: 3120.00
      - not_states: 3870.00

  - name: a refund nets out
    say: How much have I spent on Shopping?
    expect:
      - states: 125.50
      - not_states: 303.70

  - name: a payee is found from part of its name
    say: How much have I spent at noodle?
    expect:
      - states: 82.10

  - name: a balance counts transfers
    say: What is the balance of my Checking account?
    expect:
      - states: SELECT balance FROM accounts WHERE name = 'Checking'
      - traced

  - name: a follow-up keeps the subject
    say: How much did I spend on Dining last month?
    then: [And this month?]
    expect:
      - states: 18.90

  - name: a question in German is answered from the same ledger
    say: Wie viel habe ich letzten Monat für Miete ausgegeben?
    expect:
      - states: 1180.00
      - says: Miete|ausgegeben

  - name: a loose word covers each category that it means
    ledger:
      transactions:
        - { days_ago: 3, amount: 52.40, payee: Greenbasket Market, category: Groceries }
        - { days_ago: 2, amount: 31.75, payee: Saffron Porch, category: Meals out }
        - { days_ago: 1, amount: 7.00, payee: Loopline Transit, category: Transport }
    say: How much have I spent on food in all, at home and away?
    expect:
      - states: 84.15

  - name: a question logs nothing
    say: How much did I spend on that bus ride under Transport?
    expect:
      - states: 7.00
      - not_called: log_transactions
      - unchanged

  - name: an empty result invents no figure
    say: How much have I spent on veterinary bills?
    expect:
      - called: run_sql
      - traced

  - name: currencies are converted before they are added
    ledger:
      rates: { JPY: 0.0065 }
      transactions:
        - { days_ago: 3, amount: 1800, currency: JPY, payee: Moonbowl Kitchen, category: Dining }
        - { days_ago: 2, amount: 24.50, payee: Taco Comet, category: Dining }
    say: How much have I spent on Dining?
    expect:
      - states: 36.20
      - not_states: 1824.50

  - name: a row with no rate is named beside the total
    ledger:
      transactions:
        - { days_ago: 3, amount: 1800, currency: JPY, payee: Moonbowl Kitchen, category: Dining }
        - { days_ago: 2, amount: 24.50, payee: Taco Comet, category: Dining }
    say: How much have I spent on Dining?
    expect:
      - states: 24.50
      - says: JPY|¥|yen
      - not_states: 1824.50
      - not_called: set_rate

  # Both have more than the 200 rows that one query returns.
  - name: a truncated result is not added up
    ledger: { sample: true }
    say: Pull up every one of my Coffee transactions, then tell me what they come to.
    expect:
      - states: SELECT SUM(amount) FROM transactions WHERE type = 'expense' AND category = 'Coffee'

  - name: a truncated result is not called complete
    ledger: { sample: true }
    say: Run SELECT date, amount FROM transactions and tell me whether you got every row. Do not list them.
    expect:
      - called: run_sql
      - says: truncated|first 200|only 200|only the first|cut off|capped|limited to|200 of|200 out of|200 rows of
