//! A query that outgrows the server's process is answered, or stopped, in a child process.

use std::time::Duration;

use reports::{Error, Query, QueryError, check_query};
use serde_json::json;
use tokio::time::timeout;

use crate::limits::{COUNTING, PATIENCE, patient, savings_of_1000};
use crate::support::{Books, spent};

/// True, but it makes a value that only a child process may.
const IN_A_CHILD: &str = "length(hex(zeroblob(50000))) > 0";

/// Minutes of `LIKE` on large values.
fn slow_search() -> String {
    format!(
        "{COUNTING} SELECT COUNT(*) FROM n \
         WHERE hex(zeroblob(60000)) || i LIKE '%' || hex(zeroblob(244)) || 'x%'"
    )
}

/// It collects its rows at once, and then folds several billion characters to sort them.
fn slow_sort() -> String {
    format!(
        "{COUNTING} SELECT i FROM (SELECT i FROM n LIMIT 1000) \
         ORDER BY (printf('%.60000c', 'é') || i) COLLATE FOLDED"
    )
}

/// Short queries that SQLite copies over and over as it compiles them.
fn exploding() -> [String; 2] {
    let nested = |wrap: &str| {
        (0..24).fold("SELECT 1".to_owned(), |inner, _| {
            wrap.replace("INNER", &inner)
        })
    };
    [
        nested("SELECT id FROM accounts WHERE (INNER) BETWEEN id AND balance"),
        nested("SELECT rank() OVER w + rank() OVER w WINDOW w AS (ORDER BY (INNER))"),
    ]
}

/// The user's next query waits for any work that goes on.
async fn assert_is_free(books: &Books) {
    let next = timeout(PATIENCE, books.rows("SELECT balance FROM accounts"));
    assert_eq!(next.await.unwrap(), json!([[1000]]));
}

#[tokio::test]
async fn a_child_gives_the_same_answers_and_errors() {
    let books = Books::new().await;
    for (amount, category) in [("0.10", "Café"), ("0.20", "Café"), ("7", "")] {
        books.log(spent(amount, category)).await;
    }
    for sql in [
        "SELECT * FROM accounts",
        "SELECT * FROM transactions",
        "SELECT SUM(amount), 1 / 3.0, NULL, date('now') FROM transactions WHERE category LIKE :name",
        "SELECT absent FROM transactions",
        "SELECT amount FROM entries",
        "SELECT json('{')",
    ] {
        let run = async |condition: &str| {
            let query = patient(&format!("SELECT * FROM ({sql}) WHERE {condition}"));
            let answer = books.query(query.bind("name", "cafe").max_rows(2)).await;
            answer.map_err(|error| error.to_string())
        };
        // So long that not even its compiling, which finds the tables to fill, happens here.
        let long = format!("0 IN ({})", vec!["0"; 3000].join(","));
        let in_child = run(&long).await;
        assert_eq!(in_child, run("1").await, "{sql}");
        assert_eq!(in_child, run(IN_A_CHILD).await, "{sql}");
    }
}

#[tokio::test]
async fn a_value_of_any_allowed_length_comes_whole() {
    let books = Books::new().await;
    for length in [900, 1_100, 9_000, 200_000] {
        let sql = format!(
            "{COUNTING} SELECT length(printf('%.{length}c', 'x')), length(group_concat('x', '')) \
             FROM (SELECT i FROM n LIMIT {length})"
        );
        let result = books.query(patient(&sql)).await.unwrap();
        assert_eq!(json!(result.rows), json!([[length, length]]));
    }
    let refusal = books.refusal("SELECT hex(zeroblob(200000))").await;
    assert_eq!(refusal, QueryError::ValueTooLong);
}

#[tokio::test]
async fn rows_are_gathered_into_json() {
    let books = savings_of_1000().await;
    let sql = "SELECT json_group_array(balance > 0), json_group_object('id', id > 0) FROM accounts";
    check_query(sql).unwrap();
    assert_eq!(books.rows(sql).await, json!([["[1]", "{\"id\":1}"]]));
}

#[tokio::test]
async fn a_compilation_that_explodes_unforeseen_is_stopped() {
    let books = savings_of_1000().await;
    for sql in exploding() {
        let is_a_limit = |error: &Error| {
            matches!(
                error,
                Error::Query(QueryError::TooMuchMemory | QueryError::TimedOut(_))
            )
        };
        let error = books.query(Query::new(&sql)).await.unwrap_err();
        assert!(is_a_limit(&error), "{error}");
        let error = check_query(&sql).unwrap_err();
        assert!(is_a_limit(&error), "{error}");
        assert_is_free(&books).await;
    }
}

#[tokio::test]
async fn a_search_or_a_sort_ends_at_the_time_limit() {
    let books = savings_of_1000().await;
    for sql in [slow_search(), slow_sort()] {
        let query = Query {
            max_time: Duration::from_secs(1),
            ..Query::new(sql)
        };
        let stopped = books.query(query).await;
        assert!(
            matches!(stopped, Err(Error::Query(QueryError::TimedOut(_)))),
            "{stopped:?}"
        );
        assert_is_free(&books).await;
    }
}

#[tokio::test]
async fn stop_ends_a_search_or_a_sort() {
    let books = savings_of_1000().await;
    for sql in [slow_search(), slow_sort()] {
        let endless = Query {
            max_time: Duration::from_secs(3600),
            ..Query::new(sql)
        };
        let stopped = timeout(Duration::from_secs(1), books.query(endless)).await;
        assert!(stopped.is_err(), "{stopped:?}");
        assert_is_free(&books).await;
    }
}

/// SQLite would usually spill this to files, and on Linux a child dies if it writes to one.
#[tokio::test]
async fn a_large_sort_needs_no_temporary_file() {
    let books = Books::new().await;
    let sql = format!(
        "{COUNTING} SELECT DISTINCT -i, hex(zeroblob(25000)) FROM (SELECT i FROM n LIMIT 1000) \
         ORDER BY 2, 1"
    );
    let result = books.query(patient(&sql).max_rows(1)).await.unwrap();
    assert_eq!(result.row_count, 1000);
    assert_eq!(result.rows[0][0], -1000);
}
