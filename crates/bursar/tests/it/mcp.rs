use serde_json::{Value, json};

use crate::support::text::after_last;
use crate::support::{Client, Install};

const KIOSK: &str = "SELECT amount FROM transactions WHERE payee = 'Kiosk'";

const MCP_CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/mcp-client.js");

enum Transport {
    Http,
    Stdio,
}

async fn uses_the_ledger_over(transport: Transport) {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let server = install.serve().await;
    let mut node = install.program("node");
    node.env("PATH", std::env::var("PATH").unwrap())
        .env("BURSAR_PUBLIC_URL", &server.url)
        .arg(MCP_CLIENT);
    match transport {
        Transport::Http => {
            let token = install.run(&["token", "--mcp"]).await;
            node.args(["http", &format!("{}/mcp", server.url), &token]);
        }
        Transport::Stdio => {
            node.args(["stdio", &Install::binary()]);
        }
    }
    let output = node.output().await.unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();

    let is_read_only = |name: &str| {
        let tools = seen["tools"].as_array().unwrap();
        let tool = tools.iter().find(|tool| tool["name"] == name)?;
        tool["annotations"]["readOnlyHint"].as_bool()
    };
    assert_eq!(is_read_only("run_sql"), Some(true));
    assert_eq!(is_read_only("compare_payoff"), Some(true));
    assert_eq!(is_read_only("log_transactions"), Some(false));
    assert_eq!(is_read_only("edit_transactions"), Some(false));
    assert_eq!(is_read_only("import_statement"), None);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    assert!(text(&seen["imported"]).contains("no such tool"));
    assert!(text(&seen["instructions"]).contains("debt-payoff"));
    let prompts = seen["prompts"].as_array().unwrap();
    assert!(prompts.contains(&json!("expense-reporter")));
    assert!(text(&seen["prompt"]).contains("Which chart"));
    assert!(text(&seen["skill"]["content"]).contains("compare_payoff"));
    assert_eq!(
        seen["count"]["rows"],
        install.rows("SELECT COUNT(*) FROM transactions").await
    );
    assert_eq!(seen["refused"]["isError"], true);

    let session = install.session(&server, "owner").await;
    let page = session.page(seen["chart"]["url"].as_str().unwrap()).await;
    assert!(page.contains("Groceries"));
    let approval = seen["logged"]["url"].as_str().unwrap();
    assert_eq!(install.rows(KIOSK).await, json!([]));
    assert!(session.page("/skills").await.contains("1 to approve"));
    assert!(session.page(approval).await.contains("$7.00"));
    let response = session.form(approval, &[("decision", "approve")]).await;
    assert!(response.status().is_success());
    assert_eq!(install.rows(KIOSK).await, json!([[7]]));
}

#[tokio::test]
#[ignore = "needs Node and `npm ci` in .ci"]
async fn the_official_client_works_over_http() {
    uses_the_ledger_over(Transport::Http).await;
}

#[tokio::test]
#[ignore = "needs Node and `npm ci` in .ci"]
async fn the_official_client_works_over_stdio() {
    uses_the_ledger_over(Transport::Stdio).await;
}

#[tokio::test]
async fn an_mcp_token_can_propose_but_not_approve_import_or_undo() {
    let install = Install::new().await;
    let server = install.serve().await;
    let token = install.run(&["token", "--mcp"]).await;
    let assistant = Client::with_token(&server.url, &token);
    let propose = async |client: &Client| {
        let arguments =
            json!({ "transactions": [{ "amount": 7, "type": "expense", "payee": "Kiosk" }] });
        let params = json!({ "name": "log_transactions", "arguments": arguments });
        let request = client
            .request(reqwest::Method::POST, "/mcp")
            .header("accept", "application/json, text/event-stream");
        request
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }))
            .send()
            .await
            .unwrap()
    };
    let reply: Value = propose(&assistant).await.json().await.unwrap();
    let result: Value = reply["result"]["content"][0]["text"]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    let approval = after_last(result["url"].as_str().unwrap(), '/');

    assert_eq!(assistant.decide(approval, "approve").await.status(), 401);
    for path in ["/api/imports", "/api/files", "/api/undo"] {
        let response = assistant.post(path, json!({})).await;
        assert_eq!(response.status(), 401, "{path}");
    }
    let response = assistant
        .form(
            &format!("/approvals/{approval}"),
            &[("decision", "approve")],
        )
        .await;
    assert_eq!(response.status(), 303);
    assert_eq!(install.rows(KIOSK).await, json!([]));

    let owner = install.client(&server, "owner").await;
    assert_eq!(propose(&owner).await.status(), 401);
    assert_eq!(owner.approve(approval).await.status(), "finished");
    assert_eq!(install.rows(KIOSK).await, json!([[7]]));
}
