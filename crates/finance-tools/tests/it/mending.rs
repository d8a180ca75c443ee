//! What the harness does for a model that slips.

use agent::{Event, Log};
use ledger::{ChangeId, Origin};
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::*;

const TOTAL: &str = "SELECT SUM(amount) FROM transactions WHERE type = 'expense'";

fn query(sql: &str) -> testkit::Reply {
    calls("run_sql", json!({ "query": sql }))
}

/// The texts that the user is shown.
fn answers(log: &Log) -> Vec<String> {
    let texts = log.events().iter().filter_map(|event| match &**event {
        Event::Reply(reply) if !reply.is_sent_back() => Some(reply.text()),
        _ => None,
    });
    texts.filter(|text| !text.is_empty()).collect()
}

#[tokio::test]
async fn a_slip_in_a_query_is_named_and_corrected_where_that_is_certain() {
    let app = App::with_expenses().await;
    for (slip, cause, corrected) in [
        (
            "SELECT SUM(amount) WHERE type = 'expense'",
            "no FROM",
            json!(TOTAL),
        ),
        (
            "SUM(amount) WHERE type = 'expense'",
            "no SELECT",
            json!(TOTAL),
        ),
        (
            "SELECT SUM(balance)",
            "no FROM",
            json!("SELECT SUM(balance) FROM accounts"),
        ),
        (&TOTAL.replace('\'', "\""), "single quotes", json!(TOTAL)),
        (
            r#"SELECT 1 FROM transactions WHERE category IN ("Rent", "Fees")"#,
            "single quotes",
            json!("SELECT 1 FROM transactions WHERE category IN ('Rent', 'Fees')"),
        ),
        (
            r#"SELECT SUM("cost") FROM transactions"#,
            "no such column",
            Value::Null,
        ),
        (
            "SELECT balance FROM transactions",
            "These tables do: accounts",
            Value::Null,
        ),
        (
            "SELECT SUM(amount) WHERE shop = 'Deli'",
            "no FROM",
            Value::Null,
        ),
    ] {
        let result = app.call("run_sql", json!({ "query": slip })).await;
        assert_refused(&result, "query_failed", cause);
        assert_eq!(result["correctedQuery"], corrected, "{slip}");
    }
}

#[tokio::test]
async fn a_faulty_answer_goes_back_and_the_user_sees_only_the_mended_one() {
    let app = App::with_expenses().await;
    let as_text = format!(r#"{{"name": "run_sql", "arguments": {{"query": "{TOTAL}"}}}}"#);
    for (fault, objection) in [
        (vec![says(&as_text)], "tool call as text"),
        (vec![says(&format!("Run {TOTAL}."))], "query as text"),
        (
            vec![query("SELECT nothing"), says("Sorry.")],
            "run_sql call failed",
        ),
        (vec![says("You spent $77.10.")], "No result supports $77.10"),
        // The prompt has a 2, in the month 2026-02.
        (vec![says("You spent $2.")], "No result supports $2"),
    ] {
        app.model.then(fault);
        app.model.then([query(TOTAL), says("$48.22"), says("Bye.")]);
        let thread = app.thread().await;
        let log = app.chat(&thread, "What did I spend?").await;
        assert_eq!(answers(&log), ["$48.22"]);
        assert_has(app.model.last_request(), objection);

        app.chat(&thread, "Thanks").await;
        assert!(!app.model.last_request().to_string().contains(objection));
    }
}

#[tokio::test]
async fn after_two_more_tries_the_user_is_told_that_it_could_not_be_worked_out() {
    let app = App::with_expenses().await;
    app.model.then([0, 1, 2].map(|_| says("<tool_call>{")));
    let log = app.chat(&app.thread().await, "What did I spend?").await;
    assert_eq!(app.model.requests().len(), 3);
    assert_eq!(
        answers(&log),
        ["I could not work that out. Try asking in other words."]
    );

    app.model.then([0, 1, 2].map(|_| says("It was $77.10.")));
    let log = app.chat(&app.thread().await, "What did I spend?").await;
    assert_has(&answers(&log)[0], "$77.10.\n\nI could not work that out");
}

#[tokio::test]
async fn an_answer_that_rests_on_a_query_which_worked_is_never_thrown_away() {
    let app = App::with_expenses().await;
    let thread = app.thread().await;
    app.model.then([query(TOTAL), query("SELECT nothing")]);
    app.model.then([0, 1, 2].map(|_| says("You spent $48.22.")));
    let log = app.chat(&thread, "What did I spend?").await;
    assert_eq!(
        answers(&log),
        ["You spent $48.22.\n\nI could not work out all of that."]
    );

    let shown = format!("With `{TOTAL}`.");
    app.model.then([says(&shown)]);
    let log = app.chat(&thread, "How did you get that?").await;
    assert_eq!(answers(&log)[1], shown);
}

#[tokio::test]
async fn an_answer_that_only_explains_a_missing_rate_is_kept() {
    let app = App::with_expenses().await;
    app.log(json!([{ "amount": "900", "type": "expense", "currency": "JPY" }]))
        .await;
    app.model.then([query(TOTAL)]);
    app.model
        .then([0, 1, 2].map(|_| says("Add a rate for JPY.")));
    let log = app.chat(&app.thread().await, "What did I spend?").await;
    assert_eq!(answers(&log), ["Add a rate for JPY."]);
}

#[tokio::test]
async fn a_suggested_or_remembered_amount_does_not_go_back() {
    let app = App::new().await;
    app.change("remember", json!({ "fact": "Saving $8,200 for a roof" }))
        .await;
    for answer in ["Try keeping it under $90.", "Your roof needs $8,200."] {
        app.model.then([says(answer)]);
        let log = app.chat(&app.thread().await, "Any advice?").await;
        assert_eq!(answers(&log), [answer]);
    }
}

#[tokio::test]
async fn the_model_starts_with_the_ledgers_names_and_the_date_outside_the_message() {
    let app = App::with_expenses().await;
    app.model.then([says("Hello.")]);
    app.chat(&app.thread().await, "Hi").await;
    let messages = &app.model.last_request()["messages"];
    assert_has(&messages[0], "Transactions: 2026-01 to 2026-02");
    assert_has(&messages[0], "Accounts: Cash");
    assert_has(&messages[0], "Categories: Dining, Groceries, Transport");
    assert_has(&messages[0], &app.today().to_string());
    assert!(!messages[1].to_string().contains(&app.today().to_string()));
}

#[tokio::test]
async fn the_model_is_told_once_of_an_undo_and_once_of_a_redo() {
    let app = App::new().await;
    let lunch = json!({ "transactions": [{ "amount": "12", "type": "expense" }] });
    app.model
        .then([calls("log_transactions", lunch), says("Logged.")]);
    let thread = app.thread().await;
    app.chat(&thread, "Log lunch").await;
    let card = app.approve(&app.pending().await[0]).await;
    let change = card.receipt::<Value>().unwrap()["changeId"].as_i64();
    let mentions = async |word: &str| {
        app.model.then([says("I see.")]);
        app.chat(&thread, "And now?").await;
        app.model.last_request().to_string().matches(word).count()
    };
    let undo = |change| app.ledger.undo(app.user.id, change, Origin::Cli);
    assert_eq!(mentions("since undone").await, 0);

    let undone = undo(ChangeId(change.unwrap())).await.unwrap();
    assert_eq!(mentions("since undone").await, 1);
    assert_eq!(mentions("since undone").await, 1);

    undo(undone.id).await.unwrap();
    assert_eq!(mentions("since redone").await, 1);
}
