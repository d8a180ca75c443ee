use serde_json::Value;
use tokio::process::Command;

use crate::support::Install;

const MANUAL: &str = include_str!("../../../../docs/api.md");

fn shell_examples() -> Vec<&'static str> {
    let mut examples = Vec::new();
    for rest in MANUAL.split("```sh\n").skip(1) {
        let (example, _after) = rest.split_once("```").unwrap();
        examples.push(example);
    }
    examples
}

/// In the manual, a comment that follows a command is what it prints.
#[tokio::test]
#[ignore = "needs curl and jq"]
async fn the_manuals_examples_print_what_it_says() {
    let examples = shell_examples();
    // The first only defines functions, and its comment explains one.
    let commands = examples[1..].concat();
    let expected: Vec<&str> = commands
        .lines()
        .filter_map(|line| line.strip_prefix("# "))
        .collect();
    let install = Install::new().await;
    let server = install.serve().await;

    let output = Command::new("bash")
        .args(["-euo", "pipefail", "-c", &examples.concat()])
        .current_dir(install.folder())
        .env_clear()
        .env("PATH", std::env::var("PATH").unwrap())
        .env("URL", &server.url)
        .env("TOKEN", install.run(&["token"]).await)
        .output()
        .await
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
    let chart = std::fs::read_to_string(install.folder().join("chart.svg")).unwrap();
    assert!(chart.contains("Dining"));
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
    assert_eq!(spans[0]["gen_ai.request.model"], "scripted");
    assert_eq!(spans[0]["gen_ai.usage.input_tokens"], 100);
    assert_eq!(spans[1]["gen_ai.tool.name"], "run_sql");
    assert_eq!(spans[3]["gen_ai.conversation.id"], *thread);
    assert!(!log.contains("confidential"));
}
