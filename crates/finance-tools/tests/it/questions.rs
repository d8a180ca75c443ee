//! Listing and answering Review's questions from chat.

use importer::{Options, PositiveIs, Upload};
use ledger::Origin;
use serde_json::json;

use crate::support::*;

const LIST: &str = "SELECT kind, subject, rows, amount, spending_change FROM questions";

#[tokio::test]
async fn a_question_is_listed_and_answered_under_one_card() {
    let app = App::new().await;
    for (account, line) in [("Main", "Harbour,-400.00"), ("Joint", "Deposit,400.00")] {
        let file = format!("Date,Description,Amount\n2026-01-15,{line}\n2026-02-15,{line}\n");
        let options = Options {
            account: Some(account.into()),
            positive_is: Some(PositiveIs::Income),
            ..Options::default()
        };
        let upload = Upload::new("bank.csv", file.into());
        let imported = importer::import(&app.ledger, &app.user, &upload, &options, Origin::Cli);
        imported.await.unwrap();
    }
    let subject = "“Harbour” in Main and “Deposit” in Joint";
    assert_eq!(
        app.rows(LIST).await,
        json!([["transfer", subject, 2, 800, -800]])
    );

    let id = &app.rows("SELECT question_id FROM questions").await[0][0];
    let yes = json!({ "questionId": id, "answer": "yes" });
    let card = app.change("answer_question", yes.clone()).await.card;
    assert_has(json!(card), "Spending falls by $800.00");
    assert_eq!(app.rows(LIST).await, json!([]));
    let again = app.call("answer_question", yes).await;
    assert_refused(&again, "unknown_question", "questions table");
}
