//! What is known of a query from its text.

use std::time::{Duration, Instant};

use ledger::Currency;
use reports::Denomination::{Account, Home, Row};
use reports::{Query, Unit, analyze, query_tables};

use crate::support::Books;

const MONEY: Unit = Unit::Money(Home);
const MINOR: Unit = Unit::MinorUnits(Home);

/// Of a query with one column.
fn unit(sql: &str, home: Currency) -> Option<Unit> {
    analyze(sql, home).units(&["only"])[0]
}

#[test]
fn an_expression_has_the_same_unit_under_any_alias() {
    for (expression, expected) in [
        ("amount", MONEY),
        ("ROUND(-AVG(ABS(t.flow)), 2) * 12", MONEY),
        ("SUM(amount) / COUNT(*)", MONEY),
        ("SUM(amount_minor) / 100", MONEY),
        ("amount_minor * 0.01", MONEY),
        ("SUM(amount_minor) / (100.0 * 12)", MONEY),
        ("ROUND(amount * 100) / 100", MONEY),
        ("amount * 5 / 100", MONEY),
        ("SUM(amount) * 0.01", MONEY),
        ("amount * 1.0 / 100", Unit::Misscaled),
        ("12 * amount / SUM(amount) OVER ()", Unit::Ratio),
        ("ROUND(SUM(amount) * 100 / 12) / 100", MONEY),
        ("300 * amount / SUM(amount) OVER ()", MONEY),
        ("(SUM(amount) / 500 - 1) * 100", Unit::Percentage),
        ("ROUND(SUM(amount) / 500, 2) * 100", Unit::Percentage),
        ("CASE WHEN amount > 100 THEN 1 ELSE 0 END", Unit::Count),
        ("400 - COALESCE(SUM(amount), 0)", MONEY),
        ("iif(rate_missing, NULL, amount)", MONEY),
        ("LAG(amount, 1, 0) OVER (ORDER BY date)", MONEY),
        ("printf('$%.2f', amount)", MONEY),
        ("original_amount", Unit::Money(Row)),
        ("amount * (SELECT rate FROM rates)", Unit::Money(Row)),
        ("(SELECT SUM(balance) FROM accounts)", Unit::Money(Account)),
        ("amount_minor / 3", MINOR),
        ("amount * 100", MINOR),
        ("amount / 100", Unit::Misscaled),
        ("original_flow_minor / 100", Unit::Misscaled),
        ("COUNT(amount)", Unit::Count),
        ("SUM(amount > 100)", Unit::Count),
        ("SUM(CASE WHEN amount > 100 THEN 1 ELSE 0 END)", Unit::Count),
        ("RANK() OVER (ORDER BY amount)", Unit::Count),
        ("amount / NULLIF(SUM(amount) OVER (), 0)", Unit::Ratio),
        ("1.0 * SUM(amount > 100) / COUNT(*)", Unit::Ratio),
        ("(amount - flow) / flow * 100", Unit::Percentage),
        ("100 * SUM(amount) / 500", Unit::Percentage),
        ("100 * AVG(amount > 5)", Unit::Percentage),
        ("category_id", Unit::None),
        ("julianday(date) - julianday('2026-01-01')", Unit::None),
        ("1234 + 0.5", Unit::Typed),
        ("CASE WHEN amount > 5 THEN 150 ELSE 500 END", Unit::Typed),
    ] {
        for alias in ["", "AS amount", "n", "AS \"Percent\"", "AS cents"] {
            let sql = format!("SELECT {expression} {alias} FROM transaction t");
            assert_eq!(unit(&sql, Currency::USD), Some(expected), "{sql}");
        }
    }
}

#[test]
fn a_unit_follows_its_column_through_the_query() {
    for (sql, expected) in [
        ("SELECT typical FROM typical_spending", MONEY),
        ("SELECT charges FROM recurring", Unit::Count),
        (
            "SELECT t.amount FROM (transactions t JOIN accounts a ON a.id = t.account_id)",
            MONEY,
        ),
        (
            "SELECT * FROM (SELECT amount_minor AS amount FROM transactions)",
            MINOR,
        ),
        (
            "WITH s(x) AS (SELECT spent FROM budgets) SELECT s.* FROM s",
            MONEY,
        ),
        ("SELECT 35 UNION ALL SELECT amount FROM net_worth", MONEY),
        (
            "SELECT f.amount FROM transactions JOIN findings f USING (date)",
            Unit::Money(Row),
        ),
        (
            "SELECT (SELECT [amount] FROM categories) FROM `Transactions`",
            MONEY,
        ),
        (
            "WITH transactions AS (SELECT 7 AS amount) SELECT amount FROM transactions",
            Unit::Typed,
        ),
        ("SELECT value FROM json_each('[1]')", Unit::Typed),
        ("VALUES (1), (2) /* to the end", Unit::Typed),
        (
            "WITH RECURSIVE p(n, total) AS (SELECT 1, SUM(home_balance) FROM accounts \
             UNION ALL SELECT n + 1, total * 1.05 FROM p WHERE n < 9) SELECT total FROM p",
            MONEY,
        ),
    ] {
        assert_eq!(unit(sql, Currency::USD), Some(expected), "{sql}");
    }
    let reads_a_later_table = "WITH a AS (SELECT amount FROM transactions), \
        transactions AS (SELECT 7 AS amount) SELECT amount FROM a";
    assert_eq!(unit(reads_a_later_table, Currency::USD), None);
}

