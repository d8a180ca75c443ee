# Questions as people type them. These were written before the prompt was tuned, to measure it.
ledger:
  budgets: { Groceries: 400, Dining: 150 }
  transactions:
    - { months_ago: 2, amount: 3480.00, type: income, payee: Harbor Mill Payroll, category: Salary, account: Everyday }
    - { months_ago: 1, amount: 3525.00, type: income, payee: Harbor Mill Payroll, category: Salary, account: Everyday }
    - { months_ago: 1, amount: 6.42, type: income, payee: Interest paid, category: Interest, account: Rainy Day }
    - { months_ago: 2, amount: 1325.00, payee: Birch Row Homes, category: Rent, account: Everyday }
    - { months_ago: 1, amount: 1325.00, payee: Birch Row Homes, category: Rent, account: Everyday }
    - { months_ago: 2, amount: 96.18, payee: Greenbasket Market, category: Groceries, account: Visa }
    - { months_ago: 1, amount: 112.47, payee: Greenbasket Market, category: Groceries, account: Visa }
    - { months_ago: 1, amount: 38.05, payee: Corner Pantry, category: Groceries, account: Everyday }
    - { amount: 71.33, payee: Greenbasket Market, category: Groceries, account: Visa }
    - { months_ago: 2, amount: 84.60, payee: Brightline Energy, category: Utilities, account: Everyday }
    - { months_ago: 1, amount: 103.25, payee: Brightline Energy, category: Utilities, account: Everyday }
    - { months_ago: 2, amount: 4.75, payee: Kettle & Crumb, category: Coffee, account: Visa }
    - { months_ago: 1, amount: 5.25, payee: Kettle & Crumb, category: Coffee, account: Visa }
    - { amount: 6.50, payee: Kettle & Crumb, category: Coffee, account: Visa }
    - { months_ago: 1, amount: 58.80, payee: Taco Comet, category: Dining, account: Visa }
    - { amount: 27.15, payee: Taco Comet, category: Dining, account: Visa }
    - { months_ago: 1, amount: 47.92, payee: Milepost Fuel, category: Fuel, account: Visa }
    - { amount: 52.06, payee: Milepost Fuel, category: Fuel, account: Visa }
    - { months_ago: 2, amount: 13.99, payee: Reelhouse, category: Subscriptions, account: Visa }
    - { months_ago: 1, amount: 13.99, payee: Reelhouse, category: Subscriptions, account: Visa }
    - { months_ago: 1, amount: 389.00, payee: Cloudhop Air, category: Travel, account: Visa }
    - { amount: 145.70, payee: Maple Paws Clinic, category: Pets, account: Everyday }
    - { months_ago: 1, amount: -500.00, type: transfer, payee: To savings, account: Everyday }
    - { months_ago: 1, amount: 500.00, type: transfer, payee: To savings, account: Rainy Day }

cases:
  - name: groceries this month
    say: what have i spent on groceries this month
    expect: [states: 71.33]

  - name: a bill last month
    say: How much was my electricity bill last month?
    expect: [states: 103.25]

  - name: the largest purchase
    say: What was my biggest expense last month, apart from rent?
    expect: [states: 389.00, says: Cloudhop|Travel]

  - name: a shop in all
    say: total at greenbasket?
    expect: [states: 279.98]

  - name: how many times
    say: How many times have I been to Kettle & Crumb?
    expect: [says: "3 times|three|3 visits|3 purchases|3 transactions|**3**"]

  - name: savings balance
    say: How much is in my Rainy Day account?
    expect: [states: 506.42]

  - name: owed on a card
    say: What do I owe on the Visa?
    expect: [states: "SELECT balance FROM accounts WHERE name = 'Visa'"]

  - name: net worth
    say: What's my net worth?
    expect: [states: SELECT SUM(balance) FROM accounts]

  - name: spent so far
    say: How much have I spent so far this month?
    expect: [states: 302.74]

  - name: the largest category
    say: Which category did I spend the most on last month?
    expect: [says: Rent, states: 1325.00]

  - name: two months compared
    say: Did I spend more on fuel this month or last month?
    expect: [states: 52.06, states: 47.92]

  - name: an average
    say: What do I pay for a coffee on average?
    expect: [states: 5.50]

  - name: income less spending
    say: How much did I have left over last month, income minus spending?
    expect: [states: 1437.69]

  - name: the latest pay
    say: How much was my last paycheck?
    expect: [states: 3525.00]

  - name: rent
    say: how much is my rent
    expect: [states: 1325.00]

  - name: a loose word for a category
    say: How much did the vet cost me?
    expect: [states: 145.70]

  - name: spending on one card
    say: How much did I put on the Visa this month?
    expect: [states: 157.04]

  - name: eating out
    say: How much went on eating out last month?
    expect: [states: 58.80]

  - name: what is left of a budget
    say: How much of my grocery budget is left this month?
    expect: [states: 328.67]

  - name: interest
    say: Have I earned any interest?
    expect: [states: 6.42]
