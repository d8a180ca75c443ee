use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use tokio::process::Command;

use crate::support::Install;

/// In the manual, a comment that follows a command is what it prints.
#[tokio::test]
#[ignore = "needs curl and jq"]
async fn the_manuals_examples_print_what_it_says() {
    let blocks = include_str!("../../../../docs/api.md")
        .split("```sh\n")
        .skip(1);
    let blocks: Vec<&str> = blocks
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    let expected: Vec<&str> = blocks[1..]
        .iter()
        .flat_map(|block| block.lines())
        .filter_map(|line| line.strip_prefix("# "))
        .collect();
    let install = Install::new().await;
    let server = install.serve().await;

    let mut shell = Command::new("bash");
    shell
        .args(["-euo", "pipefail", "-c", &blocks.concat()])
        .current_dir(install.folder())
        .env_clear();
    shell
        .env("PATH", std::env::var("PATH").unwrap())
        .env("URL", &server.url)
        .env("TOKEN", install.run(&["token"]).await);
    let output = shell.output().await.unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert_eq!(
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .collect::<Vec<_>>(),
        expected
    );
    assert!(
        std::fs::read_to_string(install.folder().join("chart.svg"))
            .unwrap()
            .contains("Dining")
    );
}

fn api_routes_in(folder: &Path, found: &mut BTreeSet<String>) {
    for path in std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            api_routes_in(&path, found);
        } else {
            let source = std::fs::read_to_string(path).unwrap();
            let routes = source
                .split(".route(")
                .skip(1)
                .filter_map(|rest| rest.split('"').nth(1));
            found.extend(
                routes
                    .filter(|route| route.starts_with("/api/"))
                    .map(str::to_owned),
            );
        }
    }
}

#[tokio::test]
async fn the_openapi_document_covers_every_api_route() {
    let install = Install::new().await;
    let server = install.serve().await;
    let text = install
        .client(&server, "owner")
        .await
        .page("/api/openapi.json")
        .await;
    let document: Value = text.parse().unwrap();

    let mut routes = BTreeSet::new();
    api_routes_in(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../web-ui/src"),
        &mut routes,
    );
    assert_eq!(
        document["paths"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<BTreeSet<_>>(),
        routes
    );
    for name in text
        .split("#/components/schemas/")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
    {
        assert!(
            document["components"]["schemas"][name].is_object(),
            "{name} is not defined"
        );
    }
}

#[tokio::test]
async fn json_logs_trace_runs_model_calls_and_tool_calls_without_their_content() {
    let query = serde_json::json!({ "query": "SELECT 'confidential'" });
    let model = testkit::ScriptedModel::start([
        testkit::calls("run_sql", query),
        testkit::says("Still confidential."),
    ])
    .await;
    let install = Install::new()
        .await
        .with_model(&model)
        .with("BURSAR_LOG_FORMAT", "json")
        .with("BURSAR_LOG", "trace");
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    owner.say(&thread, "Something confidential").await;
    // Stopping waits for the run to end, which closes its span.
    owner
        .post(&format!("/api/threads/{thread}/stop"), Value::Null)
        .await;

    let log = server.log();
    let spans: Vec<Value> = log
        .lines()
        .map(|line| line.parse::<Value>().unwrap()["span"].take())
        .filter(Value::is_object)
        .collect();
    let operations: Vec<&Value> = spans
        .iter()
        .map(|span| &span["gen_ai.operation.name"])
        .collect();
    assert_eq!(operations, ["chat", "execute_tool", "chat", "invoke_agent"]);
    assert_eq!(
        (
            &spans[0]["gen_ai.request.model"],
            &spans[0]["gen_ai.usage.input_tokens"]
        ),
        (&"scripted".into(), &100.into())
    );
    assert_eq!(spans[1]["gen_ai.tool.name"], "run_sql");
    assert_eq!(spans[3]["gen_ai.conversation.id"], *thread);
    assert!(!log.contains("confidential"));
}
