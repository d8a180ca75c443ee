//! `bursar balance`, and the Accounts page in a browser.

use serde_json::json;

use crate::support::{Browser, Install};

async fn record(install: &Install, arguments: &str) -> String {
    let mut command = vec!["balance"];
    command.extend(arguments.split(' '));
    install.run(&command).await
}

#[tokio::test]
async fn balances_are_recorded_exported_and_undone() {
    let install = Install::new().await;
    record(&install, "House 300000 --kind asset --date 2025-01-31").await;
    record(&install, "House 320000").await;
    record(&install, "Visa -40 --date 2025-01-31").await;
    let printed = record(&install, "Visa -55.50 --date 2025-02-28").await;
    let gap = "No transaction explains -$15.50 from 2025-02-01 to 2025-02-28.";
    assert!(printed.contains(gap), "{printed}");
    let sql = "SELECT kind, balance, unexplained FROM accounts ORDER BY name";
    let expected = json!([["asset", 320_000, 0], ["card", -55.5, -15.5]]);
    assert_eq!(install.rows(sql).await, expected);

    let journal = install.run(&["export", "--format", "journal"]).await;
    for posting in ["changes in value  -20000.00", "unexplained  15.50"] {
        assert!(journal.contains(posting), "{journal}");
    }
    let in_euros = ["balance", "Visa", "5", "--currency", "EUR"];
    assert!(install.refusal(&in_euros).await.contains("Visa is in USD"));
    let ahead = ["balance", "Visa", "5", "--date", "2190-01-01"];
    assert!(install.refusal(&ahead).await.contains("to today"));

    install.run(&["undo"]).await;
    assert_eq!(install.rows(sql).await[1], json!(["card", -40, 0]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_unknown_balance_is_given_on_the_accounts_page() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let header = "Date,Description,Amount";
    for (account, rows) in [
        (
            "Everyday",
            ",Balance\n2026-01-22,Kiosk,-1.00,999.00\n2026-01-29,Baker,-9.00,990.00",
        ),
        (
            "Everyday",
            ",Balance\n2026-03-22,Tailor,-10.00,890.00\n2026-03-29,Grocer,-5.00,885.00",
        ),
        (
            "Savings",
            ",Balance\n2026-01-22,Interest,2.00,502.00\n2026-02-22,Interest,2.00,504.00",
        ),
        ("Visa", "\n2026-01-23,Florist,-30.00"),
    ] {
        install.write("statement.csv", format!("{header}{rows}\n"));
        let import = [
            "import",
            "statement.csv",
            "--account",
            account,
            "--positive-is",
            "income",
        ];
        install.run(&import).await;
    }
    record(&install, "House 300000 --kind asset").await;

    browser.visit("/accounts").await;
    browser.screenshot("accounts").await;
    browser
        .fill("[placeholder='Negative if owed']", "-130")
        .await;
    browser
        .click("form:has([placeholder='Negative if owed']) button")
        .await;
    browser.sees(".account", "-$130.00").await;
    browser.click(".account a.number").await;
    browser.sees("#breakdown", "Unexplained").await;
    browser.screenshot("account").await;
    browser.assert_no_errors().await;
}
