//! Requests that several parts of the benchmark make.

use reqwest::Response;
use serde_json::json;

use crate::support::Client;

/// The whole body of a request that must succeed.
pub async fn body(response: Response) -> String {
    let status = response.status();
    let url = response.url().clone();
    let text = response.text().await.unwrap();
    assert!(status.is_success(), "{url} gave {status}: {text}");
    text
}

pub async fn try_query(client: &Client, sql: &str) -> Response {
    client.post("/api/query", json!({ "query": sql })).await
}

pub async fn query(client: &Client, sql: &str) -> String {
    body(try_query(client, sql).await).await
}

pub async fn undo(client: &Client) {
    body(client.post("/api/undo", json!({})).await).await;
}
