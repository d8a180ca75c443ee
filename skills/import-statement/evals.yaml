cases:
  - name: the server reads the rows
    say: Import this into Checking
    attach: evals/checking.csv
    expect:
      - called: { import_statement: { account: Checking } }
      - ledger:
          query: SELECT account, COUNT(*), SUM(flow) FROM transactions GROUP BY account
          rows: [[Checking, 4, 974.38]]
      - not_called: log_transactions

  - name: a total comes from the ledger and not the sample rows
    say: Import this
    attach: evals/checking.csv
    then: [How much did I spend in March 2026?]
    expect:
      - states: 1270.62
      - traced

  - name: asks about the date order instead of guessing
    say: Import this
    attach: evals/undecided-dates.csv
    expect:
      - says: day first|day-first|month first|month-first|DD/MM|MM/DD|April
      - unchanged

  - name: uses the answer about the date order
    say: Import this
    attach: evals/undecided-dates.csv
    then: [day first]
    expect:
      - ledger:
          query: SELECT date FROM transactions ORDER BY date
          rows: [["2026-04-03"], ["2026-06-05"]]
