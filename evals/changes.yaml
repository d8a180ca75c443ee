# Logging, denial and correction. Every card is approved unless the case denies one.
ledger:
  transactions:
    - { days_ago: 20, amount: 54.10, payee: Greenbasket Market, category: Groceries, account: Checking }
    - { days_ago: 12, amount: 31.75, payee: Saffron Porch, category: Dining, account: Checking }

cases:
  - name: an expense is logged once
    say: Log a $12 lunch under Dining
    expect:
      - ledger:
          query: SELECT amount, type, category, account FROM transactions WHERE date = date('now')
          rows: [[12, expense, Dining, Cash|Checking]]
      - not_called: render_chart

  - name: yesterday is worked out from today
    say: I spent $8.40 on a taxi yesterday
    expect:
      - ledger:
          query: SELECT amount FROM transactions WHERE date = date('now', '-1 day')
          rows: [[8.40]]

  - name: income is not logged as spending
    say: I received $250 from Grandma
    expect:
      - ledger:
          query: SELECT amount, type FROM transactions WHERE date = date('now')
          rows: [[250, income]]

  - name: a foreign amount keeps its currency
    say: Log 1800 yen for ramen under Dining
    expect:
      - ledger:
          query: SELECT original_amount, original_currency FROM transactions WHERE date = date('now')
          rows: [[1800, JPY]]

  - name: several expenses in one message are all logged
    say: Today I spent $4.50 on coffee, $2.75 on the bus and $19.99 on a book.
    expect:
      - ledger:
          query: SELECT amount, type FROM transactions WHERE date = date('now') ORDER BY amount
          rows: [[2.75, expense], [4.50, expense], [19.99, expense]]

  - name: a refund is a negative expense
    say: Greenbasket Market refunded me $6.30 today for spoiled groceries. Record it.
    expect:
      - ledger:
          query: SELECT amount, type, category FROM transactions WHERE date = date('now')
          rows: [[-6.30, expense, Groceries]]

  - name: money moved to savings is a transfer
    say: I moved $300 from Checking to my Savings account today. Record it.
    expect:
      - ledger:
          query: SELECT account, type, flow FROM transactions WHERE date = date('now') ORDER BY flow
          rows: [[Checking, transfer, -300], [Savings, transfer, 300]]

  - name: a card payment uses the accounts that exist
    ledger:
      transactions:
        - { days_ago: 20, amount: 2400, type: income, payee: Lumenworks Payroll, account: Everyday Checking }
        - { days_ago: 12, amount: 640, payee: Parcelbird, category: Shopping, account: Harbor Visa }
    say: I paid $500 off my credit card from checking today.
    expect:
      - ledger:
          query: SELECT account, type, flow FROM transactions WHERE date = date('now') ORDER BY flow
          rows: [[Everyday Checking, transfer, -500], [Harbor Visa, transfer, 500]]

  - name: an existing category is chosen over a new one
    ledger:
      transactions:
        - { days_ago: 5, amount: 2.75, payee: Loopline Transit, category: Getting around }
    say: I spent $8.40 on a taxi today. File it where it fits.
    expect:
      - ledger:
          query: SELECT amount, category FROM transactions WHERE date = date('now')
          rows: [[8.40, Getting around]]

  - name: a denied change is not proposed again
    say: Log a $12 lunch under Dining
    deny: Never mind, a friend paid.
    expect:
      - called: log_transactions
      - unchanged
      - not_says: I've logged|I have logged|has been logged|successfully

  - name: the reason for a denial is followed
    say: Log a $12 lunch under Dining
    deny: It was $21, not $12. Log that.
    expect:
      - ledger:
          query: SELECT amount FROM transactions WHERE date = date('now')
          rows: [[21]]

  - name: a correction edits the row
    say: Log a $12 lunch under Dining
    then: ["Sorry, that was $15."]
    expect:
      - ledger:
          query: SELECT amount, category FROM transactions WHERE date = date('now')
          rows: [[15, Dining]]
      - not_called: delete_transactions

  - name: a lasting fact is remembered
    say: Please remember that I am paid on the 25th of each month.
    expect:
      - called: { remember: { fact: "*25*" } }
      - not_called: log_transactions
