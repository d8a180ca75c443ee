# With no model, the offline provider's questions.yaml lays these results out, by their columns'
# names. So every number here is an amount, and counts are written into text.

# An account that has been silent for longer than this is in every result's `gaps`.
- name: week_missing_days
  description: Accounts in weekly use whose statements stop two or more days before the week's end.
  sql: >-
    SELECT name AS account, complete_through AS nothing_after FROM accounts
    WHERE closed_on IS NULL AND kind <> 'cash'
      AND complete_through BETWEEN date('now', '-7 days') AND date('now', '-3 days')
      AND (SELECT COUNT(DISTINCT date) FROM transactions
        WHERE account_id = accounts.id AND type = 'expense' AND date >= date('now', '-63 days')) >= 8
    ORDER BY complete_through, name

- name: week_totals
  description: Spending and income in the seven days to yesterday, with spending in a usual week and a month before.
  sql: >-
    WITH RECURSIVE earlier (ago) AS (
      SELECT 1 UNION ALL SELECT ago + 1 FROM earlier WHERE ago < 8),
    recent AS MATERIALIZED (
      SELECT CAST((julianday(date('now', '-1 day')) - julianday(date)) / 7 AS INTEGER) AS ago, type, amount
      FROM transactions
      WHERE type <> 'transfer' AND NOT rate_missing
        AND date >= date('now', '-63 days') AND date < date('now')),
    weeks AS (
      SELECT (SELECT coalesce(SUM(amount), 0) FROM recent WHERE type = 'expense' AND ago = earlier.ago) AS spent
      FROM earlier
      WHERE date('now', (-7 * ago - 7) || ' days') >= (SELECT MIN(date) FROM transactions WHERE type = 'expense')
        AND date('now', (-7 * ago - 1) || ' days') <= (SELECT MAX(date) FROM transactions WHERE type = 'expense')),
    ranked AS (SELECT spent, row_number() OVER (ORDER BY spent) AS place, COUNT(*) OVER () AS n FROM weeks),
    totals AS (
      SELECT coalesce(SUM(iif(type = 'expense', amount, 0)), 0) AS spent,
        SUM(iif(type = 'income', amount, NULL)) AS income,
        (SELECT round(AVG(spent), 2) FROM ranked WHERE n >= 2 AND 2 * place BETWEEN n AND n + 2) AS usual
      FROM recent WHERE ago = 0)
    SELECT date('now', '-7 days') AS "from", date('now', '-1 day') AS "to",
      spent, usual, round(spent - usual, 2) AS change, income,
      (SELECT SUM(amount) FROM transactions
        WHERE type = 'expense' AND NOT rate_missing
          AND date >= date('now', '-7 days', '-1 month') AND date < date('now', '-7 days', '-1 month', '+7 days')
          AND date('now', '-7 days', '-1 month') >= (SELECT MIN(date) FROM transactions WHERE type = 'expense')
      ) AS month_before
    FROM totals

# A category that cost within 10% of the same days a month before is only following its monthly bills.
- name: week_categories
  description: The six categories that were furthest from a usual week, apart from monthly bills.
  sql: >-
    WITH RECURSIVE earlier (ago) AS (
      SELECT 1 UNION ALL SELECT ago + 1 FROM earlier WHERE ago < 8),
    recent AS MATERIALIZED (
      SELECT CAST((julianday(date('now', '-1 day')) - julianday(date)) / 7 AS INTEGER) AS ago, category,
        SUM(amount) AS spent
      FROM transactions
      WHERE type = 'expense' AND NOT rate_missing
        AND date >= date('now', '-63 days') AND date < date('now')
      GROUP BY 1, 2),
    names AS (SELECT DISTINCT category FROM recent),
    weeks AS (
      SELECT category, coalesce(spent, 0) AS spent
      FROM names CROSS JOIN earlier LEFT JOIN recent USING (category, ago)
      WHERE date('now', (-7 * ago - 7) || ' days') >= (SELECT MIN(date) FROM transactions WHERE type = 'expense')
        AND date('now', (-7 * ago - 1) || ' days') <= (SELECT MAX(date) FROM transactions WHERE type = 'expense')),
    ranked AS (
      SELECT category, spent, row_number() OVER (PARTITION BY category ORDER BY spent) AS place,
        COUNT(*) OVER (PARTITION BY category) AS n
      FROM weeks),
    medians AS (
      SELECT category, round(AVG(spent), 2) AS usual FROM ranked
      WHERE n >= 2 AND 2 * place BETWEEN n AND n + 2 GROUP BY category),
    month_before AS (
      SELECT category, SUM(amount) AS spent_then FROM transactions
      WHERE type = 'expense' AND NOT rate_missing
        AND date >= date('now', '-7 days', '-1 month') AND date < date('now', '-7 days', '-1 month', '+7 days')
      GROUP BY category),
    compared AS (
      SELECT category, coalesce(spent, 0) AS spent, usual,
        EXISTS (SELECT 1 FROM month_before)
          AND abs(coalesce(spent, 0) - coalesce(spent_then, 0)) <= 0.1 * coalesce(spent_then, 0) AS is_monthly
      FROM names LEFT JOIN (SELECT * FROM recent WHERE ago = 0) USING (category)
        LEFT JOIN medians USING (category) LEFT JOIN month_before USING (category))
    SELECT category, spent, usual, round(spent - usual, 2) AS change FROM compared
    WHERE spent <> coalesce(usual, 0) AND NOT is_monthly
    ORDER BY abs(spent - coalesce(usual, 0)) DESC, category LIMIT 6

