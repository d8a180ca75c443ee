//! What a server logs.

use serde_json::{Value, json};
use testkit::{ScriptedModel, calls, says};

use crate::support::Install;

#[tokio::test]
async fn json_logs_trace_runs_model_calls_and_tool_calls_without_their_content() {
    let query = json!({ "query": "SELECT 'confidential'" });
    let model = ScriptedModel::start([calls("run_sql", query), says("Still confidential.")]).await;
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
    owner.stop(&thread).await;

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
