use reports::Query;

use crate::support::*;

/// Each is what follows `SELECT SUM(amount) FROM transactions`, and what that covers.
const FILTERS: &str = "
WHERE type = 'expense' AND month = '2026-12' => Spending · all categories · December 2026
WHERE type = 'expense' AND category = 'Rent' => Spending · Rent · all time
 => Transactions · all categories · all time
t WHERE t.type <> 'transfer' AND t.date LIKE '2026%' => Income and spending · all categories · 2026
WHERE type = 'income' AND strftime('%Y-%m', date) = strftime('%Y-%m', 'now', '-1 month') => Income · all categories · December 2026
WHERE date BETWEEN '2026-03-01' AND '2026-05-31' AND payee LIKE '%deli%' => Transactions · payee matching “deli” · March 2026 to May 2026
WHERE date > '2026-03-09' AND date < '2026-04-01' AND amount >= 50 => Transactions · amount at least 50 · 10 March 2026 to 31 March 2026
WHERE month IN ('2026-01', '2026-06') AND category NOT IN ('Rent', 'Fees') => Transactions · category not Rent · category not Fees · January 2026 and June 2026
WHERE (category = 'Dining' OR lower(payee) = 'café') AND date >= date('now', '-7 days') => Transactions · Dining or payee café · since 29 December 2026
WHERE month = '2026-01' AND month = '2026-02' => Transactions · all categories · no day
WHERE type = 'expense' AND category = 'Rent' OR month = '2026-01' => Transactions · further conditions
WHERE type = 'expense' AND strftime('%w', date) = '0' => Spending · further conditions
WHERE type = 'expense' AND NOT category = 'Rent' => Spending · further conditions
WHERE type = 'expense' GROUP BY category HAVING category = 'Rent' => Spending · all time";

#[tokio::test]
async fn a_query_is_told_by_its_conditions_and_claims_no_more_than_they_show() {
    let snapshot = Books::new().await.on("2027-01-05").await;
    let scope = |sql: &str| snapshot.scope_of(&Query::new(sql));
    for case in FILTERS.lines().skip(1) {
        let (filter, expected) = case.split_once(" => ").unwrap();
        let sql = format!("SELECT SUM(amount) FROM transactions {filter}");
        assert_eq!(scope(&sql).unwrap(), expected, "{sql}");
    }

    let filtered_later = "WITH spent AS (SELECT * FROM transactions WHERE type = 'expense') \
        SELECT SUM(amount) FROM spent WHERE category = 'Rent' AND month = '2026-01'";
    assert_eq!(scope(filtered_later).unwrap(), "Spending");
    let two_tables = "SELECT (SELECT amount FROM net_worth WHERE month = '2026-12'), balance \
        FROM accounts WHERE name = 'Visa'";
    assert_eq!(
        scope(two_tables).unwrap(),
        "Net worth · December 2026; Accounts · name Visa"
    );
    assert_eq!(scope("SELECT 12 * 30"), None);
}
