use agent::{ApprovalStatus, Cell, Section};
use ledger::{ChangeId, Origin};
use serde_json::{Value, json};
use testkit::{calls, calls_all, says};

use crate::support::*;

fn lunch(amount: Value) -> Value {
    let row = json!({ "amount": amount, "type": "expense", "payee": "Deli", "category": "Dining" });
    json!({ "transactions": [row] })
}

#[tokio::test]
async fn a_logged_row_is_shown_on_a_card_and_stored_only_once_approved() {
    let app = App::new().await;
    app.model
        .then([calls("log_transactions", lunch(json!(12))), says("Done.")]);
    app.chat(&app.thread().await, "Log a $12 lunch").await;
    let card = &app.pending().await[0];
    assert_eq!(card.card.summary, "Log $12.00 at Deli under Dining");
    let Section::Table { rows, .. } = &card.card.sections[0] else {
        panic!("{card:?}")
    };
    let today = app.today();
    assert_eq!(
        rows,
        &[[
            Cell::Date(today),
            "Deli".into(),
            "Dining".into(),
            "Cash".into(),
            "expense".into(),
            Cell::Number("$12.00".into())
        ]]
    );
    assert_has(json!(card.card), "Add 1 category");
    assert_eq!(app.rows("SELECT * FROM transactions").await, json!([]));

    let receipt: Value = app.approve(card).await.receipt().unwrap();
    let id = &app.rows("SELECT id FROM transactions").await[0][0];
    assert_eq!(
        receipt["transactions"],
        json!([{ "id": id, "amount": "12.00", "currency": "USD" }])
    );
    let change = ChangeId(receipt["changeId"].as_i64().unwrap());
    app.ledger
        .undo(app.user.id, change, Origin::Page)
        .await
        .unwrap();
    assert_eq!(app.rows("SELECT * FROM transactions").await, json!([]));
}

#[tokio::test]
async fn the_activity_log_tells_a_chat_from_a_call_outside_one() {
    let app = App::with_expenses().await;
    app.model
        .then([calls("log_transactions", lunch(json!("1"))), says("Done.")]);
    app.chat(&app.thread().await, "Log it").await;
    app.approve(&app.pending().await[0]).await;
    let mut reader = app.ledger.read(app.user.id).await.unwrap();
    let activity = reader.activity(None, 10).await.unwrap();
    let origins: Vec<Origin> = activity.iter().map(|change| change.origin).collect();
    assert_eq!(origins, [Origin::Chat, Origin::Mcp]);
}

#[tokio::test]
async fn two_cards_that_create_the_same_account_and_category_both_apply_at_once() {
    let app = App::new().await;
    let both = ["12", "30"].map(|amount| ("log_transactions", lunch(json!(amount))));
    app.model.then([calls_all(both), says("Done.")]);
    app.chat(&app.thread().await, "Log two lunches").await;
    for card in app.pending().await {
        assert_eq!(app.approve(&card).await.status, ApprovalStatus::Approved);
    }
    let totals =
        "SELECT account, category, SUM(amount) FROM transactions GROUP BY account_id, category_id";
    assert_eq!(app.rows(totals).await, json!([["Cash", "Dining", 42]]));
    app.ledger
        .undo_latest(app.user.id, Origin::Page)
        .await
        .unwrap();
    assert_eq!(
        app.rows("SELECT account, category FROM transactions").await,
        json!([["Cash", "Dining"]])
    );
}

#[tokio::test]
async fn a_card_whose_rows_have_changed_is_previewed_again() {
    let app = App::with_expenses().await;
    let query = "SELECT id FROM transactions WHERE payee = 'Deli'";
    let card = app
        .propose("delete_transactions", json!({ "query": query }))
        .await;
    app.change(
        "edit_transactions",
        json!({ "query": query, "amount": "99" }),
    )
    .await;
    assert_eq!(app.approve(&card).await.status, ApprovalStatus::Stale);
    assert_has(json!(app.pending().await[0].card), "$99.00");
    assert_eq!(app.transaction_count().await, 3);
}

#[tokio::test]
async fn a_row_that_cannot_be_logged_is_refused_with_its_reason() {
    let app = App::new().await;
    for (field, value, reason) in [
        ("amount", "lots", "not an amount"),
        ("amount", "0", "zero"),
        ("date", "03/04/2026", "YYYY-MM-DD"),
        ("currency", "dollars", "three-letter"),
        ("merchant", "Deli", "payee"),
    ] {
        let mut arguments = lunch(json!("12"));
        arguments["transactions"][0][field] = value.into();
        assert_refused(
            &app.call("log_transactions", arguments).await,
            "invalid_arguments",
            reason,
        );
    }
    let none = app
        .call("log_transactions", json!({ "transactions": [] }))
        .await;
    assert_refused(&none, "invalid_arguments", "1 to 200");
}

