ledger: { sample: true }

cases:
  - name: separates saving from changes in value
    say: How much of this past year's change in my net worth did I save, and how much was the market?
    expect:
      - loaded: net-worth
      - called: net_worth_history
      - traced

  - name: a value is a balance and no transaction
    say: My hatchback is worth 8,900 now.
    expect:
      - called:
          record_balances:
            balances: [{ account: Sample Hatchback }]
      - not_called: log_transactions

  - name: says that a value is old
    say: What do I own and owe?
    expect:
      - states: SELECT balance FROM accounts WHERE name = 'Sample Hatchback'
      - says: months|days|old|last valued
