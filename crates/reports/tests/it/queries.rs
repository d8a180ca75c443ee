use std::time::Duration;

use ledger::{Currency, NewPart, NewTransaction, start_new_epoch};
use reports::{Error, Query, QueryError, Reports, check_query};
use serde_json::json;

use crate::support::{Books, day, money, spent};

const RUNAWAY: &str =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n";

#[tokio::test]
async fn the_singular_names_work_and_the_join_loses_no_spending() {
    let books = Books::new().await;
    for new in [
        spent("12.50", "Dining"),
        spent("-2", "Dining"),
        spent("5", ""),
    ] {
        books.log(new).await;
    }
    let sql = "SELECT c.name AS category, SUM(t.amount_minor) / 100.0 AS total\n\
        FROM transaction t\n\
        JOIN category c ON c.id = t.category_id WHERE t.type = 'expense' \
        GROUP BY c.name ORDER BY total DESC;";
    assert_eq!(
        books.rows(sql).await,
        json!([["Dining", 10.5], ["Uncategorized", 5]])
    );
    assert_eq!(
        books
            .rows("SELECT 'a transaction', kind, balance FROM account")
            .await,
        json!([["a transaction", "cash", -15.5]])
    );
}

#[tokio::test]
async fn sqlites_silent_traps_are_closed() {
    let books = Books::new().await;
    for amount in ["0.10", "0.20", "-0.30", "1000000.10"] {
        books
            .log(NewTransaction {
                payee: "Café Ünal".into(),
                ..spent(amount, "Dining")
            })
            .await;
    }
    books.log(spent("1", "Épicerie")).await;
    for (sql, expected) in [
        (
            "SELECT SUM(amount_minor) / 100 FROM transactions",
            json!(1_000_001.1),
        ),
        (
            "SELECT SUM(amount) = 0 FROM transactions WHERE amount < 1",
            json!(1),
        ),
        ("SELECT SUM(amount) - 1000001 FROM transactions", json!(0.1)),
        (
            "SELECT SUM(amount) OVER (ORDER BY id) FROM transactions LIMIT 1 OFFSET 1",
            json!(0.3),
        ),
        (
            "SELECT SUM(amount) FILTER (WHERE amount < 1) OVER () FROM transactions",
            json!(0),
        ),
        (
            "SELECT COUNT(*) FROM transactions WHERE payee LIKE '%CAFÉ ü_al'",
            json!(4),
        ),
        (
            "SELECT COUNT(*) FROM transactions WHERE payee = 'CAFÉ ÜNAL' AND category = 'dining'",
            json!(4),
        ),
        (
            "SELECT COUNT(*) FROM transactions WHERE category IN ('épicerie') AND type = 'Expense'",
            json!(1),
        ),
        ("SELECT lower('É') || upper('ü')", json!("éÜ")),
        (
            "SELECT ('5%' LIKE '5!%' ESCAPE '!') || ('55' LIKE '5!%' ESCAPE '!') || \
             ('aab' LIKE '%ab')",
            json!("101"),
        ),
        ("SELECT SUM(value) FROM json_each('[1, 2]')", json!(3)),
        (
            "SELECT COUNT(*) FROM transactions WHERE payee LIKE '%cafe unal%'",
            json!(4),
        ),
        ("SELECT 'Joe’s' LIKE 'joe''s'", json!(1)),
        (
            "SELECT ROUND(8.35 / 2, 2) || ' ' || ROUND(-1.005, 2)",
            json!("4.18 -1.01"),
        ),
        ("SELECT ROUND(1250, -2) + ROUND(0.5)", json!(1301)),
        ("SELECT ROUND(NULL, 2)", json!(null)),
        (
            "SELECT CAST(1.15 * 100 AS INTEGER) + floor(1.15 * 100)",
            json!(230),
        ),
        ("SELECT ceil(1.1 * 100) + sqrt(pow(3, 2))", json!(113)),
        ("SELECT CAST(0.1 + 0.2 AS TEXT)", json!("0.3")),
        (
            "SELECT CAST(date AS DATE) FROM transactions",
            json!("2026-03-10"),
        ),
        (
            "SELECT TOTAL(amount) = 0 AND AVG(amount) = 0 FROM transactions WHERE amount < 1",
            json!(1),
        ),
        (
            "SELECT AVG(DISTINCT value) FROM json_each('[1, 1, 2]')",
            json!(1.5),
        ),
        (
            "WITH total(n) AS (SELECT 2) SELECT SUM(n) FROM total",
            json!(2),
        ),
    ] {
        assert_eq!(books.rows(sql).await[0][0], expected, "{sql}");
    }
    let error = books
        .refusal("SELECT 1 FROM transactions WHERE category = \"Dining\"")
        .await
        .to_string();
    assert!(
        error.contains("no such column") && error.contains("amount_minor"),
        "{error}"
    );
    let result = books
        .query(Query::new("SELECT SUM(:n)").bind("n", 2))
        .await
        .unwrap();
    assert_eq!(
        (result.columns, json!(result.rows)),
        (vec!["SUM(:n)".into()], json!([[2]]))
    );
}

