//! `bursar connect` and `bursar sync`, and the Connections pages in a browser.

use std::process::Stdio;

use serde_json::{Value, json};
use store::Clock;
use testkit::banks::{APPLICATION_ID, Banks, Outage, application_key};
use tokio::io::AsyncWriteExt;

use crate::support::waiting::eventually;
use crate::support::{Browser, Install};

const COUNT: &str = "SELECT COUNT(*) FROM transactions";

async fn install_beside_a_bank() -> (Install, Banks) {
    let banks = Banks::start(Clock::default()).await;
    banks
        .world()
        .open("Harbor Bank", "Checking", "USD")
        .opening_cents = 250_000;
    banks.world().open("Harbor Bank", "Credit Card", "USD");
    banks.book("Checking", 40, -1250, "Corner Grocer");
    banks.book("Credit Card", 2, -350, "Bean There");
    let install = Install::new()
        .await
        .with("BURSAR_ENABLE_BANKING_URL", &banks.enable_banking_url())
        .with("BURSAR_ECB_URL", &banks.ecb_url());
    (install, banks)
}

/// Returns what it printed.
async fn connect(install: &Install, banks: &Banks) -> String {
    let mut command = install.command(&["connect", "simplefin"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let token = banks.setup_token();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(token.as_bytes())
        .await
        .unwrap();
    let output = child.wait_with_output().await.unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn the_commands_connect_sync_and_exit_1_on_a_failure() {
    let (install, banks) = install_beside_a_bank().await;
    let printed = connect(&install, &banks).await;
    assert!(
        printed.contains("Credit Card, a new card account"),
        "{printed}"
    );
    assert_eq!(
        install.run(&["sync"]).await,
        "SimpleFIN (Harbor Bank): 2 new transactions."
    );

    banks.revoke_tokens();
    let output = install.try_run(&["sync", "--json"]).await;
    assert_eq!(output.status.code(), Some(1));
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        printed["connections"][0]["error"]
            .as_str()
            .unwrap()
            .contains("setup token")
    );
}

#[tokio::test]
async fn a_sync_that_is_killed_leaves_nothing_and_a_server_then_does_it_unasked() {
    let (install, banks) = install_beside_a_bank().await;
    connect(&install, &banks).await;
    banks.world().requests.clear();
    banks.world().outage = Some(Outage::Hang);
    let mut syncing = install.command(&["sync"]).spawn().unwrap();
    eventually("a request", async || !banks.world().requests.is_empty()).await;
    syncing.kill().await.unwrap();
    assert_eq!(install.rows(COUNT).await, json!([[0]]));

    banks.world().outage = None;
    let server = install.serve().await;
    eventually("the rows", async || {
        install.rows(COUNT).await == json!([[2]])
    })
    .await;
    assert!(!server.log().contains(&banks.passwords()[0]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_connects_simplefin_and_shows_its_trouble() {
    let (install, banks) = install_beside_a_bank().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/settings/connections").await;
    browser.screenshot("connections-none").await;
    browser.click("[aria-label='Connect with SimpleFIN']").await;
    browser.fill("[name=token]", &banks.setup_token()).await;
    browser.screenshot("connections-token").await;
    browser.click("dialog .primary").await;
    browser.find("#links").await;
    browser.screenshot("connections-links").await;
    browser.press("Save and sync").await;
    browser.sees(".panel", "Last synced").await;
    assert_eq!(install.rows(COUNT).await, json!([[2]]));

    browser.press("Turn on").await;
    browser.sees("h2", "European Central Bank").await;
    banks.world().account("Checking").is_locked = true;
    browser.click("[hx-post$='/sync']").await;
    browser.sees(".notice", "Sign in to that bank again").await;
    browser.screenshot("connections").await;
    browser.visit("/overview").await;
    browser.sees(".notice", "Sign in to that bank again").await;
    browser.screenshot("connections-trouble").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_goes_to_the_bank_and_back() {
    const SETUP: &str = "/settings/connections/enable-banking";
    let (install, banks) = install_beside_a_bank().await;
    let server = install.serve().await;
    banks.world().enable_banking.redirect_urls = vec![format!("{}{SETUP}/return", server.url)];
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit(SETUP).await;
    browser.screenshot("connections-application").await;
    browser.fill("[name=id]", APPLICATION_ID).await;
    browser.fill("[name=key]", &application_key()).await;
    browser.press("Save").await;
    browser.select("[name=country]", "FI").await;
    browser.press("Show banks").await;
    browser.find("[name=bank]").await;
    browser.screenshot("connections-bank").await;
    browser.press("Go to the bank").await;
    browser.press("Save and sync").await;
    browser.sees(".panel", "Consent until").await;
    browser.screenshot("connections-consent").await;
    assert_eq!(install.rows(COUNT).await, json!([[2]]));
    browser.assert_no_errors().await;
}
