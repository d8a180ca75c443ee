//! Scheduled tasks, on their page and by the API.

use serde_json::{Value, json};
use testkit::Reply;

use crate::support::{Events, Member, Site};

async fn schedule(member: &Member, prompt: &str, schedule: &str) -> String {
    let task = json!({ "prompt": prompt, "schedule": schedule });
    member.post("/api/tasks").json(task).await.id()
}

/// Waits for the run. Returns its thread's id and what was said.
async fn run(member: &Member, task: &str) -> (String, String) {
    let started = member.post(&format!("/api/tasks/{task}/run")).await;
    let thread = started.accepted().json()["thread"].take();
    let thread = thread.as_str().unwrap();
    let events = Events::of(member.get(&format!("/api/threads/{thread}/events")).await);
    (thread.to_owned(), events.text())
}

async fn listed(member: &Member) -> Value {
    member.get("/api/tasks").await.accepted().json()
}

#[tokio::test]
async fn a_run_is_unread_until_its_chat_is_opened() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-10", "48.17", "Deli").await;
    let task = schedule(&owner, "/weekly-digest", "0 8 * * 1").await;
    let (thread, digest) = run(&owner, &task).await;
    assert!(digest.contains("14 Mar you spent **$48.17**"), "{digest}");

    assert!(owner.page("/budgets").await.contains("1 unread"));
    assert!(owner.page("/").await.contains(r#"aria-label="Unread""#));
    let opened = owner.page(&format!("/chat/{thread}")).await;
    assert!(!opened.to_lowercase().contains("unread"), "{opened}");
    assert!(opened.contains("data-opens-at-start"));
    let reopened = owner.page(&format!("/chat/{thread}")).await;
    assert!(!reopened.contains("data-opens-at-start"));
    assert!(!owner.page("/budgets").await.contains("unread"));
    // Running it by hand leaves its schedule alone.
    assert_eq!(listed(&owner).await[0]["nextRun"], "2026-03-16T08:00:00Z");
}

#[tokio::test]
async fn runs_can_be_marked_as_read_all_at_once() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let guest = site.member("guest").await;
    for member in [&owner, &guest] {
        let task = schedule(member, "/weekly-digest", "0 8 * * 1").await;
        run(member, &task).await;
        run(member, &task).await;
    }
    owner.submit("/tasks/read", &[]).await;
    assert!(!owner.page("/budgets").await.contains("unread"));
    assert!(guest.page("/budgets").await.contains("2 unread"));
}

#[tokio::test]
async fn a_form_that_is_sent_again_from_another_tab_adds_no_second_task() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let fields = [
        ("prompt", "/weekly-digest"),
        ("days", "* * 1"),
        ("time", "08:00"),
    ];
    owner.submit("/tasks/new", &fields).await;
    let again = owner.post("/tasks/new").form(&fields).await;
    assert!(again.text.contains("already have"), "{}", again.text);
    assert_eq!(listed(&owner).await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_members_task_no_longer_reads_a_ledger_that_they_have_left() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let guest = site.member("guest").await;
    owner.spend("2026-03-10", "48.17", "Deli").await;
    guest.join(&owner).await;
    let task = schedule(&guest, "/weekly-digest", "0 8 * * 1").await;
    let (_, shared) = run(&guest, &task).await;
    assert!(shared.contains("$48.17"), "{shared}");

    owner.remove(&guest).await;
    let (_, alone) = run(&guest, &task).await;
    assert!(alone.contains("you spent **$0.00**"), "{alone}");
}

#[tokio::test]
async fn the_form_sets_a_schedule_in_plain_words_and_the_users_zone() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let zone = [("time_zone", "Europe/Berlin")];
    owner.submit("/settings/profile", &zone).await;
    let prompt = ("prompt", "Top <b>payees</b>\r\nthis year");
    let fields = [prompt, ("days", "L * *"), ("time", "18:30")];
    owner.submit("/tasks/new", &fields).await;

    let page = owner.page("/tasks").await;
    assert!(page.contains("On the last day of each month at 18:30"));
    assert!(page.contains("Next: Mar 31, 2026, 6:30 PM"), "{page}");
    assert!(!page.contains("<b>"));
    let task = listed(&owner).await[0].take();
    assert_eq!(task["nextRun"], "2026-03-31T16:30:00Z");

    let path = format!("/tasks/{}", task["id"].as_str().unwrap());
    owner.edit(&path, &[prompt, ("days", "* * 5")]).await;
    let task = listed(&owner).await[0].take();
    assert_eq!(task["prompt"], "Top <b>payees</b>\nthis year");
    assert_eq!(task["nextRun"], "2026-03-20T17:30:00Z");

    owner.submit(&format!("{path}/pause"), &[]).await;
    owner.edit(&path, &[prompt, ("time", "07:00")]).await;
    assert_eq!(listed(&owner).await[0]["nextRun"], Value::Null);
    owner.submit(&format!("{path}/resume"), &[]).await;
    assert_eq!(listed(&owner).await[0]["nextRun"], "2026-03-20T06:00:00Z");
    owner.delete(&path).await;
    assert_eq!(listed(&owner).await, json!([]));
}

#[tokio::test]
async fn the_form_keeps_a_schedule_that_it_cannot_express() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let task = schedule(&owner, "Top payees", "15 9,17 * * MON,THU").await;
    let fields = [
        ("prompt", "Top categories"),
        ("days", ""),
        ("time", "08:00"),
    ];
    owner.edit(&format!("/tasks/{task}"), &fields).await;
    let task = listed(&owner).await[0].take();
    assert_eq!(task["prompt"], "Top categories");
    assert_eq!(task["schedule"], "15 9,17 * * MON,THU");
}

#[tokio::test]
async fn a_bad_schedule_is_refused_with_what_to_write() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let task = json!({ "prompt": "Top payees", "schedule": "Mondays" });
    let refused = owner.post("/api/tasks").json(task).await;
    assert_eq!(refused.status, 422);
    assert!(refused.text.contains("0 8 * * 1"), "{}", refused.text);
    let fields = [("prompt", "Top payees"), ("days", "* * 1"), ("time", "25")];
    assert_eq!(owner.post("/tasks/new").form(&fields).await.status, 422);
    assert_eq!(listed(&owner).await, json!([]));
}

#[tokio::test]
async fn the_page_shows_what_runs_cost_and_why_a_task_was_paused() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let task = schedule(&owner, "Anything new?", "0 8 * * 1").await;
    site.model.then([testkit::says("No.")]);
    site.model
        .then(vec![Reply::error(400, "bad_request", "It is gone."); 3]);
    for _ in 0..4 {
        run(&owner, &task).await;
    }
    let page = owner.page("/tasks").await;
    for words in ["4 runs: 110 tokens", "Paused after 3 runs", "It is gone."] {
        assert!(page.contains(words), "{words} is not in {page}");
    }
}

#[tokio::test]
async fn a_backup_holds_tasks_and_they_are_deleted_with_their_user() {
    let site = Site::offline().await;
    site.member("owner").await;
    let guest = site.member("guest").await;
    let task = schedule(&guest, "Top payees", "0 8 * * 1").await;
    run(&guest, &task).await;
    let backup = site.dump().await;
    assert!(backup["tasks"][0].contains("Top payees"));
    assert_eq!(backup["task_runs"].len(), 1);

    let ledger = ledger::Ledger::new(site.store.clone());
    let deleting = finance_tools::sharing::delete_user(&ledger, &guest.user, None);
    deleting.await.unwrap();
    let backup = site.dump().await;
    assert!(backup["tasks"].is_empty() && backup["task_runs"].is_empty());
}
