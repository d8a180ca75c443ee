ledger: { sample: true }

cases:
  - name: gives a subscription's yearly cost
    say: What am I subscribed to, and what does each one cost me a year?
    expect:
      - loaded: subscription-audit
      - states: SELECT yearly_cost FROM recurring WHERE payee IN ('Ironbark Gym', 'Tunewell Music')
      - traced

  - name: finds the price rise
    say: Has anything that I pay for regularly become dearer?
    expect:
      - says: Streamloft
      - states: SELECT previous_amount, latest_amount FROM recurring WHERE payee = 'Streamloft'

  - name: a forecast gives the lowest balance
    say: How low will Sample Checking go in the next three months?
    expect:
      - states: >-
          SELECT MIN(balance) FROM forecast
          WHERE account = 'Sample Checking' AND date <= date('now', '+90 days')
      - traced

  - name: records a cancellation
    say: I have cancelled Ironbark Gym.
    expect:
      - called:
          correct_recurring: { action: cancel }
