//! Scheduling a task from a chat.

use agent::tasks::Task;
use agent::{ApprovalStatus, Section};
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::*;

async fn tasks(app: &App) -> Vec<Task> {
    app.agent.tasks().list(app.user.id).await.unwrap()
}

fn on_mondays() -> Value {
    json!({ "prompt": "/weekly-digest", "schedule": "0 8 * * 1" })
}

#[tokio::test]
async fn a_task_exists_only_once_its_card_is_approved() {
    let app = App::new().await;
    let clock = app.finance.store.clock();
    clock.set("2026-03-04T12:00:00Z".parse().unwrap());
    app.model.then([
        calls("load_skill", json!({ "name": "scheduled-tasks" })),
        calls("schedule_task", on_mondays()),
        says("Done."),
    ]);
    app.chat(&app.thread().await, "Every Monday, tell me what changed")
        .await;
    let first_request = app.model.requests()[0].to_string();
    assert!(!first_request.contains("schedule_task"));

    let asked = &app.pending().await[0];
    assert_eq!(asked.card.summary, "Schedule the task “Weekly digest”");
    let text = |title: &str, text: &str| Section::Text {
        title: title.into(),
        text: text.into(),
    };
    assert_eq!(
        asked.card.sections[..2],
        [
            text("When", "Every Monday at 08:00 (UTC)"),
            text("Prompt", "/weekly-digest")
        ]
    );
    assert_has(json!(asked.card), "next due on 2026-03-09");
    assert!(tasks(&app).await.is_empty());

    app.approve(asked).await;
    let listed = app.call("list_tasks", json!({})).await;
    assert_eq!(listed["tasks"][0]["prompt"], "/weekly-digest");
    assert_eq!(listed["tasks"][0]["nextRun"], "2026-03-09T08:00:00");
    let again = app.call("schedule_task", on_mondays()).await;
    assert_refused(&again, "invalid_arguments", "already have this task");
}

#[tokio::test]
async fn two_waiting_cards_for_one_task_add_it_once() {
    let app = App::new().await;
    let first = app.propose("schedule_task", on_mondays()).await;
    let second = app.propose("schedule_task", on_mondays()).await;
    app.approve(&first).await;
    app.approve(&second).await;
    assert_eq!(tasks(&app).await.len(), 1);
}

#[tokio::test]
async fn a_task_is_changed_by_a_card_that_shows_it_as_it_is() {
    let app = App::new().await;
    app.change("schedule_task", on_mondays()).await;
    let id = tasks(&app).await.remove(0).id;
    let act = |action: &str| json!({ "action": action, "id": id });

    let early = app.propose("schedule_task", act("delete")).await;
    let update = json!({ "action": "update", "id": id, "schedule": "0 18 L * *", "prompt": "" });
    let updated = app.change("schedule_task", update).await;
    assert_has(
        json!(updated.card),
        "Every Monday at 08:00 → On the last day of each month at 18:00",
    );
    assert_eq!(app.approve(&early).await.status, ApprovalStatus::Stale);
    assert_eq!(tasks(&app).await[0].definition.prompt, "/weekly-digest");

    app.change("schedule_task", act("pause")).await;
    assert!(tasks(&app).await[0].is_paused());
    app.change("schedule_task", act("resume")).await;
    assert!(!tasks(&app).await[0].is_paused());
    app.change("schedule_task", act("delete")).await;
    assert!(tasks(&app).await.is_empty());
}

#[tokio::test]
async fn a_mistaken_call_shows_no_card_and_says_what_to_send() {
    let app = App::new().await;
    for (arguments, reason) in [
        (json!({ "prompt": "Hi" }), "needs `prompt` and `schedule`"),
        (
            json!({ "prompt": "Hi", "schedule": "weekly" }),
            "five fields",
        ),
        (json!({ "prompt": "Hi", "schedule": "0 8 31 4 *" }), "never"),
        (json!({ "action": "pause" }), "from list_tasks"),
        (json!({ "action": "pause", "id": "7" }), "no such task"),
    ] {
        let result = app.call("schedule_task", arguments).await;
        assert_refused(&result, "invalid_arguments", reason);
    }
}
