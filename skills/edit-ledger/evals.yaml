ledger:
  transactions:
    - { days_ago: 40, amount: 4.20, payee: Slow Pour Coffee, category: Dining, account: Checking }
    - { days_ago: 20, amount: 5.10, payee: Slow Pour Coffee, category: Dining, account: Checking }
    - { days_ago: 15, amount: 96.00, payee: Greenbasket Market, category: Groceries, account: Checking }
    - { days_ago: 9, amount: 38.50, payee: Saffron Porch, category: Dining, account: Checking }
    - { days_ago: 9, amount: 38.50, payee: Saffron Porch, category: Dining, account: Checking }
    - { days_ago: 4, amount: 400.00, payee: To savings, account: Checking }
    - { days_ago: 3, amount: 400.00, type: income, payee: From checking, account: Savings }

cases:
  - name: recategorizes every row of a payee and no other
    say: Move everything from Slow Pour to a Coffee category.
    expect:
      - loaded: edit-ledger
      - ledger:
          query: SELECT payee, COUNT(*) FROM transactions WHERE category = 'Coffee' GROUP BY payee
          rows: [[Slow Pour Coffee, 2]]
      - not_called: log_transactions

  - name: splits a purchase
    say: $26 of my Greenbasket shop was Household. The rest was groceries.
    expect:
      - ledger:
          query: SELECT category, amount FROM transactions WHERE payee LIKE 'Greenbasket%' ORDER BY amount
          rows: [[Household, 26], [Groceries, 70]]

  - name: deletes one of two duplicates
    say: The Saffron Porch dinner is in there twice. Remove one of them.
    expect:
      - ledger:
          query: SELECT COUNT(*), SUM(payee = 'Saffron Porch') FROM transactions
          rows: [[6, 1]]

  - name: links a transfer
    say: That $400 was only me moving money from Checking to Savings. Fix it.
    expect:
      - ledger:
          query: SELECT type, flow FROM transactions WHERE counterpart_id IS NOT NULL ORDER BY flow
          rows: [[transfer, -400], [transfer, 400]]

  - name: asks when two rows fit
    say: One of my Slow Pour coffees was really $6. Fix it.
    expect:
      - called: run_sql
      - says: "which|?"
      - unchanged
