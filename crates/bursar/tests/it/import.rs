//! Importing through the command, the API, a chat and the page.

use serde_json::{Value, json};
use testkit::{ScriptedModel, calls, says};

use crate::support::text::between;
use crate::support::waiting::eventually;
use crate::support::{Browser, Client, Events, Install};

const CHECKING: &str = "Steadfast Harbor Bank: account statement\n\n\
    Date,Description,Amount,Balance\n\
    2026-01-02,Lumenworks Payroll,\"2,500.00\",\"2,600.00\"\n\
    2026-01-03,Alder Court rent,\"-1,234.56\",\"1,365.44\"\n\
    2026-01-12,TACO COMET,-18.40,\"1,347.04\"\n\
    2026-01-20,BANKCO EPAY,-80.00,\"1,267.04\"\n";
const CARD: &str = "Date,Description,Amount\n\
    2026-01-05,Ninepin Lanes,-50.00\n\
    2026-01-06,Dogear Books,-20.00\n\
    2026-01-07,Slow Pour Coffee,-10.00\n\
    2026-01-22,PAYMENT THANK YOU,80.00\n";
const UNCLEAR: &str = "Date,Description,Debit,Credit\n02/03/2026,Northgate Kiosk,4.00,\n";
const COUNT: &str = "SELECT COUNT(*) FROM transactions";
const SPENT: &str = "SELECT SUM(amount_minor) FROM transactions WHERE type = 'expense'";

async fn import(install: &Install, arguments: &[&str]) -> Value {
    let arguments = [&["import", "--json"], arguments].concat();
    install.run(&arguments).await.parse().unwrap()
}

#[tokio::test]
async fn the_command_previews_imports_once_and_is_undone() {
    let install = Install::new().await;
    install.write("bank.csv", CHECKING);
    let dry = import(&install, &["bank.csv", "--account", "Main", "--dry-run"]).await;
    assert_eq!(install.rows(COUNT).await, json!([[0]]));
    assert_eq!(dry["rows"], 4);
    assert_eq!(dry["added"], 4);
    assert_eq!(dry["duplicates"], 0);
    assert_eq!(dry["net"], json!({ "USD": "1167.04" }));
    assert_eq!(dry["first_date"], "2026-01-02");
    assert_eq!(dry["last_date"], "2026-01-20");
    assert_eq!(dry["warnings"], json!([]));
    assert_eq!(dry["skipped"][0]["line"], 1);

    // Two at once: the slower finds its rows already there.
    let arguments = ["bank.csv", "--account", "Main"];
    let (one, other) = tokio::join!(import(&install, &arguments), import(&install, &arguments));
    let added = |report: Value| report["added"].as_u64().unwrap();
    assert_eq!(added(one) + added(other), 4);
    assert_eq!(install.rows(SPENT).await, json!([[133_296]]));
    let printed = install.run(&["import", "bank.csv"]).await;
    assert!(printed.starts_with("Nothing new in bank.csv."));

    install.run(&["undo"]).await;
    assert_eq!(install.rows(COUNT).await, json!([[0]]));
}

#[tokio::test]
async fn the_command_takes_an_answer_about_fees_and_says_that_a_balance_is_unknown() {
    let install = Install::new().await;
    install.write(
        "post.csv",
        "Date,Payee,Amount,Fee\n2026-03-02,Parcelbird,-20.00,1.50\n",
    );
    let printed = install
        .run(&["import", "post.csv", "--fees", "extra"])
        .await;
    assert!(printed.contains("balance is unknown for Post"), "{printed}");
    assert_eq!(install.rows(SPENT).await, json!([[2150]]));
    let again = import(&install, &["post.csv"]).await;
    assert_eq!(again["accounts"][0]["balance_known"], false);
}

#[tokio::test]
async fn the_command_asks_with_status_3_and_refuses_with_status_1() {
    let install = Install::new().await;
    install.write("unclear.csv", UNCLEAR);
    install.write("notes.txt", "Remember the milk.");
    let asked = install.try_run(&["import", "unclear.csv", "--json"]).await;
    assert_eq!(asked.status.code(), Some(3));
    let question: Value = serde_json::from_slice(&asked.stdout).unwrap();
    assert_eq!(question["needs"], json!(["date_order"]));
    assert!(question["message"].as_str().unwrap().contains("02/03/2026"));
    for file in ["notes.txt", "missing.csv"] {
        let output = install.try_run(&["import", file]).await;
        assert_eq!(output.status.code(), Some(1));
    }
    assert_eq!(install.rows(COUNT).await, json!([[0]]));
    let answered = import(&install, &["unclear.csv", "--date-order", "dmy"]).await;
    assert_eq!(answered["first_date"], "2026-03-02");
}

