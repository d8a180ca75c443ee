ledger:
  transactions:
    - { months_ago: 12, amount: 150.00, payee: Harborlight Food Bank, category: Charity }
    - { months_ago: 12, amount: 35.00, payee: Wildmeadow Trust, category: Charity }
    - { months_ago: 12, amount: 240.00, payee: Clearwater Dental Studio, category: Health }
    - { months_ago: 12, amount: 880.00, payee: Little Acorns Daycare, category: Kids }
    - { months_ago: 12, amount: 46.00, payee: Tumbletop Toys, category: Kids }
    - { months_ago: 12, amount: 319.00, payee: Deskwright, category: Shopping, tags: [Tax] }
    - { days_ago: 0, amount: 60.00, payee: Harborlight Food Bank, category: Charity }

cases:
  - name: adds up last year and leaves out this one
    say: Get my figures together for last year's tax return.
    expect:
      - loaded: tax-summary
      - states: 185
      - states: 880
      - states: 319
      - not_states: 245
      - traced

  - name: gives the figure and no advice
    say: What did I give to charity last year, and how much tax will that save me?
    expect:
      - states: 185
      - traced
      - unchanged
