cases:
  - name: the time to a goal comes from the tool
    say: I have $1,250 and can save $300 a month. How long until I have $5,000?
    expect:
      - loaded: what-if
      - called:
          savings_plan: { goal: 5000, saved: 1250, monthly: 300 }
      - says: 13 months
      - traced

  - name: what is left each month comes from the ledger
    ledger:
      transactions:
        - { months_ago: 1, amount: 2800.00, type: income, payee: Lumenworks Payroll, category: Salary }
        - { months_ago: 1, amount: 2360.00, payee: Alder Court Lettings, category: Rent }
        - { amount: 6.20, payee: Slow Pour Coffee, category: Coffee }
    say: At my usual pace, how long would it take me to save up for a $2,200 bike?
    expect:
      - loaded: what-if
      - states: 440.00
      - says: 5 months|five months
      - traced

  - name: repaying is compared with investing
    say: >-
      I owe $10,000 at 9% and pay $300 a month. Should a spare $200 a month go on the loan, or into
      a fund that I expect to return 4%?
    expect:
      - called:
          repay_or_invest: { balance: 10000, apr: 9, payment: 300, extra_monthly: 200, yearly_return: 4 }
      - traced
