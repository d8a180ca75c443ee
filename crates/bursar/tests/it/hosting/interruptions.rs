//! A backup, a restore or a migration that is cut short leaves no copy of the data behind.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGKILL, SIGTERM};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, Executor, SqliteConnection};
use testkit::TestDatabase;
use tokio::io::AsyncWriteExt;
use tokio::process::Child;

use super::upgrades::sqlite_file;
use crate::support::{Install, PASSWORD};

fn scratch_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with(".bursar-")).collect()
}

async fn wait_for_scratch_file(folder: &Path) {
    let deadline = Instant::now() + Duration::from_secs(60);
    let has_file = |name: &String| folder.join(name).join("scratch.db").exists();
    while !scratch_names(folder).iter().any(has_file) {
        assert!(Instant::now() < deadline, "no scratch file appeared");
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

/// Returns the signal that the process died of.
async fn end(install: &Install, mut process: Child, signal: i32) -> Option<i32> {
    // Waiting would close it, and so let a restore go on.
    let _input = process.stdin.take();
    let kill = format!("kill -{signal} {}", process.id().unwrap());
    let sent = install
        .program("/bin/sh")
        .args(["-c", &kill])
        .status()
        .await;
    assert!(sent.unwrap().success());
    process.wait().await.unwrap().signal()
}

/// A restore that has read the start of a backup, and waits for the rest.
async fn half_restored(install: &Install) -> Child {
    let mut restore = install.command(&["restore", "-"]);
    let mut process = restore.stdin(Stdio::piped()).spawn().unwrap();
    let input = process.stdin.as_mut().unwrap();
    input.write_all(b"SQLite format 3").await.unwrap();
    wait_for_scratch_file(install.folder()).await;
    process
}

#[tokio::test]
async fn ctrl_c_or_a_request_to_end_removes_the_scratch_file() {
    let install = Install::new().await;
    for signal in [SIGINT, SIGTERM] {
        let restore = half_restored(&install).await;
        assert_eq!(end(&install, restore, signal).await, Some(signal));
        assert_eq!(scratch_names(install.folder()), [""; 0]);
    }
}

/// A released version's database, so large that the copy made before migrating it can be caught.
async fn awaiting_migration() -> Install {
    let install = Install::on(TestDatabase::sqlite());
    let options = SqliteConnectOptions::new().filename(install.write("bursar.db", sqlite_file()));
    let mut database = SqliteConnection::connect_with(&options).await.unwrap();
    let pad = "CREATE TABLE padding AS SELECT zeroblob(64 << 20) AS bytes";
    database.execute(pad).await.unwrap();
    database.close().await.unwrap();
    install
}

#[tokio::test]
async fn ctrl_c_during_a_migration_removes_the_scratch_file_and_loses_nothing() {
    // Neither ends by itself. A command dies at once, while the server winds down.
    for (name, dies_of) in [("mcp", Some(SIGINT)), ("serve", None)] {
        let install = awaiting_migration().await;
        let mut command = install.command(&[name]);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        let migrating = command.spawn().unwrap();
        wait_for_scratch_file(install.folder()).await;

        assert_eq!(end(&install, migrating, SIGINT).await, dies_of, "{name}");
        assert_eq!(scratch_names(install.folder()), [""; 0], "{name}");
        assert_eq!(install.run(&["user", "list"]).await, "owner\nguest");
    }
}

#[tokio::test]
async fn the_next_command_removes_what_a_crash_left_but_not_what_is_in_use() {
    let install = Install::new().await;
    let restore = half_restored(&install).await;
    install.run(&["token"]).await;
    assert_eq!(scratch_names(install.folder()).len(), 1);

    end(&install, restore, SIGKILL).await;
    install.run(&["token"]).await;
    assert_eq!(scratch_names(install.folder()), [""; 0]);
}

#[tokio::test]
async fn what_a_killed_backup_left_in_another_folder_does_not_outlive_its_user() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.session(&server, "owner").await;
    // So that the backup takes long enough to be caught.
    let uploader = install.client(&server, "owner").await;
    let uploaded = uploader
        .upload("/api/files?name=large.bin", vec![7; 16 << 20])
        .await;
    assert_eq!(uploaded.status(), 200);
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("today.bursar");
    let mut backup = install.command(&["backup"]).arg(file).spawn().unwrap();
    wait_for_scratch_file(elsewhere.path()).await;
    backup.kill().await.unwrap();
    assert_eq!(scratch_names(elsewhere.path()).len(), 1);

    let form = [("password", PASSWORD)];
    assert_eq!(
        owner
            .form("/settings/delete-everything", &form)
            .await
            .status(),
        204
    );
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
    assert_eq!(scratch_names(install.folder()), [""; 0]);
}
