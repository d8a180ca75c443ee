use agent::{Decision, Log};
use serde_json::json;

use super::support::{answer, decide, offline};
use crate::support::{App, assert_has};

const CLEAR: &[u8] = b"Date,Payee,Debit,Credit\n2026-01-05,Deli,12.34,\n2026-01-20,Acme,,900.00\n";
const UNCLEAR_DATES: &[u8] = b"Date,Payee,Debit,Credit\n03/04/2026,Deli,12.34,\n";

async fn attach(app: &App, thread: &str, text: &str, contents: &[&[u8]]) -> Log {
    let mut files = Vec::new();
    for (content, name) in contents.iter().zip(["first", "second"]) {
        files.push(app.upload(name, content).await);
    }
    app.chat_with_files(thread, text, files).await
}

#[tokio::test]
async fn an_attached_statement_is_imported_once_approved() {
    let app = offline(App::new().await).await;
    attach(
        &app,
        &app.thread().await,
        "Import this into Checking",
        &[CLEAR],
    )
    .await;
    assert_has(decide(&app, Decision::Approve).await, "“first”: Done: ");
    let rows = app
        .rows("SELECT account, flow FROM transactions ORDER BY date")
        .await;
    assert_eq!(rows, json!([["Checking", -12.34], ["Checking", 900]]));
}

#[tokio::test]
async fn each_files_question_is_asked_and_answered_in_turn() {
    let app = offline(App::new().await).await;
    let thread = app.thread().await;
    let other = b"Posted;Description;Money out;Money in\n05/06/2026;Market;30.21;\n";
    let files = [UNCLEAR_DATES, other];
    let asked = answer(&attach(&app, &thread, "import these into Joint", &files).await);
    assert!(asked.starts_with("“first”: "), "{asked}");
    assert!(!asked.contains("“second”"), "{asked}");
    assert_has(asked, "Reply “day first” or “month first”.");

    assert_has(
        answer(&app.chat(&thread, "no idea").await),
        "I have not answered",
    );
    app.chat(&thread, "Day first.").await;
    assert_has(decide(&app, Decision::Approve).await, "“second”: ");
    app.chat(&thread, "the dates are month first").await;
    decide(&app, Decision::Approve).await;
    let rows = app
        .rows("SELECT date, account FROM transactions ORDER BY date")
        .await;
    assert_eq!(
        rows,
        json!([["2026-04-03", "Joint"], ["2026-05-06", "Joint"]])
    );
}

#[tokio::test]
async fn a_question_about_signs_takes_a_short_reply() {
    let app = offline(App::new().await).await;
    let thread = app.thread().await;
    let file = b"Date,Payee,Amount\n2026-01-05,Alder,12.34\n2026-01-20,Birch,15.00\n";
    assert_has(
        answer(&attach(&app, &thread, "", &[file]).await),
        "Reply “positive is spending”",
    );
    app.chat(&thread, "positive is spending").await;
    decide(&app, Decision::Approve).await;
    assert_eq!(
        app.rows("SELECT flow FROM transactions ORDER BY date")
            .await,
        json!([[-12.34], [-15]])
    );
}

#[tokio::test]
async fn a_file_with_words_not_understood_waits_for_a_plain_request() {
    let app = offline(App::new().await).await;
    let thread = app.thread().await;
    let log = attach(&app, &thread, "import only the January rows", &[CLEAR]).await;
    assert_has(answer(&log), "nothing was imported");
    app.chat(&thread, "import it").await;
    assert_eq!(app.pending().await.len(), 1);
}

#[tokio::test]
async fn a_pdf_is_said_to_need_a_model() {
    let app = offline(App::new().await).await;
    let log = attach(
        &app,
        &app.thread().await,
        "log this receipt",
        &[b"%PDF-1.7\n"],
    )
    .await;
    assert_has(answer(&log), "needs an AI model");
}

#[tokio::test]
async fn a_pdf_that_does_not_add_up_is_refused_with_the_place() {
    let app = offline(App::new().await).await;
    let pdf = include_bytes!("../../../../pdf-text/tests/fixtures/misprinted.pdf");
    let log = attach(&app, &app.thread().await, "import this", &[pdf]).await;
    assert_has(answer(&log), "the balance after");
    assert!(app.pending().await.is_empty());
}

#[tokio::test]
async fn unclear_columns_are_left_to_the_import_page() {
    let app = offline(App::new().await).await;
    let file = b"2026-01-05,Alder,12.34,77.10\n2026-01-20,Birch,15.00,31.99\n";
    let log = attach(&app, &app.thread().await, "", &[file]).await;
    assert_has(answer(&log), "[Import](/import)");
}

#[tokio::test]
async fn a_statement_is_kept_for_a_week_from_its_last_preview() {
    let app = App::new().await;
    let store = app.ledger.store();
    let uploaded = store.clock().now();
    let days_later = |days: i64| {
        store
            .clock()
            .set(uploaded + jiff::SignedDuration::from_hours(24 * days))
    };
    let previewed = app.upload("previewed", CLEAR).await;
    let forgotten = app.upload("forgotten", UNCLEAR_DATES).await;

    days_later(6);
    let card = app
        .propose("import_statement", json!({ "file": previewed }))
        .await;
    app.agent
        .decide(&app.user, &card.id, Decision::Deny { reason: None })
        .await
        .unwrap();
    days_later(8);
    store.run_due_jobs(&app.agent.jobs()).await.unwrap();

    let is_kept = async |id| agent::File::load(store, app.user.id, id).await.is_ok();
    assert!(is_kept(&previewed).await);
    assert!(!is_kept(&forgotten).await);
}

#[tokio::test]
async fn fees_are_asked_about_and_an_unknown_balance_is_named() {
    let app = offline(App::new().await).await;
    let thread = app.thread().await;
    let file = b"Date,Payee,Amount,Fee\n2026-03-02,Parcelbird,-20.00,1.50\n";
    let asked = answer(&attach(&app, &thread, "import it into Joint", &[file]).await);
    assert_has(asked, "Reply “fees are included” or “fees are extra”.");
    app.chat(&thread, "The fees are extra.").await;
    let done = decide(&app, Decision::Approve).await;
    assert_has(done, "The balance is unknown for Joint");
    let rows = app.rows("SELECT flow FROM transactions").await;
    assert_eq!(rows, json!([[-21.5]]));
}
