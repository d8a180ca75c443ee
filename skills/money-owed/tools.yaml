- name: who_owes
  description: For each person, what was paid for them, what they paid back and what they still owe.
  sql: >-
    WITH owed AS (
      SELECT iif(tag LIKE 'owed by %', substr(tag, 9), tag) AS person, tag, date, rate_missing,
        iif(rate_missing, 0, -flow) AS lent, tags LIKE '%owed by %owed by %' AS is_shared
      FROM transactions JOIN tags USING (id)
      WHERE tag LIKE 'owed by %' OR (tag = 'Reimbursable' AND tags NOT LIKE '%owed by %')),
    people AS (
      SELECT MIN(person) AS person, SUM(iif(lent > 0, lent, 0)) AS paid_for_them,
        SUM(iif(lent < 0, -lent, 0)) AS paid_back, SUM(lent) AS still_owed, MIN(date) AS since,
        SUM(is_shared) AS shared_rows, SUM(rate_missing) AS not_converted
      FROM owed GROUP BY tag)
    SELECT *, SUM(iif(still_owed > 0, still_owed, 0)) OVER () AS total_owed
    FROM people ORDER BY still_owed DESC

- name: owed_rows
  description: One person's purchases and payments, the newest first. A payment is negative.
  parameters:
    person: { type: string, description: As who_owes gives it }
  sql: >-
    SELECT id, date, payee, category, iif(rate_missing, NULL, -flow) AS owed, original_amount,
      original_currency, pays_back
    FROM transactions
    WHERE id IN (SELECT id FROM tags WHERE tag IN ('owed by ' || :person, :person))
    ORDER BY date DESC

- name: possible_paybacks
  description: Money in that names someone who owes, and is not yet marked as their payment.
  sql: >-
    WITH people AS MATERIALIZED (
      SELECT MIN(substr(tag, 9)) AS person, date(MIN(date), '-5 days') AS first_day
      FROM transactions JOIN tags USING (id) WHERE tag LIKE 'owed by %'
      GROUP BY tag HAVING SUM(iif(rate_missing, 0, flow)) < 0 OR MAX(rate_missing))
    SELECT person, id, date, payee, note, original_amount, original_currency
    FROM people JOIN transactions ON date >= first_day
    WHERE original_flow_minor > 0 AND counterpart_id IS NULL
      AND tags NOT LIKE '%owed by %'
      AND ' ' || payee || ' ' || bank_text || ' ' || note LIKE '% ' || person || '%'
    ORDER BY date DESC
