use reqwest::Method;
use serde_json::{Value, json};
use testkit::{ScriptedModel, calls, says};

use crate::support::waiting::read_until;
use crate::support::{Events, Install};

#[tokio::test]
async fn approving_twice_at_once_after_a_restart_records_one_expense() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let asked = owner
        .say_in_new_thread("Log a $12 lunch under Dining")
        .await;
    assert_eq!(asked.status(), "waiting");
    let rows = install.rows("SELECT amount FROM transactions").await;
    assert_eq!(rows, json!([]));

    server.kill().await;
    let server = install.serve().await;
    let owner = owner.at(&server.url);
    let (one, other) = tokio::join!(
        owner.decide(asked.approval(), "approve"),
        owner.decide(asked.approval(), "approve")
    );
    let mut statuses = [one.status().as_u16(), other.status().as_u16()];
    statuses.sort();
    assert_eq!(statuses, [200, 409]);
    let rows = install
        .rows("SELECT amount, category FROM transactions")
        .await;
    assert_eq!(rows, json!([[12, "Dining"]]));
}

#[tokio::test]
async fn a_chart_is_served_as_svg_also_after_a_restart() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let asked = owner.say(&thread, "Log a $12 lunch under Dining").await;
    assert_eq!(owner.approve(asked.approval()).await.status(), "finished");
    let drawn = owner
        .say(&thread, "Show me a chart of my spending by category.")
        .await;
    let mut tools = drawn.each("tool_call", "name");
    tools.dedup();
    assert_eq!(tools, ["load_skill", "run_sql", "render_chart"]);

    server.kill().await;
    let server = install.serve().await;
    let owner = owner.at(&server.url);
    let replayed = owner.replay(&thread).await;
    assert_eq!(
        replayed.each("artifact", "id"),
        drawn.each("artifact", "id")
    );
    let id = replayed.each("artifact", "id")[0];
    let chart = owner.get(&format!("/api/artifacts/{id}")).await;
    assert_eq!(chart.headers()["content-type"], "image/svg+xml");
    assert!(chart.text().await.unwrap().contains("Dining: $12.00"));
}

#[tokio::test]
async fn resuming_after_any_event_gives_exactly_the_rest() {
    let model = ScriptedModel::start([
        calls(
            "run_sql",
            json!({ "query": "SELECT COUNT(*) FROM transactions" }),
        ),
        says("Nothing is logged, not even, say, $5.00 für Kaffee.")
            .slowly(std::time::Duration::from_millis(15)),
    ])
    .await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let live = owner.say(&thread, "Anything?").await;
    let figures = live.all.iter().find(|event| event.name == "figures");
    assert_eq!(
        figures.unwrap().data,
        json!({ "figures": [{ "text": "$5.00", "traced": false, "kind": "unsupported" }] })
    );

    for (index, event) in live.all.iter().enumerate() {
        let request = owner
            .request(Method::GET, &format!("/api/threads/{thread}/events"))
            .header("last-event-id", &event.id);
        let resumed = Events::read(request.send().await.unwrap()).await;
        let rest = Events {
            all: live.all[index + 1..].to_vec(),
        };
        assert_eq!(resumed.text(), rest.text());
        assert_eq!(resumed.without_text(), rest.without_text());
    }
}

#[tokio::test]
async fn a_running_thread_refuses_a_message_and_goes_on_after_a_kill() {
    let model = ScriptedModel::start([says("Half an").hanging(), says("Back again.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "delta").await;
    assert_eq!(owner.start(&thread, "Hello?").await.status(), 409);

    server.kill().await;
    let server = install.serve().await;
    let owner = owner.at(&server.url);
    let replayed = owner.replay(&thread).await;
    assert_eq!(replayed.status(), "failed");
    assert!(replayed.each("error", "message")[0].contains("The server stopped"));
    let events = owner.say(&thread, "Still there?").await;
    assert_eq!(events.text(), "Back again.");
}

#[tokio::test]
async fn every_refusal_is_json_with_a_message() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let refusals = [
        (owner.start(&thread, " ").await, 422),
        (owner.start(&thread, &"x".repeat((64 << 10) + 1)).await, 413),
        (owner.start("missing", "Hello").await, 404),
        (
            owner
                .upload(&format!("/api/threads/{thread}/messages"), "not JSON")
                .await,
            415,
        ),
        (owner.decide("missing", "maybe").await, 422),
        (owner.get("/api/threads/missing/events").await, 404),
        (owner.get("/api/nothing").await, 404),
        (owner.upload("/api/skills", "no frontmatter").await, 422),
    ];
    for (response, status) in refusals {
        assert_eq!(response.status(), status, "{}", response.url());
        let refusal: Value = response.json().await.unwrap();
        assert!(refusal["message"].as_str().unwrap().len() > 10);
    }
    assert!(owner.replay(&thread).await.all.is_empty());
}