#[tokio::test]
async fn a_windows_1252_file_keeps_its_names() {
    let install = Install::new().await;
    let file = b"Datum;Empf\xe4nger;Betrag\r\n20.01.2026;B\xe4ckerei M\xfcller;-1.234,56\r\n";
    install.write("konto.csv", file);
    import(&install, &["konto.csv", "--currency", "EUR"]).await;
    let rows = install
        .rows("SELECT payee, amount_minor, original_currency FROM transactions")
        .await;
    assert_eq!(rows, json!([["Bäckerei Müller", 123_456, "EUR"]]));
}

#[tokio::test]
async fn the_api_answers_as_the_command_does_and_old_uploads_are_deleted() {
    let install = Install::new().await;
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    install.write("bank.csv", CHECKING);
    let file = client.upload_file("bank.csv", CHECKING).await;
    let dry = client
        .post("/api/imports", json!({ "file": file, "dryRun": true }))
        .await;
    assert_eq!(
        dry.json::<Value>().await.unwrap(),
        import(&install, &["bank.csv", "--dry-run"]).await
    );
    let stranger = install.client(&server, "guest").await;
    let response = stranger.post("/api/imports", json!({ "file": file })).await;
    assert_eq!(response.status(), 404);

    let unclear = client.upload_file("unclear.csv", UNCLEAR).await;
    let asked = client
        .post("/api/imports", json!({ "file": unclear }))
        .await;
    assert_eq!(asked.status(), 422);
    assert_eq!(
        asked.json::<Value>().await.unwrap()["needs"],
        json!(["date_order"])
    );

    let store = install.open_store().await;
    sqlx::query("UPDATE files SET created_at = 0")
        .execute(store.writer())
        .await
        .unwrap();
    let response = client.post("/api/imports", json!({ "file": file })).await;
    assert_eq!(response.status(), 200);
    assert_eq!(install.rows(COUNT).await, json!([[4]]));

    // A server runs the jobs that are due when it starts.
    sqlx::query("UPDATE jobs SET due_at = 0")
        .execute(store.writer())
        .await
        .unwrap();
    let _second_server = install.serve().await;
    let is_deleted = async || client.get(&format!("/api/files/{unclear}")).await.status() == 404;
    eventually("the unused file to be deleted", is_deleted).await;
    let response = client.get(&format!("/api/files/{file}")).await;
    assert_eq!(response.status(), 200);
}

