- name: usual_month
  description: Average income, spending, loan principal and what is left, over up to six whole months, and the money at hand.
  sql: >-
    WITH recent AS (
      SELECT month, type, iif(rate_missing, NULL, amount) AS amount, rate_missing FROM transactions
      WHERE type <> 'transfer' AND month IN (SELECT month FROM whole_months)),
    repaid AS (
      SELECT max(TOTAL(iif(rate_missing, NULL, flow)), 0) AS principal FROM transactions
      WHERE account IN (SELECT name FROM accounts WHERE kind = 'loan')
        AND (flow > 0 OR type = 'expense') AND month IN (SELECT month FROM whole_months)),
    counted AS (SELECT COUNT(*) AS months FROM whole_months),
    usual AS (
      SELECT months, SUM(rate_missing) AS rows_not_converted,
        round(SUM(iif(type = 'income', amount, 0)) / months, 2) AS income,
        round(SUM(iif(type = 'expense', amount, 0)) / months, 2) AS spending,
        round(principal / months, 2) AS loan_principal
      FROM counted, repaid LEFT JOIN recent ON 1),
    held AS (
      SELECT name, kind, balance_known AND NOT rate_missing AS is_known,
        iif(rate_missing, NULL, home_balance) AS amount
      FROM accounts WHERE kind IN ('savings', 'checking', 'cash', 'wallet', 'card'))
    SELECT months, income, spending, loan_principal,
      round(income - spending - loan_principal, 2) AS left_over,
      (SELECT SUM(amount) FROM held WHERE kind = 'savings') AS in_savings,
      (SELECT SUM(amount) FROM held WHERE kind <> 'savings') AS at_hand_after_cards,
      rows_not_converted, (SELECT group_concat(name, ', ') FROM held WHERE NOT is_known) AS unknown_balances
    FROM usual

- name: savings_plan
  description: What saving each month comes to by a date, when it reaches a goal, and what the goal needs.
  parameters:
    goal: { type: number, minimum: 0, default: 0 }
    by: { type: string, default: "", description: "The last month to save in, as YYYY-MM" }
    saved: { type: number, minimum: 0, default: 0, description: Put aside for it already }
    monthly: { type: number, default: 0, description: "Added each month, from next month" }
    yearly_return: { type: number, minimum: 0, maximum: 100, default: 0, description: "Percent, such as 4" }
  script: scripts/savings.js

- name: repay_or_invest
  description: Paying extra on a loan against investing that money, by the month in which the loan would end.
  parameters:
    balance: { type: number, exclusiveMinimum: 0, description: What is owed }
    apr: { type: number, minimum: 0, maximum: 1000, description: "Percent a year, such as 6.5" }
    payment: { type: number, exclusiveMinimum: 0, description: The usual monthly payment }
    extra_monthly: { type: number, minimum: 0, default: 0 }
    lump_sum: { type: number, minimum: 0, default: 0, description: At hand now }
    yearly_return: { type: number, minimum: 0, maximum: 100, description: "Percent, on the investment" }
  script: scripts/repay.js
