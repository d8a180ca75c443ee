//! What a query costs the server's own process, read from /proc.
#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::Install;
use crate::support::text::between;

fn peak_mib(process_id: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).unwrap();
    let kib: u64 = between(&status, "VmHWM:", "kB").trim().parse().unwrap();
    kib >> 10
}

#[tokio::test]
async fn json_that_is_gathered_from_many_rows_never_fills_the_server() {
    let install = Install::new().await;
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    let process_id = server.process.id().unwrap();
    let before = peak_mib(process_id);

    // JSON writes each of these characters as six, so this comes to 430 MB.
    let query = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 40000) \
        SELECT JSON_GROUP_OBJECT(printf('%.900c', char(1)), printf('%.900c', char(1))) FROM n";
    let response = client.post("/api/query", json!({ "query": query })).await;
    let refusal = response.text().await.unwrap();
    assert!(refusal.contains("was stopped"), "{refusal}");
    let growth = peak_mib(process_id).saturating_sub(before);
    assert!(growth < 64, "{growth} MiB");
}
