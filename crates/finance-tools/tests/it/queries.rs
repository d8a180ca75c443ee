use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::*;

async fn sql(app: &App, query: &str) -> Value {
    app.call("run_sql", json!({ "query": query })).await
}

#[tokio::test]
async fn a_plain_total_takes_two_model_calls_and_names_its_currency() {
    let app = App::with_expenses().await;
    let query = "SELECT SUM(amount) AS total FROM transactions WHERE type = 'expense'";
    app.model
        .then([calls("run_sql", json!({ "query": query })), says("$48.22.")]);
    let log = app.chat(&app.thread().await, "What did I spend?").await;

    assert_eq!(
        log.turn_exchanges()[0].result.unwrap().output(),
        json!({
            "ok": true, "columns": ["total"], "rows": [[48.22]], "rowCount": 1,
            "truncated": false, "currency": "USD",
            "covers": "Spending · all categories · all time",
        })
    );
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn a_long_result_is_cut_to_the_limits_and_gives_its_true_row_count() {
    let app = App::new().await;
    let numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)";
    let many = sql(&app, &format!("{numbers} SELECT i FROM n")).await;
    assert_eq!(many["rows"].as_array().unwrap().len(), 200);
    assert_eq!(
        (&many["rowCount"], &many["truncated"]),
        (&json!(600), &json!(true))
    );

    // Quotation marks double in size as JSON.
    let quotes = "\"".repeat(100);
    let wide = sql(
        &app,
        &format!("{numbers} SELECT '{quotes}' AS q FROM n LIMIT 100"),
    )
    .await;
    assert!((16_000..=16 << 10).contains(&wide.to_string().len()));
    assert_eq!(
        (&wide["rowCount"], &wide["truncated"]),
        (&json!(100), &json!(true))
    );
    assert_has(&wide["hint"], "aggregate");
}

#[tokio::test]
async fn a_failed_query_lists_the_real_columns_and_a_write_is_refused() {
    let app = App::with_expenses().await;
    assert_refused(
        &sql(&app, "SELECT merchant FROM transactions").await,
        "query_failed",
        "payee",
    );
    assert_refused(
        &sql(&app, "DELETE FROM transactions").await,
        "query_refused",
        "SELECT",
    );
}

#[tokio::test]
async fn a_result_with_nothing_in_it_offers_near_matches() {
    let app = App::with_expenses().await;
    for selected in [
        "payee",
        "SUM(amount)",
        "COUNT(*), SUM(amount)",
        "TOTAL(amount)",
    ] {
        let query = format!("SELECT {selected} FROM transactions WHERE category = 'Dinning'");
        let hint = &sql(&app, &query).await["hint"];
        assert_has(hint, "misspelt");
        assert_has(hint, "category 'Dining'");
    }
    let unlike = sql(
        &app,
        "SELECT SUM(amount) FROM transactions WHERE category = 'Food'",
    )
    .await;
    assert_has(&unlike["hint"], "Groceries");
    assert_eq!(
        sql(&app, "SELECT * FROM transactions LIMIT 1")
            .await
            .get("hint"),
        None
    );
    let empty = sql(&App::new().await, "SELECT SUM(amount) FROM transactions").await;
    assert_has(&empty["hint"], "no transactions yet");
}

#[tokio::test]
async fn the_schema_holds_this_users_names_and_dates() {
    let app = App::with_expenses().await;
    let schema = app.call("describe_finance_schema", json!({})).await;
    assert_eq!(
        schema["categories"],
        json!(["Dining", "Groceries", "Transport"])
    );
    assert_eq!(
        schema["accounts"],
        json!([{ "name": "Cash", "kind": "cash", "currency": "USD" }])
    );
    assert_eq!(
        [&schema["firstDate"], &schema["lastDate"]],
        ["2026-01-05", "2026-02-03"]
    );
    assert_has(&schema["tables"]["transactions"], "rate_missing");

    let one = app
        .call("describe_finance_schema", json!({ "table": "Account" }))
        .await;
    assert_eq!(
        one["tables"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["accounts"]
    );
    let none = app
        .call("describe_finance_schema", json!({ "table": "users" }))
        .await;
    assert_refused(&none, "unknown_table", "availableTables");
}

#[tokio::test]
async fn a_total_that_may_mislead_says_why_and_a_sound_one_does_not() {
    let app = App::with_expenses().await;
    app.log(json!([{ "amount": "9", "type": "expense", "category": "Kid's toys" }]))
        .await;
    for (filter, hint) in [
        (
            "category IN ('Groceries', 'Restaurants')",
            Some("No category is called \"Restaurants\""),
        ),
        (
            "category='Dining' OR t.account = 'Visa'",
            Some("query again: [\"Cash\"]"),
        ),
        (
            "month = '2026-01'",
            Some("mixes spending, income and transfers"),
        ),
        ("strftime('%Y', date) = 2026", Some("never equals a number")),
        (
            "category in ('dining','Kid''s toys', 'Uncategorized') AND payee <> 'x'",
            None,
        ),
        ("type = 'expense' AND month IN ('2026-01', '2026-02')", None),
    ] {
        let result = sql(
            &app,
            &format!("SELECT SUM(amount) FROM transactions t WHERE {filter}"),
        )
        .await;
        match hint {
            Some(hint) => assert_has(result["hint"].as_str().unwrap(), hint),
            None => assert_eq!((&result["ok"], result.get("hint")), (&json!(true), None)),
        }
    }
}

#[tokio::test]
async fn a_failed_query_says_what_to_write_instead() {
    let app = App::with_expenses().await;
    app.log(json!([{ "amount": "1800", "type": "expense", "currency": "JPY" }]))
        .await;
    for (query, hint) in [
        ("SELECT YEAR(date) FROM transactions", "SQLite"),
        (
            "SELECT 1 FROM transactions WHERE payee ILIKE 'd%'",
            "LIKE ignores case",
        ),
        ("UPDATE transactions SET amount = 6", "edit-ledger"),
        (
            "SELECT * FROM transactions WHERE rate_missing = 1",
            "only original_amount",
        ),
    ] {
        assert_has(&sql(&app, query).await["hint"], hint);
    }
}
