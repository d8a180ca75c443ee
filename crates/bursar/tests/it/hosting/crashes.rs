//! A full disk, `kill -9` and SIGTERM.

use std::process::{Output, Stdio};

use serde_json::json;
use testkit::{TestDatabase, says};
use tokio::process::Command;

use super::household::{Household, dump, strings};
use crate::support::waiting::{eventually, read_until};
use crate::support::{Events, Install};

const ROWS: usize = 40_000;
const IMPORT: [&str; 6] = [
    "import",
    "large.csv",
    "--account",
    "Large",
    "--currency",
    "USD",
];

/// SQLite with the sample ledger, and a large statement beside it.
async fn before_a_large_import() -> Install {
    let install = Install::on(TestDatabase::sqlite());
    install.run(&["sample-data"]).await;
    let mut statement = String::from("Date,Payee,Amount\n");
    for number in 0..ROWS {
        let month = number % 12 + 1;
        let day = number % 28 + 1;
        let dollars = number % 90;
        statement += &format!("2020-{month:02}-{day:02},Shop number {number},-{dollars}.25\n");
    }
    install.write("large.csv", statement);
    install
}

/// Writes past the size limit fail as they do on a full disk.
async fn run_with_room_for(install: &Install, kibibytes: usize, arguments: &[&str]) -> Output {
    // `ulimit` counts blocks of 512 bytes.
    let blocks = kibibytes * 2;
    let script = format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" "$@""#);
    let mut shell = install.program("/bin/sh");
    shell
        .args(["-c", &script, &Install::binary()])
        .args(arguments);
    shell.output().await.unwrap()
}

async fn assert_intact(install: &Install) {
    let store = install.open_store().await;
    assert_eq!(strings(&store, "PRAGMA integrity_check").await, ["ok"]);
}

#[tokio::test]
async fn a_full_disk_fails_an_import_a_backup_or_a_restore_and_leaves_the_old_ledger() {
    let large = before_a_large_import().await;
    let before = dump(&large).await;
    let output = run_with_room_for(&large, 2048, &IMPORT).await;
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(dump(&large).await, before);
    assert_intact(&large).await;
    large.run(&IMPORT).await;

    let output = run_with_room_for(&large, 2048, &["backup", "copy"]).await;
    assert_eq!(output.status.code(), Some(1));
    let mut left = large.file_names().into_iter();
    assert_eq!(
        left.find(|name| name == "copy" || name.starts_with('.')),
        None
    );

    // The small backup fits, but the present data cannot be saved first.
    let small = Install::on(TestDatabase::sqlite());
    let file = small.folder().join("small");
    small.run(&["token"]).await;
    small.run(&["backup", "small"]).await;
    let failed = run_with_room_for(&large, 2048, &["restore", file.to_str().unwrap()]).await;
    assert!(String::from_utf8_lossy(&failed.stderr).contains("nothing was restored"));
    let rows = large
        .rows("SELECT COUNT(*) FROM transactions WHERE account = 'Large'")
        .await;
    assert_eq!(rows, json!([[ROWS]]));
}

#[tokio::test]
async fn a_kill_during_a_large_import_leaves_the_old_ledger_or_the_new_one() {
    let install = before_a_large_import().await;
    let before = dump(&install).await;
    let log = install.folder().join("bursar.db-wal");
    let mut import = install
        .command(&IMPORT)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the import to be partly on disk", async || {
        log.metadata().is_ok_and(|log| log.len() > 1 << 20)
    })
    .await;
    import.kill().await.unwrap();

    assert_intact(&install).await;
    let after = dump(&install).await;
    let is_old_ledger = after == before;
    let is_new_ledger = after["transactions"].len() == before["transactions"].len() + ROWS;
    assert!(is_old_ledger || is_new_ledger);
    install.run(&IMPORT).await;
    let rows = install
        .rows("SELECT COUNT(*) FROM transactions WHERE account = 'Large'")
        .await;
    assert_eq!(rows, json!([[ROWS]]));
}

#[tokio::test]
async fn sigterm_keeps_the_answer_so_far_and_exits_cleanly() {
    let Household {
        model,
        install,
        mut server,
    } = Household::new().await;
    let install = install.with(
        "BURSAR_ADDR",
        &server.url.replace("http://127.0.0.1", "0.0.0.0"),
    );
    assert_eq!(install.run(&["health"]).await, "ok");
    model.then([says("Half an answer").hanging()]);
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "answer").await;

    let signal = format!("kill -TERM {}", server.process.id().unwrap());
    Command::new("sh")
        .args(["-c", &signal])
        .status()
        .await
        .unwrap();
    assert_eq!(Events::read(running).await.status(), "stopped");
    assert!(server.process.wait().await.unwrap().success());
    assert!(!server.log().contains("cut off"), "{}", server.log());
    let message = install.refusal(&["health"]).await;
    assert!(message.contains("no server answers"));

    let install = install.with("BURSAR_ADDR", "127.0.0.1:0");
    let server = install.serve().await;
    let events = owner.at(&server.url).replay(&thread).await;
    assert_eq!(events.text(), "Half an answer");
}

#[tokio::test]
async fn many_processes_can_create_one_database_at_the_same_moment() {
    let install = Install::new().await;
    let tokens = futures::future::join_all((0..8).map(|_| install.run(&["token"]))).await;
    let tables = dump(&install).await;
    assert_eq!(tables["users"].len(), 1);
    assert_eq!(tables["credentials"].len(), tokens.len());
}
