- name: month_totals
  description: Income, spending and net for a month and the one before.
  parameters:
    month: { type: string, default: "", description: "YYYY-MM, if not the current one" }
    through_day: { type: integer, minimum: 0, maximum: 31, default: 0, description: Last day counted in the month before }
  sql: >-
    WITH named AS (SELECT iif(:month = '', strftime('%Y-%m', 'now', '-5 days'), :month) AS reviewed),
    period AS (
      SELECT reviewed, coalesce(nullif(:through_day, 0),
        iif(reviewed = strftime('%Y-%m', 'now'), CAST(strftime('%d', 'now') AS INTEGER), 31)) AS last_day
      FROM named),
    chosen AS (
      SELECT month, type, iif(rate_missing, NULL, amount) AS amount, rate_missing, original_amount,
        original_currency
      FROM period, transactions
      WHERE type <> 'transfer' AND date BETWEEN date(reviewed || '-01', '-1 month') AND reviewed || '-31'
        AND (month = reviewed OR CAST(substr(date, 9) AS INTEGER) <= last_day)),
    totals AS (
      SELECT month, coalesce(SUM(iif(type = 'income', amount, 0)), 0) AS income,
        coalesce(SUM(iif(type = 'expense', amount, 0)), 0) AS spending
      FROM chosen GROUP BY month)
    SELECT month, income, spending, income - spending AS net,
      spending - lag(spending) OVER (ORDER BY month) AS spending_change,
      (SELECT group_concat(part, ', ') FROM (
        SELECT SUM(original_amount) || ' ' || original_currency || ' ' || type AS part FROM chosen
        WHERE rate_missing AND month = totals.month GROUP BY type, original_currency)) AS not_converted
    FROM totals ORDER BY month DESC

- name: month_categories
  description: Spending by category in a month and the one before, with any budget, the largest change first.
  parameters:
    month: { type: string, default: "", description: "YYYY-MM, if not the current one" }
    through_day: { type: integer, minimum: 0, maximum: 31, default: 0, description: Last day counted in the month before }
  sql: >-
    WITH named AS (SELECT iif(:month = '', strftime('%Y-%m', 'now', '-5 days'), :month) AS reviewed),
    period AS (
      SELECT reviewed, coalesce(nullif(:through_day, 0),
        iif(reviewed = strftime('%Y-%m', 'now'), CAST(strftime('%d', 'now') AS INTEGER), 31)) AS last_day
      FROM named),
    spent AS (
      SELECT category, coalesce(SUM(iif(month = reviewed AND NOT rate_missing, amount, 0)), 0) AS spent,
        coalesce(SUM(iif(month < reviewed AND NOT rate_missing, amount, 0)), 0) AS spent_before,
        SUM(rate_missing) AS rows_not_converted
      FROM period, transactions
      WHERE type = 'expense' AND date BETWEEN date(reviewed || '-01', '-1 month') AND reviewed || '-31'
        AND (month = reviewed OR CAST(substr(date, 9) AS INTEGER) <= last_day)
      GROUP BY category),
    planned AS MATERIALIZED (
      SELECT category, status, iif(rate_missing, NULL, remaining) AS remaining
      FROM budgets WHERE month = (SELECT reviewed FROM period))
    SELECT s.category, s.spent, spent_before, s.spent - spent_before AS change,
      remaining AS budget_remaining, status AS budget_status, rows_not_converted,
      (SELECT group_name FROM categories WHERE name = s.category) AS group_name
    FROM spent s LEFT JOIN planned USING (category) ORDER BY abs(change) DESC

- name: worth_a_look
  description: Price rises, possible double charges, unusual spending and budgets over or at risk, as of today.
  sql: >-
    SELECT kind, subject, date, iif(rate_missing, NULL, amount) AS amount,
      iif(rate_missing, NULL, compared_with) AS compared_with, currency, missing_currency
    FROM findings

- name: net_worth_by_month
  description: Net worth at the end of each of the last twelve months, and now.
  sql: >-
    WITH latest AS (
      SELECT month, iif(rate_missing, NULL, amount) AS net_worth, missing_currency
      FROM net_worth ORDER BY month DESC LIMIT 12)
    SELECT *, net_worth - first_value(net_worth) OVER (ORDER BY month) AS change_since_first
    FROM latest ORDER BY month
