- name: recurring_payments
  description: Every subscription and recurring bill, active or not, with the totals.
  sql: >-
    WITH paid AS (
      SELECT payee, category, cadence, status, varies, original_amount, original_currency,
        iif(rate_missing, NULL, previous_amount) AS previous_amount, price_changed_on, last_date,
        next_date, iif(rate_missing, NULL, yearly_cost) AS yearly_cost,
        iif(rate_missing OR varies OR latest_amount <= previous_amount, NULL,
          round(yearly_cost * (1 - previous_amount / latest_amount), 2)) AS rise_a_year,
        ends_on, item_id
      FROM recurring WHERE type = 'expense')
    SELECT *, (SELECT SUM(yearly_cost) FROM paid) AS total_a_year,
      (SELECT round(SUM(yearly_cost) / 12, 2) FROM paid) AS total_a_month,
      round(SUM(yearly_cost) OVER (PARTITION BY category) / 12, 2) AS category_a_month
    FROM paid ORDER BY status, yearly_cost DESC

- name: balance_forecast
  description: Each account's forecast balance tonight, at its lowest and at the end, in its own currency.
  parameters:
    days: { type: integer, minimum: 1, maximum: 366, default: 90, description: How far ahead }
  sql: >-
    WITH days AS (
      SELECT account, currency, date, missing_currency,
        iif(missing_currency IS NULL OR missing_currency = currency, balance, NULL) AS balance
      FROM forecast WHERE date <= date('now', '+' || :days || ' days'))
    SELECT account, currency,
      (SELECT balance FROM days WHERE account = d.account ORDER BY date LIMIT 1) AS tonight,
      MIN(balance) AS lowest, date AS lowest_on,
      (SELECT balance FROM days WHERE account = d.account ORDER BY date DESC LIMIT 1) AS final_balance,
      missing_currency
    FROM days d GROUP BY account
