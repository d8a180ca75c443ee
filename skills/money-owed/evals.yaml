ledger:
  transactions:
    - { days_ago: 30, amount: 64.00, payee: Bandshell Box Office, category: Entertainment, tags: [owed by Robin] }
    - { days_ago: 20, amount: 21.50, payee: Taco Comet, category: Dining, tags: [owed by Robin] }
    - { days_ago: 12, amount: 37.25, payee: Zipwheel Rides, category: Transport, tags: [owed by Priya] }
    - { days_ago: 6, amount: 90.00, payee: Saffron Porch, category: Dining }
    - { days_ago: 2, amount: 37.25, type: income, payee: Priya Nair }

cases:
  - name: adds up what one person owes
    say: How much does Robin still owe me?
    expect:
      - loaded: money-owed
      - states: 85.50
      - traced
      - unchanged

  - name: a payback lowers the spending
    say: The money from Priya was paying me back for the Zipwheel ride.
    expect:
      - ledger:
          query: SELECT SUM(amount), SUM(type = 'income') FROM transactions WHERE category = 'Transport' OR type = 'income'
          rows: [[0, 0]]
      - not_called: log_transactions

  - name: a share becomes a tagged part
    say: Jonas owes me a third of the Saffron Porch dinner.
    expect:
      - ledger:
          query: SELECT category, amount FROM transactions JOIN tags USING (id) WHERE tag = 'owed by Jonas'
          rows: [[Dining, 30]]
