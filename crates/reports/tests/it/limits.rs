//! No query takes more than its share, and the natural ones are answered.

use std::time::Duration;

use reports::{Error, Query, QueryError, check_query};
use serde_json::json;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::support::{Books, spent};

pub const COUNTING: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const START: &str = "SELECT balance AS b FROM accounts";
/// Only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// `step` defines `THIS` month from the `LAST`.
fn chain(months: usize, step: &str) -> Vec<String> {
    let month = |month: usize| {
        step.replace("THIS", &format!("m{month}"))
            .replace("LAST", &format!("m{}", month - 1))
    };
    let mut tables = vec![format!("m0 AS ({START})")];
    tables.extend((1..=months).map(month));
    tables
}

fn with(tables: &[String], select: &str) -> String {
    format!("WITH {} {select}", tables.join(", "))
}

pub fn patient(sql: &str) -> Query {
    Query {
        max_time: PATIENCE,
        ..Query::new(sql)
    }
}

pub async fn savings_of_1000() -> Books {
    let books = Books::new().await;
    books.log(spent("-1000", "")).await;
    books
}

fn saved_after(months: usize) -> f64 {
    let exact = (0..months).fold(1000.0_f64, |b, _| b + b * 0.004 + 100.0);
    (exact * 100.0).round() / 100.0
}

#[tokio::test]
async fn a_savings_projection_is_answered_however_it_is_written() {
    let books = savings_of_1000().await;
    for months in [24, 60] {
        let last = format!("SELECT ROUND(b, 2) FROM m{months}");
        let mut queries = Vec::new();
        for step in [
            "THIS AS (SELECT b + b*0.004 + 100 AS b FROM LAST)",
            "THIS(b) AS (SELECT p.b + p.b*0.004 + 100 FROM LAST p)",
            "THIS AS (SELECT b + b*0.004 + 100 b FROM LAST WHERE b > 0 LIMIT 5)",
            "THIS AS (SELECT DISTINCT b + b*0.004 + 100 AS b FROM LAST WHERE b > 0)",
            "THIS AS NOT MATERIALIZED (SELECT b + i + 100 AS b FROM (SELECT *, b*0.004 i FROM LAST))",
        ] {
            let mut tables = chain(months, step);
            queries.push(with(&tables, &last));
            tables.reverse();
            queries.push(with(&tables, &last));
        }
        let nested = (0..months).fold(START.to_owned(), |inner, _| {
            format!("SELECT b + b*0.004 + 100 AS b FROM ({inner})")
        });
        queries.push(format!("SELECT ROUND(b, 2) FROM ({nested})"));
        queries.push(format!("SELECT (SELECT ROUND(b, 2) FROM ({nested}))"));

        for sql in queries {
            check_query(&sql).expect(&sql);
            let result = books.query(patient(&sql)).await.expect(&sql);
            assert_eq!(
                result.rows[0][0].as_f64(),
                Some(saved_after(months)),
                "{sql}"
            );
            assert!(sql.contains(&result.columns[0]), "{:?}", result.columns);
        }
    }

    let tables = chain(24, "THIS AS (SELECT b + b*0.004 + 100 AS b FROM LAST)");
    let months: Vec<String> = (1..=24)
        .map(|month| format!("SELECT {month}, ROUND(b, 2) FROM m{month}"))
        .collect();
    let sql = with(&tables, &months.join(" UNION ALL "));
    let result = books.query(patient(&sql)).await.unwrap();
    let balances: Vec<_> = result.rows.iter().map(|row| row[1].as_f64()).collect();
    let expected: Vec<_> = (1..=24).map(|month| Some(saved_after(month))).collect();
    assert_eq!(balances, expected);
}

#[tokio::test]
async fn a_query_that_would_explode_while_compiling_is_refused() {
    let books = savings_of_1000().await;
    let twice = chain(30, "THIS AS (SELECT x.b + y.b AS b FROM LAST x, LAST y)");
    let nested = |clause: &str| {
        (0..30).fold("SELECT 1".to_owned(), |inner, _| {
            format!("SELECT ({inner}) AS x FROM accounts {clause}")
        })
    };
    for sql in [
        with(&twice, "SELECT b FROM m30"),
        nested("WHERE x > 0 AND x < 5"),
        nested("ORDER BY 1, 1"),
        format!("{}SELECT 1{}", "SELECT(".repeat(5000), ")".repeat(5000)),
    ] {
        let refusal = books.refusal(&sql).await.to_string();
        assert!(refusal.contains("WITH RECURSIVE"), "{refusal}");
        assert!(check_query(&sql).is_err());
    }
}

