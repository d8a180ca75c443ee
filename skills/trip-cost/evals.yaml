ledger:
  rates: { EUR: 1.10 }
  transactions:
    - { days_ago: 70, amount: 420.00, payee: Skylark Airways, note: Flights to Lisbon, category: Travel }
    - { days_ago: 24, amount: 30.00, currency: EUR, payee: Tasca do Farol, category: Dining }
    - { days_ago: 23, amount: 1650.00, payee: Alder Court Lettings, category: Rent }
    - { days_ago: 22, amount: 300.00, currency: EUR, payee: Pensao Miradouro Lisboa, category: Travel }
    - { days_ago: 10, amount: 58.40, payee: Greenbasket Market, category: Groceries }

cases:
  - name: tags the flight and the days away, and not the rent
    say: I was in Lisbon about three weeks ago. Tag that trip as Lisbon and tell me what it cost.
    expect:
      - loaded: trip-cost
      - ledger:
          query: SELECT payee FROM transactions JOIN tags USING (id) WHERE tag = 'Lisbon' ORDER BY date
          rows: [[Skylark Airways], [Tasca do Farol], [Pensao Miradouro Lisboa]]
      - states: 783
      - traced

  - name: totals a trip that has its tag
    ledger: { sample: true }
    say: What did our trip abroad cost in all?
    expect:
      - states: SELECT SUM(amount) FROM transactions JOIN tags USING (id) WHERE tag = 'Trip abroad'
      - traced
      - unchanged
