- name: net_worth_history
  description: Net worth, assets and debts by month, with what was saved and what changed in value.
  parameters:
    months: { type: integer, minimum: 1, maximum: 120, default: 12 }
  sql: >-
    WITH latest AS (
      SELECT month, missing_currency, iif(rate_missing, NULL, amount) AS net_worth,
        iif(rate_missing, NULL, assets) AS assets, iif(rate_missing, NULL, debts) AS debts,
        iif(rate_missing, NULL, saved) AS saved,
        iif(rate_missing, NULL, value_change) AS value_change,
        iif(rate_missing, NULL, other_change) AS other_change
      FROM net_worth ORDER BY month DESC LIMIT :months)
    SELECT *, SUM(saved) OVER (ORDER BY month) AS saved_so_far,
      SUM(value_change) OVER (ORDER BY month) AS value_change_so_far,
      SUM(other_change) OVER (ORDER BY month) AS other_change_so_far
    FROM latest ORDER BY month DESC

- name: owned_and_owed
  description: Each open account's balance in its own currency, and the age of each value.
  sql: >-
    SELECT name, kind, currency,
      iif(missing_currency IS NULL OR missing_currency = currency, balance, NULL) AS balance,
      balance_known, balance_date,
      iif(kind IN ('investment', 'asset', 'loan'), julianday('now') - julianday(balance_date), NULL) AS days_old
    FROM accounts WHERE closed_on IS NULL OR balance <> 0 ORDER BY kind, name