#[tokio::test]
async fn a_query_that_fills_memory_is_stopped_and_harms_nothing_else() {
    let books = savings_of_1000().await;
    let guest = books.ledger().store().add_user("guest").await.unwrap();
    // About 600 MB each: in long rows, in short ones, and in a table rather than a sort.
    for hoard in [
        "SELECT i || hex(zeroblob(50000)) AS text FROM (SELECT i FROM n LIMIT 6000) ORDER BY text",
        "SELECT i || zeroblob(900) AS text FROM (SELECT i FROM n LIMIT 650000) ORDER BY text",
        "SELECT COUNT(DISTINCT i || hex(zeroblob(50000))) FROM (SELECT i FROM n LIMIT 6000)",
    ] {
        let meanwhile = async {
            for _ in 0..20 {
                books.log(spent("1", "")).await;
                let sql = format!("{COUNTING} SELECT COUNT(*) FROM (SELECT i FROM n LIMIT 50000)");
                books.reports.query(&guest, patient(&sql)).await.unwrap();
            }
        };
        let hoarding = books.query(patient(&format!("{COUNTING} {hoard}")));
        let (stopped, ()) = tokio::join!(hoarding, meanwhile);
        assert!(
            matches!(stopped, Err(Error::Query(QueryError::TooMuchMemory))),
            "{stopped:?}"
        );
    }
    assert_eq!(
        books.rows("SELECT balance FROM accounts").await,
        json!([[940]])
    );
}

#[tokio::test]
async fn a_long_search_is_refused_and_many_shorter_ones_time_out() {
    let books = Books::new().await;
    for search in [
        "TEXT LIKE '%' || PATTERN || 'x%'",
        "TEXT GLOB '*' || PATTERN || 'x*'",
        "instr(TEXT, PATTERN || 'x')",
        "length(replace(TEXT, PATTERN || 'x', ''))",
        "length(trim(TEXT, replace(PATTERN, '0', 'x') || '0'))",
    ] {
        let in_text_of = |bytes: usize| {
            search
                .replace("TEXT", &format!("hex(zeroblob({}))", bytes / 2))
                .replace("PATTERN", "hex(zeroblob(244))")
        };
        let refusal = books
            .refusal(&format!("SELECT {}", in_text_of(250_000)))
            .await;
        assert!(refusal.to_string().contains("long pattern"), "{refusal}");

        // With no loop, SQLite itself would never look at the time.
        let searches: Vec<String> = (0..400)
            .map(|more| format!("({})", in_text_of(20_000 + 2 * more)))
            .collect();
        let query = Query {
            max_time: Duration::from_millis(20),
            ..Query::new(format!("SELECT {}", searches.join(" + ")))
        };
        let stopped = books.query(query).await;
        assert!(
            matches!(stopped, Err(Error::Query(QueryError::TimedOut(_)))),
            "{search}"
        );
    }
    let sql = "SELECT instr('añb', 'b'), replace('a-b', '-', 1), rtrim('1.50', '0'), \
               'ab' GLOB '[a-c]?', instr(NULL, 'a'), json_array(json_patch('{}', '{\"a\":1}'))";
    assert_eq!(
        books.rows(sql).await,
        json!([[3, "a1b", "1.5", 1, null, "[{\"a\":1}]"]])
    );
}

#[tokio::test]
async fn an_edit_does_not_let_a_second_query_run_beside_the_first() {
    let books = savings_of_1000().await;
    let (started, has_started) = oneshot::channel();
    let (finish, may_finish) = oneshot::channel();
    let snapshot = books.snapshot().await;
    let slow = tokio::spawn(async move {
        let work = |_: &_| {
            started.send(()).unwrap();
            may_finish.blocking_recv().unwrap()
        };
        snapshot.run(work).await
    });
    has_started.await.unwrap();

    books.log(spent("1", "")).await;
    let mut second = Box::pin(books.rows("SELECT balance FROM accounts"));
    assert!(
        timeout(Duration::from_millis(500), &mut second)
            .await
            .is_err()
    );
    finish.send(()).unwrap();
    slow.await.unwrap().unwrap();
    assert_eq!(second.await, json!([[999]]));
}

#[tokio::test]
async fn the_caller_does_not_wait_for_overdue_work_but_the_next_query_does() {
    let books = savings_of_1000().await;
    let endless = Query {
        max_time: Duration::from_millis(20),
        ..Query::new(format!("{COUNTING} SELECT COUNT(*) FROM n"))
    };
    let (finish, may_finish) = oneshot::channel();
    let snapshot = books.snapshot().await;
    let running = snapshot.run(move |snapshot| {
        snapshot.query(&endless).unwrap_err();
        may_finish.blocking_recv().unwrap()
    });
    let stopped = timeout(PATIENCE, running).await.unwrap();
    assert!(matches!(
        stopped,
        Err(Error::Query(QueryError::TimedOut(_)))
    ));

    let mut next = Box::pin(books.rows("SELECT balance FROM accounts"));
    assert!(
        timeout(Duration::from_millis(200), &mut next)
            .await
            .is_err()
    );
    finish.send(()).unwrap();
    assert_eq!(next.await, json!([[1000]]));
}
