//! The Approvals page.

use serde_json::{Value, json};
use store::credentials::{self, Kind};

use crate::support::{Member, Site};

/// Calls a tool as an assistant connected over MCP does. Returns the approval's id.
async fn propose(site: &Site, member: &Member, tool: &str, arguments: Value) -> String {
    let token = credentials::issue(&site.store, member.user.id, Kind::McpToken, "Assistant");
    let bearer = format!("Bearer {}", token.await.unwrap());
    let call = json!({
        "jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": { "name": tool, "arguments": arguments },
    });
    let request = site.stranger().post("/mcp").json(call);
    let reply = request
        .header("authorization", &bearer)
        .header("accept", "application/json, text/event-stream")
        .await;
    let reply = reply.accepted().json();
    let text = reply["result"]["content"][0]["text"].as_str().unwrap();
    let result: Value = text.parse().unwrap();
    let (_, id) = result["url"].as_str().unwrap().rsplit_once('/').unwrap();
    id.to_owned()
}

/// The first value of the attribute that begins with `prefix`.
fn attribute(page: &str, name: &str, prefix: &str) -> String {
    let (_, rest) = page.split_once(&format!("{name}=\"{prefix}")).unwrap();
    let (value, _) = rest.split_once('"').unwrap();
    format!("{prefix}{value}")
}

/// Approves a card from the Approvals page. Returns the address that the page then has.
async fn approve(member: &Member, id: &str) -> String {
    let page = member.page("/approvals").await;
    let path = format!("/approvals/{id}");
    member.submit(&path, &[("decision", "approve")]).await;
    attribute(&page, "hx-replace-url:inherited", "/approvals")
}

#[tokio::test]
async fn an_approval_from_mcp_stays_on_the_page_as_done_and_can_be_undone() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let row = json!({ "amount": 7, "type": "expense", "payee": "Kiosk" });
    let arguments = json!({ "transactions": [row] });
    let id = propose(&site, &owner, "log_transactions", arguments).await;

    let address = approve(&owner, &id).await;
    let page = owner.page(&address).await;
    assert!(page.contains("aria-label=\"Done: "), "{page}");
    let undo = attribute(&page, "hx-post", "/changes/");
    owner.submit(&undo, &[]).await;
    let page = owner.page(&address).await;
    assert!(page.contains("aria-label=\"Undone: "), "{page}");
    assert_eq!(owner.rows("SELECT id FROM transactions").await, json!([]));

    let redo = attribute(&owner.page("/activity").await, "hx-post", "/changes/");
    owner.submit(&redo, &[]).await;
    let page = owner.page(&address).await;
    assert!(page.contains("aria-label=\"Done: "), "{page}");
    owner
        .submit(&attribute(&page, "hx-post", "/changes/"), &[])
        .await;
    assert_eq!(owner.rows("SELECT id FROM transactions").await, json!([]));

    let guest = site.member("guest").await;
    assert!(!guest.page(&address).await.contains("Kiosk"));
}

#[tokio::test]
async fn an_approval_that_changed_nothing_says_so_and_offers_no_undo() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let row = owner.spend("2026-03-01", "4.20", "Bakery").await;
    let arguments = json!({ "query": "SELECT id FROM transactions" });
    let id = propose(&site, &owner, "delete_transactions", arguments).await;
    owner.delete(&format!("/transactions/{row}")).await;

    let page = owner.page(&approve(&owner, &id).await).await;
    assert!(
        page.contains("aria-label=\"Out of date, so not done: "),
        "{page}"
    );
    assert!(!page.contains("/undo"), "{page}");
}