#[tokio::test]
async fn each_currency_keeps_its_own_decimals() {
    for (code, amount, major, minor) in [
        ("JPY", "1,500", json!(1500), 1500_i64),
        ("KWD", "1.234", json!(1.234), 1234),
        ("IDR", "25,000,000", json!(25_000_000), 2_500_000_000),
    ] {
        let books = Books::new().await;
        books.log(spent(&format!("{amount} {code}"), "")).await;
        assert_eq!(
            books
                .rows("SELECT amount, amount_minor FROM transactions")
                .await,
            json!([[major, minor]])
        );
    }
}

#[tokio::test]
async fn a_missing_rate_fails_only_the_queries_that_need_it() {
    let books = Books::new().await;
    books.log(spent("10", "Dining")).await;
    books.rows("SELECT 1").await;
    let yen = books
        .log(NewTransaction {
            date: Some(day("2026-04-01")),
            ..spent("1000 JPY", "Travel")
        })
        .await;
    for sql in [
        "SELECT SUM(amount) FROM transactions",
        "SELECT category, SUM(amount_minor) FROM transaction WHERE type = 'expense' GROUP BY 1",
        "SELECT COUNT(*) FROM transactions WHERE flow < -5",
        "SELECT SUM(home_balance) FROM accounts",
    ] {
        assert_eq!(
            books.refusal(sql).await,
            QueryError::RateMissing {
                currency: "JPY".into()
            }
        );
    }
    for filter in [
        "rate_missing = 0",
        "NOT rate_missing",
        "month = '2026-03'",
        "category = 'Dining'",
        "original_currency <> 'JPY'",
    ] {
        let sql = format!(
            "SELECT SUM(amount) FROM transactions WHERE type = 'expense' AND amount > 1 \
             AND {filter}"
        );
        assert_eq!(books.rows(&sql).await, json!([[10]]), "{filter}");
    }
    let beside = "SELECT SUM(iif(rate_missing, 0, amount)), SUM(rate_missing * \
        original_amount) FROM transactions GROUP BY type";
    assert_eq!(books.rows(beside).await, json!([[10, 1000]]));
    assert_eq!(
        books
            .reports
            .overview(&books.user)
            .await
            .unwrap()
            .unconverted,
        [Currency::JPY]
    );

    let date = day("2026-05-01");
    let rate = "150".parse().unwrap();
    books
        .change(async |draft| {
            draft
                .set_rate(date, Currency::USD, Currency::JPY, rate)
                .await
        })
        .await;
    let parts =
        [("334 JPY", "A"), ("334 JPY", "B"), ("332 JPY", "C")].map(|(amount, category)| NewPart {
            amount: Some(money(amount)),
            category: category.into(),
            ..NewPart::default()
        });
    books
        .change(async |draft| draft.split(yen, &parts).await)
        .await;
    assert_eq!(
        books.rows("SELECT SUM(amount) FROM transactions").await,
        json!([[16.67]])
    );
}

