//! Values, closed accounts, loans and recurring items from chat.

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn values_are_recorded_and_accounts_closed_under_cards() {
    let app = App::new().await;
    let balances = json!([
        { "account": "Cottage", "amount": "200000", "kind": "asset", "date": "2020-01-31" },
        { "account": "Cottage", "amount": "210000" },
    ]);
    app.change("record_balances", json!({ "balances": balances }))
        .await;
    let history = app.call("net_worth_history", json!({ "months": 1 })).await;
    assert_eq!(first(&history, "net_worth"), 210_000);
    assert_eq!(first(&history, "value_change"), 10_000);
    assert_eq!(first(&history, "saved"), 0);

    for (reopen, listed) in [(false, 0), (true, 1)] {
        app.change(
            "close_account",
            json!({ "name": "Cottage", "reopen": reopen }),
        )
        .await;
        let owned = app.call("owned_and_owed", json!({})).await;
        assert_eq!(owned["rows"].as_array().unwrap().len(), listed, "{owned}");
    }
}

#[tokio::test]
async fn recurring_items_are_corrected_and_a_payoff_starts_from_the_loans_rows() {
    let app = App::with_sample_data().await;
    let debts = app.call("debt_accounts", json!({})).await;
    let loan = app.rows("SELECT apr, last_payment FROM loans").await;
    assert_eq!(loan, json!([[6, 185]]));
    assert_has(&debts, "Sample Auto Loan");

    let added = json!({
        "payee": "Tutor", "account": "Sample Checking", "amount": "40", "cadence": "Weekly",
        "firstDate": app.today().tomorrow().unwrap(),
    });
    app.change("add_recurring", added).await;
    let tutor = "SELECT item_id, status, yearly_cost FROM recurring WHERE payee = 'Tutor'";
    let rows = app.rows(tutor).await;
    assert_eq!(rows[0][2], 2080);
    let id = &rows[0][0];
    let endless = app
        .call(
            "correct_recurring",
            json!({ "itemId": id, "action": "end" }),
        )
        .await;
    assert_has(endless, "endsOn");
    app.change(
        "correct_recurring",
        json!({ "itemId": id, "action": "cancel" }),
    )
    .await;
    assert_eq!(app.rows(tutor).await, json!([[id, "cancelled", 0]]));
}

#[tokio::test]
async fn a_payoff_gets_no_interest_or_payment_where_interest_is_among_the_charges() {
    let app = App::new().await;
    let loan = json!({
        "action": "create", "name": "House", "kind": "loan", "openingBalance": "-90000",
    });
    app.change("edit_account", loan).await;
    app.log(json!([
        { "amount": "1500", "type": "transfer", "account": "Main", "toAccount": "House" },
        { "amount": "1100", "type": "expense", "account": "House", "payee": "Interest and charges" },
    ]))
    .await;
    let debts = app.call("debt_accounts", json!({})).await;
    let columns = ["principal_paid", "interest_paid", "payment_without_charges"];
    let figures = columns.map(|column| first(&debts, column));
    assert_eq!(json!(figures), json!([400, null, null]));
}

fn first(result: &Value, column: &str) -> Value {
    let mut columns = result["columns"].as_array().unwrap().iter();
    result["rows"][0][columns.position(|name| name == column).unwrap()].clone()
}
