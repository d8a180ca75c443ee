//! Transactions, Activity and the ledger's settings in a real browser.

use serde_json::json;

use crate::support::{Browser, Install};

const STATEMENT: &str = "Date,Description,Amount\n2026-03-14,QUILLON 4471,-9.00\n\
    2026-03-15,QUILLON 9920,-11.00\n2026-03-16,TARN SUPPLY,-84.20\n2026-03-17,PAYROLL,2000.00\n";

#[tokio::test]
#[ignore = "needs Chromium"]
async fn transactions_are_searched_edited_split_categorized_and_undone() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.write("bank.csv", STATEMENT);
    install
        .run(&["import", "bank.csv", "--account", "Main"])
        .await;
    browser.visit("/transactions").await;

    browser.fill("#search", "84.2").await;
    browser.sees("#totals", "1 transaction Spent $84.20").await;
    assert_eq!(
        browser.client.current_url().await.unwrap().query(),
        Some("q=84.2")
    );

    browser.click("[data-field=amount]").await;
    browser.fill(".editor [name=note]", "paint and seeds").await;
    browser.screenshot("editor").await;
    browser.press("Save").await;
    browser.sees(".ledger .hint", "paint and seeds").await;
    browser.sees_count(".editor", 0).await;
    let found = browser
        .script("return document.activeElement.className")
        .await;
    assert_eq!(found, "plain");

    browser.click(".ledger .plain").await;
    browser.press("Split").await;
    browser.press("Add a part").await;
    browser
        .fill(".split li:nth-child(1) [name=category]", "Home")
        .await;
    browser
        .fill(".split li:nth-child(1) [name=amount]", "60")
        .await;
    browser
        .fill(".split li:nth-child(3) [name=category]", "Garden")
        .await;
    browser.screenshot("split").await;
    browser.press("Save the split").await;
    browser.sees(".part", "Garden $24.20").await;

    browser.fill("#search", "quillon").await;
    browser.sees("#totals", "2 transactions").await;
    browser.sees_count("#filters.htmx-request", 0).await;
    browser.click("#tick-all").await;
    browser.fill("#bulk [name=category]", "Sport").await;
    browser.click("#bulk [name=always]").await;
    browser.screenshot("bulk").await;
    browser.press("Apply").await;
    browser.sees("[data-field=category]", "Sport").await;
    browser.sees_count(":checked[name=row]", 0).await;
    let rows = install.rows("SELECT pattern, category FROM rules").await;
    assert_eq!(rows, json!([["Quillon", "Sport"]]));

    browser.press("Add").await;
    browser.sees("dialog[open] h2", "Add a transaction").await;
    browser.fill("dialog [name=amount]", "3").await;
    browser.fill("dialog [name=payee]", "Quillon shop").await;
    browser.screenshot("add").await;
    browser.press("Add transaction").await;
    browser.sees("#totals", "3 transactions Spent $23.00").await;
    browser.assert_no_errors().await;

    browser.visit("/activity").await;
    browser.click(".changes tr:nth-child(2) .plain").await;
    browser.sees("dialog td", "Uncategorized → Sport").await;
    browser.screenshot("change").await;
    browser.click("dialog [data-close]").await;
    browser.click(".changes tr:nth-child(4) .quiet").await;
    browser
        .sees(".toast.problem", "Undo the later change “Split $84.20")
        .await;
    browser.click(".changes tr:nth-child(2) .quiet").await;
    browser
        .sees(".changes .undone", "Categorize 2 transactions as Sport")
        .await;
    browser.screenshot("undone").await;
    let left = "SELECT category FROM rules UNION SELECT category FROM transactions WHERE category = 'Sport'";
    assert_eq!(install.rows(left).await, json!([]));
}
