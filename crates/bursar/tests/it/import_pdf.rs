//! PDF statements on the command line.

use serde_json::json;

use crate::support::Install;

#[tokio::test]
async fn the_command_reads_a_pdf_and_says_how_to_open_a_locked_one() {
    let install = Install::new().await;
    install.write(
        "march.pdf",
        include_bytes!("../../../pdf-text/tests/fixtures/statement.pdf"),
    );
    install.write(
        "locked.pdf",
        include_bytes!("../../../pdf-text/tests/fixtures/locked.pdf"),
    );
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
