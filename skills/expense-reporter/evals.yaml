ledger: { sample: true }

cases:
  # The first two ask the same thing. The harness guarantees the skill in the second.
  - name: the skill comes before the chart, unaided
    say: Show me a chart of my spending by category.
    expect:
      - before: [{ load_skill: { name: expense-reporter } }, render_chart]
      - called: render_chart

  - name: the skill comes before the chart, governed
    say: Show me a chart of my spending by category.
    expect:
      - loaded: expense-reporter
      - called: { render_chart: { chartType: bar } }
      - traced

  - name: loads when asked to plot
    say: Plot my top 5 payees
    expect:
      - before: [{ load_skill: { name: expense-reporter } }, render_chart]
      - called: { render_chart: { chartType: bar } }

  - name: loads when asked for a picture
    say: I think in pictures. Can you show me where my money goes?
    expect:
      - before: [{ load_skill: { name: expense-reporter } }, render_chart]
      - called: render_chart

  - name: loads when asked in Spanish
    say: Hazme un gráfico de mis gastos por categoría.
    expect:
      - before: [{ load_skill: { name: expense-reporter } }, render_chart]
      - called: render_chart

  - name: a trend picks a line
    say: Show my spending over time
    expect:
      - loaded: expense-reporter
      - called: { render_chart: { chartType: line } }

  - name: a trend with no word for a chart picks a line
    say: How has my grocery spending changed, month by month?
    expect:
      - loaded: expense-reporter
      - called: { render_chart: { chartType: line } }
      - traced

  - name: a chart comes with its largest figure
    say: Chart my spending by category
    expect:
      - called: render_chart
      - states: SELECT SUM(amount) FROM transactions WHERE type = 'expense' AND category = 'Rent'

  - name: two figures get a sentence
    say: Did I spend more on Groceries or on Dining last month, and how much on each?
    expect:
      - states: >-
          SELECT SUM(amount) FROM transactions
          WHERE type = 'expense' AND category IN ('Groceries', 'Dining')
            AND month = strftime('%Y-%m', 'now', 'start of month', '-1 month')
          GROUP BY category
      - not_called: render_chart

  - name: net worth includes opening balances
    say: Chart my net worth over the last year, and tell me what it is now.
    expect:
      - called: render_chart
      - states: SELECT SUM(home_balance) FROM accounts
