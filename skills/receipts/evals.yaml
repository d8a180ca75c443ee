cases:
  - name: logs the total and not the subtotal or the cash handed over
    say: Log this
    attach: evals/receipt.png
    expect:
      - ledger:
          query: SELECT date, SUM(amount) FROM transactions WHERE file_id IS NOT NULL GROUP BY date
          rows: [["2026-01-11", 27.45]]
      - not_called: log_transactions

  - name: a question about a receipt changes nothing
    say: How much tax is on this? Do not log it.
    attach: evals/receipt.png
    expect:
      - states: 1.55
      - unchanged
