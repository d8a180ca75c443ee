- name: tax_totals
  description: Spending on charity, medical costs, childcare and mortgage interest, by payee, less refunds.
  parameters:
    first_day: { type: string, description: YYYY-MM-DD }
    last_day: { type: string, description: YYYY-MM-DD }
    charity:
      type: array
      items: { type: string }
      description: Categories
      default: [Charity, Donations, Giving, Charitable Giving]
    medical:
      type: array
      items: { type: string }
      description: Categories
      default: [Health, Healthcare, Health & Wellness, Medical, Doctor, Dentist, Pharmacy]
    childcare:
      type: array
      items: { type: string }
      description: Categories
      default: [Childcare, Child Care, Daycare, Babysitter & Daycare]
    carers:
      type: array
      items: { type: string }
      description: Payees who give childcare, whatever their category
      default: []
  sql: >-
    WITH care(word) AS (VALUES ('daycare'), ('day care'), ('childcare'), ('child care'), ('preschool'),
      ('nursery'), ('montessori'), ('after school'), ('early learning'), ('babysit'), ('sitter'), ('nanny'),
      ('kindergarten'), ('kita '), ('creche')),
    spent AS (
      SELECT payee, category, note, rate_missing, iif(rate_missing, 0, amount) AS amount,
        payee || ' ' || bank_text || ' ' || note AS words,
        account_id IN (SELECT id FROM accounts WHERE kind = 'loan') AS is_on_loan,
        category LIKE '%mortgage%' OR account LIKE '%mortgage%' AS names_mortgage
      FROM transactions WHERE type = 'expense' AND date BETWEEN :first_day AND :last_day),
    carers AS MATERIALIZED (
      SELECT payee FROM spent WHERE lower(category) IN ('kids', 'children') AND payee <> ''
        AND EXISTS (SELECT 1 FROM care WHERE words LIKE '%' || word || '%')),
    headed AS (
      SELECT payee, amount, rate_missing, CASE
        WHEN category IN (SELECT value FROM json_each(:charity)) THEN 'charity'
        WHEN category IN (SELECT value FROM json_each(:medical)) THEN 'medical'
        WHEN category IN (SELECT value FROM json_each(:childcare)) THEN 'childcare'
        WHEN payee IN (SELECT value FROM json_each(:carers)) THEN 'childcare'
        WHEN lower(category) IN ('kids', 'children', 'uncategorized') AND payee IN carers
          THEN 'childcare'
        WHEN lower(category) IN ('kids', 'children') THEN
          iif(EXISTS (SELECT 1 FROM care WHERE words LIKE '%' || word || '%'),
            'childcare', 'other spending on children')
        WHEN category LIKE '%mortgage%interest%' THEN 'mortgage interest'
        WHEN is_on_loan AND (names_mortgage OR lower(category) = 'housing') THEN CASE
          WHEN payee = 'Interest and charges' THEN 'mortgage, interest not known'
          WHEN words LIKE '%interes%' OR words LIKE '%zins%' THEN 'mortgage interest' END
        WHEN names_mortgage THEN
          iif(note = 'Interest', 'mortgage interest', 'mortgage, interest not known')
        END AS heading
      FROM spent)
    SELECT heading, payee, SUM(amount) AS spent,
      SUM(SUM(amount)) OVER (PARTITION BY heading) AS heading_total,
      COUNT(*) AS row_count, SUM(rate_missing) AS not_converted
    FROM headed WHERE heading IS NOT NULL GROUP BY heading, payee ORDER BY heading, 3 DESC

- name: tagged_totals
  description: Spending and income under each tag, by category.
  parameters:
    first_day: { type: string, description: YYYY-MM-DD }
    last_day: { type: string, description: YYYY-MM-DD }
  sql: >-
    SELECT tag, type, category, SUM(iif(rate_missing, 0, amount)) AS total,
      SUM(SUM(iif(rate_missing, 0, amount))) OVER (PARTITION BY tag, type) AS tag_total,
      COUNT(*) AS row_count, SUM(rate_missing) AS not_converted
    FROM transactions JOIN tags USING (id) WHERE date BETWEEN :first_day AND :last_day
    GROUP BY tag, type, category ORDER BY tag, type, total DESC
