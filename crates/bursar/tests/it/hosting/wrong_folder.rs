//! Commands that are started without the server's settings.

use std::collections::BTreeMap;
use std::process::Stdio;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::support::Install;
use crate::support::text::between;

#[tokio::test]
async fn a_command_that_needs_a_ledger_does_not_make_an_empty_one() {
    let install = Install::new().await;
    for arguments in [
        &["mcp"][..],
        &["export", "--output", "ledger.csv"],
        &["undo"],
        &["backup", "today.bursar"],
        &["user", "reset-password"],
    ] {
        let message = install.refusal(arguments).await;
        assert!(message.contains("--directory"), "{arguments:?}: {message}");
    }
    assert!(install.file_names().is_empty());
    if let Some(url) = install.database.postgres_url() {
        assert!(!store::Store::is_in_postgres(url).await.unwrap());
    }
}

#[derive(Deserialize)]
struct StdioConfig {
    command: String,
    args: Vec<String>,
    env: BTreeMap<String, String>,
}

fn stdio_config_in(page: &str) -> StdioConfig {
    let shown = between(page, r#"id="mcp-stdio">"#, "</pre>");
    let mut listing: Value = shown.replace("&#34;", "\"").parse().unwrap();
    serde_json::from_value(listing["mcpServers"]["bursar"].take()).unwrap()
}

/// Runs a query as an assistant would, from a folder with another project's `.env`.
async fn query_as_assistant(config: StdioConfig, query: &str) -> Value {
    let project = tempfile::tempdir().unwrap();
    std::fs::write(project.path().join(".env"), "DATABASE_URL=not-ours").unwrap();
    let mut process = Command::new(config.command)
        .args(config.args)
        .env_clear()
        .envs(config.env)
        .current_dir(project.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let greeting = json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": { "name": "test", "version": "1" },
    });
    let call = json!({ "name": "run_sql", "arguments": { "query": query } });
    let mut input = process.stdin.take().unwrap();
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": greeting }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ] {
        input
            .write_all(format!("{message}\n").as_bytes())
            .await
            .unwrap();
    }
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let _greeted = lines.next_line().await.unwrap();
    let answer: Value = lines.next_line().await.unwrap().unwrap().parse().unwrap();
    let text = answer["result"]["content"][0]["text"].as_str().unwrap();
    text.parse::<Value>().unwrap()["rows"].take()
}

#[tokio::test]
async fn the_mcp_configuration_in_settings_works_from_any_folder() {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let mut serve = install.command(&[]);
    if let Some(url) = install.database.postgres_url() {
        install.write(".env", format!("DATABASE_URL='{url}'"));
        serve.env_remove("DATABASE_URL");
    }
    let server = install.serve_with(serve).await;
    let owner = install.session(&server, "owner").await;
    let page = owner.page("/settings/access").await;
    assert!(page.contains(&format!("{}/mcp", server.url)) && !page.contains("postgres:"));

    let count = "SELECT COUNT(*) FROM transactions";
    let rows = query_as_assistant(stdio_config_in(&page), count).await;
    assert_eq!(rows, install.rows(count).await);

    install.run(&["user", "add", "ana"]).await;
    let ana = install.session(&server, "ana").await;
    assert!(!ana.page("/settings/access").await.contains("mcp-stdio"));
}

#[tokio::test]
async fn mcp_refuses_the_empty_ledger_that_another_command_left() {
    let install = Install::on(testkit::TestDatabase::sqlite());
    let home = install.folder().to_str().unwrap().to_owned();
    let install = install.with("BURSAR_DATA_DIR", "").with("HOME", &home);
    install.run(&["token"]).await;
    let refusal = install.refusal(&["mcp"]).await;
    assert!(refusal.contains("has never been used"), "{refusal}");
}
