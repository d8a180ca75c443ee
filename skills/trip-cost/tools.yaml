- name: spending_by_tag
  description: Each tag that has spending, with its first and last day, the latest first.
  sql: >-
    SELECT tag, MIN(date) AS first_day, MAX(date) AS last_day, COUNT(*) AS row_count,
      SUM(iif(rate_missing, 0, amount)) AS spent, SUM(rate_missing) AS not_converted
    FROM transactions JOIN tags USING (id) WHERE type = 'expense'
    GROUP BY tag ORDER BY last_day DESC

- name: trip_candidates
  description: Spending on a trip's days, less recurring bills, and Travel rows before and after them.
  parameters:
    first_day: { type: string, description: YYYY-MM-DD }
    last_day: { type: string, description: YYYY-MM-DD }
  sql: >-
    WITH visits AS MATERIALIZED (
      SELECT payee, COUNT(*) AS other_visits FROM transactions
      WHERE type = 'expense' AND date NOT BETWEEN :first_day AND :last_day GROUP BY payee)
    SELECT id, iif(date < :first_day, 'before', iif(date > :last_day, 'after', 'during')) AS timing,
      date, payee, category, original_amount, original_currency, tags,
      iif(date BETWEEN :first_day AND :last_day, coalesce(other_visits, 0), NULL) AS other_visits
    FROM transactions LEFT JOIN visits USING (payee)
    WHERE type = 'expense' AND pays_back IS NULL
      AND date BETWEEN date(:first_day, '-9 months') AND date(:last_day, '+14 days')
      AND (lower(category) IN ('travel', 'vacation', 'holidays', 'flights', 'air travel', 'hotel', 'hotels')
        OR (date BETWEEN :first_day AND :last_day
          AND (payee, original_currency) NOT IN (
            SELECT payee, original_currency FROM recurring
            WHERE type = 'expense' AND cadence <> 'weekly' AND status <> 'dismissed')))
    ORDER BY date, id

- name: trip_total
  description: A tag's spending by category and in all, in the home currency, less refunds and paybacks.
  parameters:
    tag: { type: string }
  sql: >-
    WITH spent AS (
      SELECT category, iif(rate_missing, 0, amount) AS amount, rate_missing, original_amount,
        original_currency
      FROM transactions WHERE type = 'expense' AND id IN (SELECT id FROM tags WHERE tag = :tag))
    SELECT category, SUM(amount) AS spent, SUM(SUM(amount)) OVER () AS total,
      (SELECT -SUM(amount) FROM spent WHERE amount < 0) AS money_back,
      (SELECT group_concat(part, ', ') FROM (
        SELECT SUM(original_amount) || ' ' || original_currency AS part FROM spent
        WHERE rate_missing GROUP BY original_currency)) AS not_converted
    FROM spent GROUP BY category ORDER BY 2 DESC
