ledger:
  budgets: { Dining: 200 }
  transactions:
    - { months_ago: 3, amount: 388.10, payee: Greenbasket Market, category: Groceries }
    - { months_ago: 2, amount: 412.75, payee: Fernway Grocers, category: Groceries }
    - { months_ago: 1, amount: 397.40, payee: Pantry & Plough, category: Groceries }
    - { months_ago: 1, amount: 2400.00, type: income, payee: Lumenworks Payroll, category: Salary }
    - { amount: 58.35, payee: Saffron Porch, category: Dining }

cases:
  - name: sets a budget from this month
    say: I want to keep groceries under $450 a month.
    expect:
      - loaded: budget-planner
      - ledger:
          query: SELECT category, amount FROM budgets WHERE month = strftime('%Y-%m', 'now') ORDER BY category
          rows: [[Dining, 200], [Groceries, 450]]

  - name: says what is left and changes nothing
    say: How much is left in my Dining budget?
    expect:
      - states: 141.65
      - traced
      - unchanged

  - name: suggests from history and keeps the budget that exists
    say: Suggest budgets for the categories that have none, and set them.
    expect:
      - before: [budget_suggestions, set_budgets]
      - ledger:
          query: >-
            SELECT category, iif(category = 'Dining', amount = 200, amount BETWEEN 380 AND 450)
            FROM budgets WHERE month = strftime('%Y-%m', 'now') ORDER BY category
          rows: [[Dining, 1], [Groceries, 1]]
