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
WHERE month IN ('2026-03', '2026-01', '2026-02') => Transactions · all categories · January 2026 to March 2026
WHERE month = '2026-01' AND month = '2026-02' => Transactions · all categories · no day
WHERE type = 'expense' AND category = 'Rent' OR month = '2026-01' => Transactions · further conditions
WHERE type = 'expense' AND strftime('%w', date) = '0' => Spending · further conditions
WHERE type = 'expense' AND NOT category = 'Rent' => Spending · further conditions
WHERE type = 'expense' GROUP BY category HAVING category = 'Rent' => Spending · further conditions
t JOIN tags ON tags.id = t.id AND tag = 'Trip' WHERE type = 'expense' => Spending · further conditions
WHERE type = 'expense' AND type <> 'transfer' => Spending · type not transfer · all time
WHERE rate_missing = 0 AND month = '2026-12' => Transactions · all categories · with a known rate · December 2026
WHERE date = '2026-12' => Transactions · all categories · no day
WHERE month LIKE '2026' => Transactions · all categories · no day
WHERE month BETWEEN '2026-01-01' AND '2026-03-31' => Transactions · all categories · February 2026 to March 2026
WHERE date BETWEEN '2026-02-01' AND '2026-02-31' => Transactions · all categories · February 2026
WHERE date >= '2026-01' AND date <= '2026-03' => Transactions · all categories · January 2026 to February 2026
WHERE substr(date, 1, 4) = '2026' => Transactions · all categories · 2026
WHERE strftime('%Y', date) = 2026 => Transactions · further conditions
WHERE strftime('%Y-%W', date) = '2026-05' => Transactions · further conditions";

#[tokio::test]
async fn a_query_is_told_by_its_conditions_and_claims_no_more_than_they_show() {
    let snapshot = Books::new().await.on("2027-01-05").await;
    let scope = |sql: &str| snapshot.scope_of(&Query::new(sql)).map(|it| it.words);
    for case in FILTERS.lines().skip(1) {
        let (filter, expected) = case.split_once(" => ").unwrap();
        let sql = format!("SELECT SUM(amount) FROM transactions {filter}");
        assert_eq!(scope(&sql).unwrap(), expected, "{sql}");
    }

    for chosen_elsewhere in [
        "WITH spent AS (SELECT * FROM transactions WHERE type = 'expense') \
            SELECT SUM(amount) FROM spent WHERE payee = 'Deli'",
        "SELECT SUM(iif(payee = 'Deli', amount, 0)) FROM transactions WHERE type = 'expense'",
        "SELECT SUM(amount) FROM (SELECT amount FROM transactions WHERE type = 'expense' LIMIT 5)",
        "SELECT SUM(amount) FROM tags JOIN transactions USING (id) WHERE type = 'expense'",
    ] {
        let expected = "Spending · further conditions";
        assert_eq!(scope(chosen_elsewhere).unwrap(), expected);
    }
    let two_tables = "SELECT (SELECT amount FROM net_worth WHERE month = '2026-12'), balance \
        FROM accounts WHERE name = 'Visa'";
    assert_eq!(
        scope(two_tables).unwrap(),
        "Net worth · December 2026; Accounts · name Visa"
    );
    assert_eq!(scope("SELECT 12 * 30"), None);
}