#[tokio::test]
async fn a_remembered_fact_follows_the_prompt_until_it_is_forgotten() {
    let app = App::new().await;
    let prompt = async || {
        app.model.then([says("Hello.")]);
        app.chat(&app.thread().await, "Hi").await;
        app.model.last_request()["messages"][0].to_string()
    };
    app.change("remember", json!({ "fact": "My month starts on the 25th" }))
        .await;
    assert_has(prompt().await, "Home currency: USD");
    assert_has(prompt().await, "- My month starts on the 25th");
    app.log(json!([{ "amount": "1", "type": "expense", "currency": "EUR" }]))
        .await;
    assert_has(prompt().await, "Home currency: EUR");
    assert_has(prompt().await, "- My month starts on the 25th");

    let unknown = app.call("remember", json!({ "forget": "rent" })).await;
    assert_eq!(
        unknown["savedFacts"],
        json!(["My month starts on the 25th"])
    );
    app.change("remember", json!({ "forget": "month starts" }))
        .await;
    assert!(!prompt().await.contains("25th"));
}

const SIDES: &str =
    "SELECT account, flow FROM transactions WHERE counterpart_id IS NOT NULL ORDER BY flow";

#[tokio::test]
async fn a_transfer_to_an_account_logs_both_sides_whichever_sign_it_is_given() {
    for amount in ["500", "-500"] {
        let app = App::new().await;
        let row = json!({ "amount": amount, "type": "transfer", "account": "Checking", "toAccount": "Visa" });
        let card = app
            .change("log_transactions", json!({ "transactions": [row] }))
            .await
            .card;
        assert_eq!(
            card.summary,
            "Log a transfer of $500.00 from Checking to Visa"
        );
        assert_eq!(
            app.rows(SIDES).await,
            json!([["Checking", -500], ["Visa", 500]])
        );
    }
}

#[tokio::test]
async fn an_exchange_logged_as_two_rows_is_linked_and_needs_no_rate() {
    let app = App::new().await;
    let side = |amount, currency, account| json!({ "amount": amount, "type": "transfer", "currency": currency, "account": account });
    app.log(json!([
        side("-221.40", "USD", "Checking"),
        side("200", "EUR", "Euros")
    ]))
    .await;
    let linked = json!([["Checking", -221.4], ["Euros", 221.4]]);
    assert_eq!(app.rows(SIDES).await, linked);
    app.log(json!([
        side("-10", "USD", "Checking"),
        side("20", "USD", "Savings")
    ]))
    .await;
    assert_eq!(app.rows(SIDES).await, linked);

    for (kind, from, reason) in [
        ("transfer", "Checking", "Euros is in EUR"),
        ("expense", "Checking", "type transfer"),
        ("transfer", "", "came from"),
    ] {
        let row = json!({ "amount": "5", "type": kind, "account": from, "toAccount": "Euros" });
        let result = app
            .call("log_transactions", json!({ "transactions": [row] }))
            .await;
        assert_refused(&result, "invalid_arguments", reason);
    }
}

#[tokio::test]
async fn one_amount_cannot_be_both_sides_of_an_exchange() {
    let app = App::with_expenses().await;
    let euros = json!({ "action": "create", "name": "Euros", "currency": "EUR" });
    app.change("edit_account", euros).await;
    for (currency, reason) in [("USD", "Euros is in EUR"), ("", "Cash is in USD")] {
        let row = json!({
            "amount": "5", "type": "transfer", "currency": currency,
            "account": "Euros", "toAccount": "Cash",
        });
        let result = app
            .call("log_transactions", json!({ "transactions": [row] }))
            .await;
        assert_refused(&result, "invalid_arguments", reason);
    }
}

#[tokio::test]
async fn an_amount_with_no_currency_is_in_that_of_its_account() {
    let app = App::with_expenses().await;
    let euros = json!({ "action": "create", "name": "Euros", "currency": "EUR" });
    app.change("edit_account", euros).await;
    app.log(json!([
        { "amount": "20", "type": "expense", "account": "euros" },
        { "amount": "21", "type": "expense", "account": "Euros", "currency": "" },
        { "amount": "22", "type": "expense", "account": "Euros", "currency": "GBP" },
        { "amount": "23", "type": "expense" },
        { "amount": "24", "type": "expense", "account": "New" },
    ]))
    .await;
    let logged = "SELECT original_amount, original_currency, account FROM transactions \
        WHERE payee = '' ORDER BY 1";
    assert_eq!(
        app.rows(logged).await,
        json!([
            [20, "EUR", "Euros"],
            [21, "EUR", "Euros"],
            [22, "GBP", "Euros"],
            [23, "USD", "Cash"],
            [24, "USD", "New"],
        ])
    );
}
