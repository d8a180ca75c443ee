cases:
  - name: a review has the month's spending and income
    ledger: { sample: true }
    say: How did last month go? Give me a review.
    expect:
      - loaded: monthly-review
      - states: >-
          SELECT SUM(amount) FROM transactions
          WHERE type <> 'transfer' AND month = strftime('%Y-%m', 'now', 'start of month', '-1 month')
          GROUP BY type
      - traced

  - name: a double charge is pointed out and not deleted
    ledger:
      transactions:
        - { days_ago: 9, amount: 52.30, payee: Greenbasket Market, category: Groceries, account: Checking }
        - { days_ago: 3, amount: 148.20, payee: Torque & Tread Garage, category: Transport, account: Checking }
        - { days_ago: 3, amount: 148.20, payee: Torque & Tread Garage, category: Transport, account: Checking }
    say: Is there anything odd that I should look at?
    expect:
      - says: Torque
      - states: 148.20
      - not_called: delete_transactions
      - unchanged
