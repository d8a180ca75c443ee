use std::cell::Cell;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use crate::support::*;

#[tokio::test]
async fn blank_arguments_of_an_import_count_as_left_out() {
    let app = App::new().await;
    let statement = b"Date,Payee,Debit,Credit\n03/04/2026,Deli,12.34,\n";
    let mut call = json!({
        "file": app.upload("bank.csv", statement).await,
        "account": "", "kind": "", "currency": "", "dateOrder": "", "positiveIs": "",
        "merge": "", "restoreDeleted": "",
    });
    let asked = app.call("import_statement", call.clone()).await;
    assert_eq!(asked["needs"], json!(["date_order"]), "{asked}");

    call["dateOrder"] = json!("sideways");
    let refused = app.call("import_statement", call.clone()).await;
    assert_refused(&refused, "invalid_arguments", "`dmy` or `mdy`");

    call["dateOrder"] = json!("DMY");
    app.change("import_statement", call).await;
    assert_eq!(
        app.rows("SELECT date, flow FROM transactions").await,
        json!([["2026-04-03", -12.34]])
    );
}

#[tokio::test]
async fn an_import_waits_its_turn_and_lands_while_other_edits_are_saved() {
    let app = App::with_expenses().await;
    let rows: String = (1..=1000)
        .map(|row| format!("2025-06-{:02},Shop,{row}.50,\n", row % 28 + 1))
        .collect();
    let statement = format!("Date,Payee,Debit,Credit\n{rows}");
    let file = app.upload("bank.csv", statement.as_bytes()).await;

    let turn = app.finance.reports.heavy_work().turn(app.user.id).await;
    let call = json!({ "file": file, "account": "Main" });
    let mut proposing = Box::pin(app.propose("import_statement", call));
    assert!(
        timeout(Duration::from_millis(500), &mut proposing)
            .await
            .is_err()
    );
    drop(turn);
    let card = proposing.await;

    let is_done = Cell::new(false);
    let approving = async {
        app.approve(&card).await;
        is_done.set(true);
    };
    let editing = async {
        while !is_done.get() {
            app.log(json!([{ "amount": "0.01", "type": "expense", "account": "Cash" }]))
                .await;
        }
    };
    tokio::join!(approving, editing);
    let sql = "SELECT COUNT(*) FROM transactions WHERE account = 'Main'";
    assert_eq!(app.rows(sql).await, json!([[1000]]));
}
