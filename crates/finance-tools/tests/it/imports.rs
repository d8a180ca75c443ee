use std::cell::Cell;
use std::time::Duration;

use agent::ApprovalStatus;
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
async fn an_import_lands_while_other_edits_are_saved() {
    let app = App::with_expenses().await;
    let rows: String = (1..=1000)
        .map(|row| format!("2025-06-{:02},Shop,{row}.50,\n", row % 28 + 1))
        .collect();
    let statement = format!("Date,Payee,Debit,Credit\n{rows}");
    let file = app.upload("bank.csv", statement.as_bytes()).await;

    let call = json!({ "file": file, "account": "Main" });
    let card = app.propose("import_statement", call).await;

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

/// Runs `work`, which must wait while other heavy work of the user's is writing.
async fn behind_heavy_work<T>(app: &App, work: impl Future<Output = T>) -> T {
    let turn = app.finance.reports.heavy_work().turn(app.user.id).await;
    let mut work = Box::pin(work);
    let wait = Duration::from_millis(300);
    assert!(timeout(wait, &mut work).await.is_err());
    app.log(json!([{ "amount": "0.01", "type": "expense" }]))
        .await;
    drop(turn);
    work.await
}

#[tokio::test]
async fn a_skill_is_checked_in_its_turn() {
    let app = App::new().await;
    let skill = json!({ "name": "brief", "description": "Style", "instructions": "Be brief." });
    let card = behind_heavy_work(&app, app.propose("save_skill", skill)).await;
    assert_eq!(app.approve(&card).await.status, ApprovalStatus::Approved);
}

#[tokio::test]
async fn files_are_previewed_and_approved_in_their_turn_even_when_stale() {
    for tool in ["import_statement", "log_document"] {
        let app = App::new().await;
        let call = if tool == "import_statement" {
            let statement = b"Date,Payee,Debit,Credit\n2026-01-20,Deli,12.34,\n";
            json!({ "file": app.upload("bank.csv", statement).await, "account": "Main" })
        } else {
            let receipt = json!({ "amount": "12.34", "payee": "Deli", "date": "2026-01-20" });
            json!({ "file": app.upload("scan.pdf", b"%PDF-1.4 ").await, "receipts": [receipt] })
        };
        let card = behind_heavy_work(&app, app.propose(tool, call)).await;

        let typed =
            json!({ "amount": "12.34", "type": "expense", "payee": "Deli", "date": "2026-01-20" });
        app.log(json!([typed])).await;
        let decided = behind_heavy_work(&app, app.approve(&card)).await;
        assert_eq!(decided.status, ApprovalStatus::Stale, "{tool}");
        let decided = app.approve(&app.pending().await[0]).await;
        assert_eq!(decided.status, ApprovalStatus::Approved, "{tool}");
    }
}
