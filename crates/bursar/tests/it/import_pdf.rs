//! PDF statements on the command line and in a browser.

use serde_json::json;

use crate::support::{Browser, Install};

const LOCKED: &[u8] = include_bytes!("../../../pdf-text/tests/fixtures/locked.pdf");

#[tokio::test]
async fn the_command_reads_a_pdf_and_says_how_to_open_a_locked_one() {
    let install = Install::new().await;
    install.write(
        "march.pdf",
        include_bytes!("../../../pdf-text/tests/fixtures/statement.pdf"),
    );
    install.write("locked.pdf", LOCKED);
    let output = install
        .try_run(&["import", "locked.pdf", "march.pdf"])
        .await;
    assert_eq!(output.status.code(), Some(1));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("--password-stdin"), "{printed}");
    assert!(printed.contains("agree to the cent"), "{printed}");
    assert_eq!(
        install.rows("SELECT balance FROM accounts").await,
        json!([[1137.45]])
    );
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_a_wrong_password_is_called_wrong_and_the_right_one_opens_the_pile() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/import").await;
    for name in ["march.pdf", "copy.pdf"] {
        install.write(name, LOCKED);
        let path = install.folder().join(name);
        browser.pick_file("#picker", &path).await;
    }
    browser.sees_count("[type=password]", 2).await;

    browser.type_into("[type=password]", "tide").await;
    browser.click("[name=open]").await;
    browser.sees(".problem", "does not open").await;
    browser.sees_count("[aria-busy=true]", 0).await;
    assert!(browser.texts(".problem").await[0].contains("does not open"));

    browser.type_into("[type=password]", "-pool-7").await;
    browser.click("[name=open]").await;
    browser.sees_count("[name=apply]", 2).await;
    browser.assert_no_errors().await;
}
