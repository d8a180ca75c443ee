cases:
  - name: gives the week's spending against a usual week
    ledger:
      transactions:
        - { days_ago: 2, amount: 131.40, payee: Greenbasket Market, category: Groceries }
        - { days_ago: 5, amount: 27.15, payee: Noodle Lantern, category: Dining }
        - { days_ago: 10, amount: 61.20, payee: Greenbasket Market, category: Groceries }
        - { days_ago: 17, amount: 74.85, payee: Greenbasket Market, category: Groceries }
        - { days_ago: 28, amount: 90.10, payee: Greenbasket Market, category: Groceries }
    say: What changed this week?
    expect:
      - loaded: weekly-digest
      - states: 158.55
      - states: 74.85
      - traced

  - name: points out a double charge and changes nothing
    ledger:
      transactions:
        - { days_ago: 3, amount: 148.20, payee: Torque & Tread Garage, category: Transport, account: Checking }
        - { days_ago: 3, amount: 148.20, payee: Torque & Tread Garage, category: Transport, account: Checking }
    say: /weekly-digest
    expect:
      - says: Torque
      - states: 148.20
      - unchanged

  - name: says what has no exchange rate
    ledger:
      transactions:
        - { days_ago: 1, amount: 42.10, payee: Saffron Porch, category: Dining }
        - { days_ago: 2, amount: 1800, currency: JPY, payee: Ramen Kaze, category: Dining }
    say: /weekly-digest
    expect:
      - states: 42.10
      - states: 1800
      - traced