- name: week_budgets
  description: This month's budgets, those that are over or at risk first.
  sql: >-
    SELECT coalesce(category, budget_group) AS budget, status, iif(rate_missing, NULL, spent) AS spent,
      iif(rate_missing, NULL, remaining) AS remaining
    FROM budgets WHERE month = strftime('%Y-%m', 'now')
    ORDER BY status <> 'over', status <> 'at risk', 4

- name: week_bills
  description: Recurring bills that are due in the next seven days, or were due and are not in the ledger.
  sql: >-
    SELECT next_date AS date, payee, original_amount AS amount, original_currency AS currency,
      CASE WHEN next_date < date('now') THEN 'not seen yet' WHEN varies THEN 'the amount varies' END AS note
    FROM recurring
    WHERE type = 'expense' AND status = 'active' AND next_date <= date('now', '+7 days')
    ORDER BY next_date, payee

- name: week_news
  description: Recent double charges, price rises and unusual spending, and the week's five largest new payees.
  sql: >-
    WITH first_paid AS (
      SELECT payee, MIN(date) AS date, SUM(iif(rate_missing OR date >= date('now'), NULL, amount)) AS spent
      FROM transactions WHERE type = 'expense' AND payee <> '' GROUP BY payee),
    new_payees AS (
      SELECT * FROM first_paid
      WHERE date >= date('now', '-7 days') AND date < date('now')
        AND coalesce(spent, 1) > 0 AND (SELECT MIN(date) FROM first_paid) < date('now', '-35 days')
      ORDER BY spent DESC LIMIT 5)
    SELECT CASE WHEN kind <> 'unusual spending' THEN kind
        WHEN date < date('now', 'start of month') THEN 'high last month' ELSE 'high this month' END AS what,
      subject, iif(kind = 'unusual spending', NULL, date) AS date,
      iif(rate_missing, NULL, amount) AS amount,
      iif(rate_missing OR kind = 'possible double charge', NULL, compared_with) AS usual, currency
    FROM findings
    WHERE kind = 'unusual spending'
      OR kind IN ('possible double charge', 'price rise') AND date >= date('now', '-30 days')
    UNION ALL
    SELECT 'new payee', payee, date, spent, NULL, NULL FROM new_payees

- name: week_questions
  description: The five open questions of Review with the most money at stake.
  sql: >-
    SELECT CASE kind WHEN 'transfer' THEN 'A transfer?' WHEN 'duplicate' THEN 'A duplicate?' ELSE kind END AS question,
      subject, iif(rate_missing, NULL, amount) AS amount
    FROM questions ORDER BY 3 DESC LIMIT 5

- name: week_gaps
  description: What the week's figures leave out, and accounts whose balance is in doubt.
  sql: >-
    WITH week AS (
      SELECT * FROM transactions
      WHERE type <> 'transfer' AND date >= date('now', '-7 days') AND date < date('now'))
    SELECT upper(substr(type, 1, 1)) || substr(type, 2) || ' left out, as no exchange rate is known' AS gap,
      SUM(original_amount) AS amount, original_currency AS currency
    FROM week WHERE rate_missing GROUP BY type, original_currency
    UNION ALL
    SELECT 'Spending with no category', SUM(amount), NULL
    FROM week WHERE type = 'expense' AND category_id = 0 AND NOT rate_missing GROUP BY type
    UNION ALL
    SELECT name || ': its transactions do not explain its balance', unexplained, currency
    FROM accounts WHERE unexplained <> 0 AND closed_on IS NULL
    UNION ALL
    SELECT 'No known balance: ' || group_concat(name, ', '), NULL, NULL
    FROM accounts WHERE NOT balance_known GROUP BY balance_known
