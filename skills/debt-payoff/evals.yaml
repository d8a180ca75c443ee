cases:
  - name: the tool does the arithmetic
    say: >-
      I owe $4,000 on a card at 24% APR with a $120 minimum, and $1,500 on a loan at 6% with a $50
      minimum. I can pay $200 a month on top. What is the best way to clear them?
    expect:
      - loaded: debt-payoff
      - called:
          compare_payoff:
            debts: [{ balance: 4000, apr: 24, minimum: 120 }, { balance: 1500, apr: 6, minimum: 50 }]
            extra: 200
      - says: avalanche
      - traced

  - name: asks for a rate instead of assuming one
    ledger:
      transactions:
        - { days_ago: 10, amount: 2350.00, payee: Torque & Tread Garage, account: Credit Card }
    say: Help me make a plan to pay off my credit card.
    expect:
      - states: 2350.00
      - says: APR|interest rate
      - not_called: compare_payoff

  - name: says when a payment never clears the debt
    say: How long will it take to pay off $9,000 at 30% APR, at $150 a month?
    expect:
      - called: compare_payoff
      - states: 225.00
      - traced
