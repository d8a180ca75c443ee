ledger:
  transactions:
    - { days_ago: 30, amount: 48.20, payee: Greenbasket Market, category: Groceries }
    - { days_ago: 28, amount: 2.75, payee: Loopline Transit, category: Transport }
    - { days_ago: 21, amount: 19.00, payee: Fernway Supermarket 0412, category: Gifts }
    - { days_ago: 14, amount: 61.05, payee: Fernway Supermarket 0412 }
    - { days_ago: 7, amount: 37.90, payee: Fernway Supermarket 0412 }
    - { days_ago: 5, amount: 14.60, payee: Harbor City Taxi }
    - { days_ago: 2, amount: 80.00, payee: REF 88213-004 }

cases:
  - name: files the backlog and leaves what it cannot place
    say: Sort out my uncategorized transactions.
    expect:
      - loaded: categorize
      - ledger:
          query: SELECT category FROM transactions ORDER BY date
          rows: [[Groceries], [Transport], [Gifts], [Groceries], [Groceries], [Transport], [Uncategorized]]

  - name: saves a rule without the branch number
    say: Categorize what has no category yet, and make future imports from those shops file themselves.
    expect:
      - ledger:
          query: SELECT category FROM rules WHERE pattern LIKE '%fernway%' AND pattern NOT LIKE '%0412%'
          rows: [[Groceries]]
