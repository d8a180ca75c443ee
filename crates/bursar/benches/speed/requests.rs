//! Requests that several parts of the benchmark make.

use reqwest::Response;
use serde_json::{Value, json};

use crate::support::{Client, Events};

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

/// Returns the file's id.
pub async fn upload(client: &Client, name: &str, content: impl Into<Vec<u8>>) -> String {
    let path = format!("/api/files?name={name}");
    let response = client.upload(&path, content).await;
    let saved: Value = body(response).await.parse().unwrap();
    saved["id"].as_str().unwrap().to_owned()
}

pub async fn say_in_new_thread(client: &Client, text: &str) -> Events {
    let thread = client.new_thread().await;
    client.say(&thread, text).await
}
