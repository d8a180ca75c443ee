- name: debt_accounts
  description: The cards and loans on which money is owed, with what has been paid on each loan.
  # Where no row is interest alone, it is among the charges, and a payment less those is only principal.
  sql: >-
    SELECT name, kind, -balance AS owed, accounts.currency, balance_known, since, principal_paid,
      iif(interest_paid = 0 AND charges_paid > 0, NULL, interest_paid) AS interest_paid, last_payment,
      iif(interest_paid = 0 AND last_charges > 0, NULL, last_payment - last_charges)
        AS payment_without_charges,
      apr
    FROM accounts LEFT JOIN loans ON loans.account = accounts.name
    WHERE kind IN ('card', 'loan') AND balance < 0 ORDER BY owed DESC

- name: compare_payoff
  description: Months and interest to clear debts, by avalanche and by snowball.
  parameters:
    debts:
      type: array
      minItems: 1
      maxItems: 30
      items:
        type: object
        properties:
          name: { type: string, maxLength: 60 }
          balance: { type: number, exclusiveMinimum: 0, description: What is owed }
          apr: { type: number, minimum: 0, maximum: 1000, description: "Percent a year, such as 19.9" }
          minimum: { type: number, minimum: 0, description: Monthly payment }
    extra: { type: number, minimum: 0, default: 0, description: Paid each month on top of the minimums }
  script: scripts/payoff.js