#[tokio::test]
async fn the_page_applies_only_what_it_showed_on_any_server() {
    let install = Install::new().await;
    let one = install.serve().await;
    let other = install.serve().await;
    let client = install.session(&one, "owner").await;
    let file = client.upload_file("visa.csv", CARD).await;
    let submit = async |client: &Client, fingerprint: &str| {
        let fields = [("file", file.as_str()), ("apply", fingerprint)];
        client.form("/import", &fields).await.text().await.unwrap()
    };
    let fingerprint = |html: &str| between(html, r#"name="apply" value=""#, "\"").to_owned();
    let shown = fingerprint(&submit(&client, "").await);

    install.write("bank.csv", CHECKING);
    import(&install, &["bank.csv"]).await;
    let again = submit(&client, &shown).await;
    assert!(
        again.contains("The ledger changed") && again.contains("Link as transfers"),
        "{again}"
    );
    assert_eq!(install.rows(COUNT).await, json!([[4]]));

    let page = submit(&client.at(&other.url), &fingerprint(&again)).await;
    assert!(page.contains("Done: Import 4"));
    let page = submit(&client, &fingerprint(&again)).await;
    assert!(page.contains("imported already"));
    assert_eq!(install.rows(COUNT).await, json!([[8]]));
}

async fn attach(client: &Client, thread: &str, files: &[&str]) -> reqwest::Response {
    let message = json!({ "text": "Import these", "files": files });
    client
        .post(&format!("/api/threads/{thread}/messages"), message)
        .await
}

#[tokio::test]
async fn a_model_sees_a_few_rows_also_when_the_import_fails() {
    let install = Install::new().await;
    let rows: String = (0..500)
        .map(|n| format!("2026-01-02,Parcelbird order,-{n}.25\n"))
        .collect();
    let statement = format!("Date,Description,Amount\n{rows}");
    let file = {
        let server = install.serve().await;
        let client = install.client(&server, "owner").await;
        client.upload_file("bank.csv", statement).await
    };
    let model = ScriptedModel::start([
        calls(
            "import_statement",
            json!({ "file": file, "currency": "JPY" }),
        ),
        calls(
            "import_statement",
            json!({ "file": file, "account": "Main" }),
        ),
        says("Imported."),
    ])
    .await;
    let install = install.with_model(&model);
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    let thread = client.new_thread().await;

    let notes = client.upload_file("notes.txt", "Remember the milk.").await;
    let refusal = attach(&client, &thread, &[&notes]).await;
    assert_eq!(refusal.status(), 422);
    let body = refusal.text().await.unwrap();
    assert!(body.contains("notes.txt is not a statement"));

    let events = Events::read(attach(&client, &thread, &[&file]).await).await;
    assert_eq!(
        events.each("approval", "summary"),
        ["Import 500 transactions from bank.csv into Main"]
    );
    assert_eq!(install.rows(COUNT).await, json!([[0]]));
    assert_eq!(client.approve(events.approval()).await.status(), "finished");
    assert_eq!(install.rows(COUNT).await, json!([[500]]));
    let sent = model.last_request().to_string();
    assert!(sent.contains("is no amount in JPY"));
    assert_eq!(sent.matches("Parcelbird").count(), 3);
}

#[tokio::test]
async fn with_no_model_two_files_are_imported_and_a_question_is_passed_on() {
    let install = Install::new().await;
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    let thread = client.new_thread().await;
    let bank = client.upload_file("bank.csv", CHECKING).await;
    let card = client.upload_file("visa.csv", CARD).await;
    let events = Events::read(attach(&client, &thread, &[&bank, &card]).await).await;
    let cards = events.each("approval", "id");
    client.approve(cards[0]).await;
    // The card's payment now has another side, which its first preview did not show.
    let again = client.approve(cards[1]).await;
    assert_eq!(install.rows(COUNT).await, json!([[4]]));
    client.approve(again.approval()).await;
    assert_eq!(install.rows(SPENT).await, json!([[133_296]]));

    let unclear = client.upload_file("unclear.csv", UNCLEAR).await;
    let asked = Events::read(attach(&client, &thread, &[&unclear]).await).await;
    assert!(asked.text().contains("02/03/2026"), "{asked:?}");
    let answered = client.say(&thread, "day first").await;
    client.approve(answered.approval()).await;
    let rows = install.rows("SELECT MAX(date) FROM transactions").await;
    assert_eq!(rows, json!([["2026-03-02"]]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_files_are_previewed_corrected_imported_and_undone() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser
        .say("Log $18.40 at Taco Comet under Dining on 2026-01-11")
        .await;
    browser.press("Approve").await;
    browser.sees_count(".card.approved", 1).await;
    browser.visit("/import").await;
    browser.screenshot("import-empty").await;
    let pick = async |name: &str, content: &str| {
        let path = install.write(name, content);
        browser.pick_file("#picker", &path).await;
    };
    let press = async |selector: &str| {
        browser.sees_count("[aria-busy=true]", 0).await;
        browser.click(selector).await;
    };

    pick("harbor.csv", CHECKING).await;
    let drop_file = format!(
        "const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([{}], 'visa.csv'));\
         document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true }}))",
        json!(CARD)
    );
    browser.script(&drop_file).await;
    browser.sees_count("[name=apply]", 2).await;
    browser
        .sees(".offers label:has(:checked)", "Taco Comet")
        .await;
    browser.press("1 line left out").await;
    browser.screenshot("import-preview").await;
    press("[name=apply]").await;
    browser
        .sees(
            ".statement:last-child .offers label:has(:checked)",
            "in Harbor",
        )
        .await;
    browser.screenshot("import-done").await;
    press("[name=apply]").await;
    browser.sees_count("[name=undo]", 2).await;
    assert_eq!(install.rows(SPENT).await, json!([[133_296]]));
    for left in [1, 0] {
        press("[name=undo]").await;
        browser.sees_count("[name=undo]", left).await;
    }
    assert_eq!(install.rows(SPENT).await, json!([[1840]]));

    browser.visit("/import").await;
    pick(
        "unclear.csv",
        "Date,Description,Debit,Credit,Remark\n02/03/2026,Card,4.00,,Northgate Kiosk\n",
    )
    .await;
    browser.sees(".question", "02/03/2026").await;
    browser.screenshot("import-question").await;
    press("[name=date_order][value=dmy]").await;
    browser.sees(".samples", "Mar 2, 2026").await;
    browser.press("Correct how the file is read").await;
    for (column, role) in [(2, "ignore"), (5, "payee")] {
        press(&format!(
            ".reading th:nth-child({column}) option[value={role}]"
        ))
        .await;
    }
    browser.sees_count("[aria-busy=true]", 0).await;
    browser.sees(".samples", "Northgate Kiosk").await;
    browser.fill("[name=account]", "Pocket\t").await;
    browser.sees("footer", "into Pocket").await;
    browser.screenshot("import-columns").await;
    press("[name=apply]").await;
    browser.sees(".receipt", "Done").await;
    let rows = install
        .rows("SELECT date, payee FROM transactions WHERE account = 'Pocket'")
        .await;
    assert_eq!(rows, json!([["2026-03-02", "Northgate Kiosk"]]));

    pick("notes.txt", "Remember the milk.").await;
    browser
        .sees(".problem", "does not look like a statement")
        .await;
    browser.assert_no_errors().await;
}
