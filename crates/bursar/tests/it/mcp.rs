use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::{Client, Install};

const KIOSK: &str = "SELECT amount FROM transactions WHERE payee = 'Kiosk'";

async fn uses_the_ledger_over(transport: &str) {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let server = install.serve().await;
    let bursar = install.command(&[]).into_std();
    let mut node = Command::new("node");
    node.env_clear()
        .env("PATH", std::env::var("PATH").unwrap())
        .current_dir(install.folder());
    node.envs(
        bursar
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    )
    .env("BURSAR_PUBLIC_URL", &server.url);
    node.args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/mcp-client.js"),
        transport,
    ]);
    match transport {
        "http" => node.args([
            format!("{}/mcp", server.url),
            install.run(&["token", "--mcp"]).await,
        ]),
        _ => node.arg(bursar.get_program()),
    };
    let output = node.output().await.unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();

    let is_read_only = |name: &str| {
        let tool = seen["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name)?;
        tool["annotations"]["readOnlyHint"].as_bool()
    };
    let tools = [
        "run_sql",
        "compare_payoff",
        "log_transactions",
        "edit_transactions",
        "import_statement",
    ];
    assert_eq!(
        tools.map(is_read_only),
        [Some(true), Some(true), Some(false), Some(false), None]
    );
    assert!(seen["imported"].as_str().unwrap().contains("no such tool"));
    assert!(
        seen["instructions"]
            .as_str()
            .unwrap()
            .contains("debt-payoff")
    );
    assert!(
        seen["prompts"]
            .as_array()
            .unwrap()
            .contains(&json!("expense-reporter"))
    );
    assert!(seen["prompt"].as_str().unwrap().contains("Which chart"));
    assert!(
        seen["skill"]["content"]
            .as_str()
            .unwrap()
            .contains("compare_payoff")
    );
    assert_eq!(
        seen["count"]["rows"],
        install.rows("SELECT COUNT(*) FROM transactions").await
    );
    assert_eq!(seen["refused"]["isError"], true);

    let session = install.session(&server, "owner").await;
    assert!(
        session
            .page(seen["chart"]["url"].as_str().unwrap())
            .await
            .contains("Groceries")
    );
    let approval = seen["logged"]["url"].as_str().unwrap();
    assert_eq!(install.rows(KIOSK).await, json!([]));
    assert!(session.page("/skills").await.contains("1 to approve"));
    assert!(session.page(approval).await.contains("$7.00"));
    assert!(
        session
            .form(approval, &[("decision", "approve")])
            .await
            .status()
            .is_success()
    );
    assert_eq!(install.rows(KIOSK).await, json!([[7]]));
}

#[tokio::test]
#[ignore = "needs Node and `npm ci` in .ci"]
async fn the_official_client_works_over_http() {
    uses_the_ledger_over("http").await;
}

#[tokio::test]
#[ignore = "needs Node and `npm ci` in .ci"]
async fn the_official_client_works_over_stdio() {
    uses_the_ledger_over("stdio").await;
}

#[tokio::test]
async fn an_mcp_token_can_propose_but_not_approve_import_or_undo() {
    let install = Install::new().await;
    let server = install.serve().await;
    let assistant = Client::new(
        &server.url,
        "authorization",
        &format!("Bearer {}", install.run(&["token", "--mcp"]).await),
    );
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
    let approval = result["url"].as_str().unwrap().rsplit('/').next().unwrap();

    assert_eq!(assistant.decide(approval, "approve").await.status(), 401);
    for path in ["/api/imports", "/api/files", "/api/undo"] {
        assert_eq!(
            assistant.post(path, json!({})).await.status(),
            401,
            "{path}"
        );
    }
    assert_eq!(
        assistant
            .form(
                &format!("/approvals/{approval}"),
                &[("decision", "approve")]
            )
            .await
            .status(),
        303
    );
    assert_eq!(install.rows(KIOSK).await, json!([]));

    let owner = install.client(&server, "owner").await;
    assert_eq!(propose(&owner).await.status(), 401);
    assert_eq!(owner.approve(approval).await.status(), "finished");
    assert_eq!(install.rows(KIOSK).await, json!([[7]]));
}
