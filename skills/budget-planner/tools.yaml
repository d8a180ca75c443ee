- name: budget_status
  description: Each budget in a month, with what is spent and left, and the totals.
  parameters:
    month: { type: string, default: "", description: "YYYY-MM, if not this month" }
  sql: >-
    WITH chosen AS (
      SELECT * FROM budgets WHERE month = iif(:month = '', strftime('%Y-%m', 'now'), :month)),
    known AS (SELECT * FROM chosen WHERE NOT rate_missing)
    SELECT category, budget_group, amount AS budget, rollover, carried, spent, remaining, projected, status,
      missing_currency, (SELECT SUM(amount + carried) FROM known WHERE in_total) AS total_available,
      (SELECT SUM(spent) FROM known WHERE in_total) AS total_spent,
      (SELECT SUM(remaining) FROM known WHERE in_total) AS total_remaining
    FROM known
    UNION ALL
    SELECT category, budget_group, NULL, rollover, NULL, NULL, NULL, NULL, status, missing_currency,
      NULL, NULL, NULL
    FROM chosen WHERE rate_missing

- name: budget_suggestions
  description: What each category usually costs a month, a suggested budget, and its budget now.
  parameters:
    month: { type: string, description: "This month, as YYYY-MM" }
  sql: >-
    SELECT t.category, months, iif(t.rate_missing, NULL, typical) AS typical,
      iif(t.rate_missing, NULL, highest) AS highest, suggested_budget,
      (SELECT amount FROM budgets b WHERE b.category = t.category AND b.month = :month) AS budget_now,
      (SELECT b.budget_group FROM budgets b JOIN categories c ON c.group_name = b.budget_group
        WHERE c.name = t.category AND b.month = :month) AS in_budgeted_group,
      t.missing_currency, (SELECT SUM(suggested_budget) FROM typical_spending) AS total_suggested
    FROM typical_spending t ORDER BY suggested_budget DESC

- name: average_income
  description: Average monthly income over up to six months before a month.
  parameters:
    month: { type: string, description: "This month, as YYYY-MM" }
  sql: >-
    SELECT COUNT(DISTINCT month) AS months,
      round(SUM(iif(rate_missing, NULL, amount)) / COUNT(DISTINCT month), 2) AS average_income,
      SUM(rate_missing) AS rows_not_converted
    FROM transactions
    WHERE type = 'income' AND month < :month AND date >= date(:month || '-01', '-6 months')