#[tokio::test]
async fn only_one_select_on_the_query_tables_runs() {
    let books = Books::new().await;
    books.log(spent("1", "")).await;
    for sql in [
        "",
        "SELECT * FROM users",
        "SELECT * FROM sqlite_master",
        "SELECT amount FROM entries",
        "SELECT * FROM pragma_database_list",
        "ATTACH ':memory:' AS other",
        "PRAGMA query_only = OFF",
        "DELETE FROM transactions",
        "WITH x AS (SELECT 1) DELETE FROM entries",
        "SELECT 1; SELECT 2",
        "SELECT zeroblob(1000000000)",
        "WITH RECURSIVE s(t) AS (SELECT 'x' UNION ALL SELECT t || t FROM s) SELECT \
         max(length(t)) FROM s",
        "SELECT :unbound",
    ] {
        books.refusal(sql).await;
    }
    assert_eq!(
        books
            .rows("/* ; */ SELECT COUNT(*), ';' FROM transactions; -- done")
            .await,
        json!([[1, ";"]])
    );
    assert_eq!(
        check_query("SELECT 1 FROM transactions WHERE payee = :payee").unwrap(),
        ["payee"]
    );
    assert!(check_query("SELECT nothing_here FROM transactions").is_err());
}

#[tokio::test]
async fn a_cut_result_says_so_and_gives_the_true_count() {
    let books = Books::new().await;
    let query = Query::new(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 600) SELECT \
         'abcde' FROM n",
    );
    for (query, kept) in [
        (query.clone().max_rows(200), 200),
        (query.clone().max_bytes(100), 10),
        (query.max_rows(600), 600),
    ] {
        let result = books.query(query).await.unwrap();
        assert_eq!(
            (result.rows.len(), result.row_count, result.truncated),
            (kept, 600, kept < 600)
        );
    }
}

#[tokio::test]
async fn a_runaway_query_times_out_blocks_nobody_else_and_stops_when_dropped() {
    let books = Books::new().await;
    let max_time = Duration::from_millis(30);
    let timed_out = books
        .query(Query {
            max_time,
            ..Query::new(RUNAWAY)
        })
        .await;
    assert!(matches!(
        timed_out,
        Err(Error::Query(QueryError::TimedOut(_)))
    ));

    let guest = books.ledger().store().add_user("guest").await.unwrap();
    let endless = Query {
        max_time: Duration::from_secs(3600),
        ..Query::new(RUNAWAY)
    };
    let other = async {
        tokio::time::sleep(max_time).await;
        books
            .reports
            .query(&guest, Query::new("SELECT 1"))
            .await
            .unwrap()
    };
    tokio::select! {
        _ = books.query(endless) => panic!("it has no end"),
        _ = other => {}
    }
    assert_eq!(books.rows("SELECT 1").await, json!([[1]]));
}

#[tokio::test]
async fn a_snapshot_stays_at_its_revision_and_an_evicted_ledger_comes_back() {
    let mut books = Books::new().await;
    books.log(spent("1", "")).await;
    let snapshot = books.snapshot().await;
    books.log(spent("2", "")).await;
    let sql = "SELECT SUM(amount) FROM transactions";
    assert_eq!(books.rows(sql).await, json!([[3]]));
    assert_eq!(
        json!(snapshot.query(&Query::new(sql)).unwrap().rows),
        json!([[1]])
    );
    // An evicted sandbox is one that the cache does not hold.
    books.reports = Reports::new(books.ledger().clone());
    assert_eq!(books.rows(sql).await, json!([[3]]));
}

#[tokio::test]
async fn a_new_epoch_shows_rows_that_were_replaced_behind_the_log() {
    let books = Books::new().await;
    books.log(spent("1", "")).await;
    books.rows("SELECT 1").await;
    let mut tx = books.ledger().store().begin().await.unwrap();
    sqlx::query("UPDATE transactions SET flow = -700")
        .execute(&mut *tx)
        .await
        .unwrap();
    start_new_epoch(&mut tx).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(
        books.rows("SELECT amount FROM transactions").await,
        json!([[7]])
    );
}