#[test]
fn minor_units_have_the_scale_of_the_home_currency() {
    for (home, expression, expected) in [
        ("JPY", "amount_minor", MONEY),
        ("JPY", "amount_minor / 100", Unit::Misscaled),
        ("KWD", "amount_minor / 1000", MONEY),
        ("KWD", "amount_minor / 100", Unit::Misscaled),
        ("KWD", "amount * 1000", MINOR),
    ] {
        let sql = format!("SELECT {expression} FROM transactions");
        assert_eq!(
            unit(&sql, home.parse().unwrap()),
            Some(expected),
            "{home}: {sql}"
        );
    }
}

#[tokio::test]
async fn a_star_stands_for_the_columns_that_sqlite_returns() {
    let books = Books::new().await;
    let joins = [
        "budgets JOIN typical_spending USING (category)",
        "net_worth NATURAL JOIN budgets",
        "(accounts a, rates), json_each('[1]')",
    ];
    for from in query_tables().map(|table| table.name).chain(joins) {
        let sql = format!("SELECT *, 1 FROM {from}");
        let columns = books.query(Query::new(&sql)).await.unwrap().columns;
        // The last has no name to be found by, so it has a unit only if the counts agree.
        let units = analyze(&sql, Currency::USD).units(&columns);
        assert_eq!(units.last(), Some(&Some(Unit::Typed)), "{sql}");
    }
}

#[test]
fn partitions_and_collated_comparisons_are_noted() {
    let sql = "SELECT SUM(amount) OVER (PARTITION BY type) FROM transactions \
        WHERE category = 'Food' COLLATE NOCASE";
    let analysis = analyze(sql, Currency::USD);
    assert!(analysis.columns.contains("type"));
    assert_eq!(analysis.comparisons[0].text, "Food");
}

#[test]
fn only_what_can_come_out_counts_as_typed() {
    let sql = "SELECT ROUND(COALESCE(SUM(amount), 250) / 12, 2), 'Kid''s' FROM transactions \
        WHERE amount = 12.50 AND payee IN ('Deli') AND date > date('now', 'start of month')";
    let analysis = analyze(sql, Currency::USD);
    assert_eq!(analysis.typed, ["250", "Kid's"]);
    assert_eq!(analysis.texts, ["Kid's", "Deli"]);
}

#[tokio::test]
async fn a_deep_or_huge_query_gets_no_units_and_costs_little() {
    let nest = |before: &str, inner: &str, after: &str, depth: usize| {
        format!("{}{inner}{}", before.repeat(depth), after.repeat(depth))
    };
    let select = |expression: String| format!("SELECT {expression} FROM transactions");
    let doubling: String = (0..40)
        .map(|n| format!(", t{} AS (SELECT * FROM t{n} a, t{n} b)", n + 1))
        .collect();
    let too_much = [
        select(nest("(", "amount", ")", 30_000)),
        select(nest("abs(", "amount", ")", 10_000)),
        select(nest("- ", "amount", "", 30_000)),
        select(nest("", "amount", "+1", 30_000)),
        select(nest("", "amount", "*2", 30_000)),
        select(nest("CASE WHEN 1 THEN ", "amount", " END", 3000)),
        select(nest("(SELECT ", "amount", ")", 149)),
        select("[".repeat(60_000)),
        select("1".repeat(60_000) + "x"),
        select("amount,".repeat(200_000) + "1"),
        nest("SELECT * FROM (", "SELECT 1", ")", 4000),
        format!("WITH t0 AS (SELECT 1){doubling} SELECT 1 FROM t40"),
    ];
    let start = Instant::now();
    for sql in &too_much {
        assert_eq!(unit(sql, Currency::USD), None, "{sql:.60}");
    }
    assert!(start.elapsed() < Duration::from_secs(10));

    // The deepest that is followed fits in a thread's usual stack.
    for sql in [
        select(nest("abs(", "amount", ")", 145)),
        nest(
            "SELECT * FROM (",
            "SELECT amount FROM transactions",
            ")",
            145,
        ),
    ] {
        assert_eq!(unit(&sql, Currency::USD), Some(MONEY), "{sql:.60}");
    }
    let books = Books::new().await;
    for sql in &too_much[..6] {
        books.refusal(sql).await;
    }
}