#[tokio::test]
async fn misspelt_names_get_near_matches() {
    let books = Books::new().await;
    books
        .log(NewTransaction {
            payee: "Greenbasket Market".into(),
            ..spent("1", "Groceries")
        })
        .await;
    let sql = "SELECT 1 FROM transactions WHERE type = 'expense' AND category = 'Grocery' \
        OR payee LIKE '%greenbaskit%' OR note = 'zebra'";
    let texts = reports::analyze(sql, Currency::USD).texts;
    let snapshot = books.snapshot().await;
    let matches = snapshot
        .near_matches(texts.iter().map(String::as_str))
        .unwrap();
    let matches: Vec<_> = matches
        .iter()
        .map(|near| (near.column, near.value.as_str()))
        .collect();
    assert_eq!(
        matches,
        [("category", "Groceries"), ("payee", "Greenbasket Market")]
    );
}

#[tokio::test]
async fn a_running_total_is_exact_however_large_the_amounts_that_cancel() {
    let books = Books::new().await;
    for amount in ["100000000.10", "0.20", "-100000000.30", "0.10"] {
        books.log(spent(amount, "")).await;
    }
    let sql = "SELECT SUM(amount) OVER w, SUM(SUM(amount)) OVER (ORDER BY id) = 0, \
               SUM(amount) OVER (ORDER BY id ROWS 1 PRECEDING), SUM(1) OVER w / 2 \
               FROM transactions GROUP BY id WINDOW w AS (ORDER BY id)";
    let result = books.query(Query::new(sql)).await.unwrap();
    let expected = json!([
        [100_000_000.1, 0, 100_000_000.1, 0],
        [100_000_000.3, 0, 100_000_000.3, 1],
        [0, 1, -100_000_000.1, 1],
        [0.1, 0, -100_000_000.2, 2],
    ]);
    assert_eq!(
        (result.columns[0].as_str(), json!(result.rows)),
        ("SUM(amount) OVER w", expected)
    );
}

#[tokio::test]
async fn now_is_the_users_today_and_a_month_back_is_last_month() {
    let books = Books::new().await;
    let snapshot = books.on("2024-03-31").await;
    for (value, expected) in [
        ("date('now')", "2024-03-31"),
        ("DATE('NOW', 'localtime')", "2024-03-31"),
        ("date()", "2024-03-31"),
        ("CURRENT_DATE", "2024-03-31"),
        ("strftime('%Y-%m')", "2024-03"),
        ("strftime('%Y-%m', 'now', '-1 month')", "2024-02"),
        (
            "date(current_date, '-' || 1 || ' months', '-1 year')",
            "2023-02-28",
        ),
        ("date('now', '-1 month', 'start of month')", "2024-02-01"),
        (
            "date('now', 'start of month', '+1 month', '-1 day')",
            "2024-03-31",
        ),
        ("date('now', '-1 month', 'ceiling')", "2024-03-02"),
        ("upper('now')", "NOW"),
    ] {
        let rows = snapshot
            .query(&Query::new(format!("SELECT {value}")))
            .unwrap()
            .rows;
        assert_eq!(rows[0][0], expected, "{value}");
    }
    for sql in [
        "SELECT current_date - 30",
        "SELECT date('now') - date FROM transactions",
    ] {
        assert!(
            books.refusal(sql).await.to_string().contains("'-30 days'"),
            "{sql}"
        );
    }
}

#[tokio::test]
async fn text_that_the_tokenizer_rejects_hides_no_statement_and_loses_no_correction() {
    let books = Books::new().await;
    let unclosed = "SELECT SUM(value) = 0 FROM json_each('[0.1, 0.2, -0.3]') /* to the end";
    assert_eq!(books.rows(unclosed).await, json!([[1]]));
    for sql in [
        "SELECT 1x; SELECT 2",
        "SELECT !é; SELECT 2",
        "SELECT ^; SELECT 2",
    ] {
        assert_eq!(books.refusal(sql).await, QueryError::NotOneSelect, "{sql}");
    }
    for sql in [
        "SELECT 'é",
        "SELECT [é",
        "SELECT x'é'",
        "SELECT 1e",
        "SELECT :",
        "SELECT ?",
    ] {
        books.refusal(sql).await;
    }
}
