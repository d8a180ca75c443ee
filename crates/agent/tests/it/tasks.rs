//! Scheduled tasks, by the store's clock.

use agent::skills::Switch;
use agent::tasks::{Definition, History, MAX_TASKS, Schedule, Task, TaskChange};
use agent::{Decision, Error, Status};
use jiff::{SignedDuration, Timestamp};
use testkit::{Reply, ScriptedModel, says};

use crate::app::{App, Setup, skill, writes};

/// A Sunday.
const START: &str = "2026-03-01T12:00:00Z";
const MONDAYS: &str = "0 8 * * 1";

/// Its model answers whatever it is asked, once the script has ended.
async fn app_in(zone: &str) -> App {
    let model = ScriptedModel::responding(|_| says("Nothing new.")).await;
    let mut app = Setup::new(model).await.start().await;
    app.move_to(zone).await;
    app.set_clock(START);
    app
}

fn refusal() -> Reply {
    Reply::error(400, "bad_request", "The model is gone.")
}

impl App {
    fn set_clock(&self, now: &str) {
        self.store.clock().set(now.parse().unwrap());
    }

    async fn move_to(&mut self, zone: &str) {
        let moving = self.store.set_region(self.user.id, zone, "en-US");
        moving.await.unwrap();
        self.user = self.store.owner().await.unwrap();
    }

    async fn try_add(&self, prompt: &str, line: &str) -> agent::Result<String> {
        let skills = self.agent.skills().sync(self.user.id).await;
        let change = TaskChange::Add(Definition::new(prompt, Schedule::parse(line)?, &skills)?);
        self.agent.tasks().apply(&self.user, change).await
    }

    async fn add(&self, line: &str) -> String {
        self.try_add("Anything new?", line).await.unwrap()
    }

    async fn change(&self, change: TaskChange) {
        self.agent.tasks().apply(&self.user, change).await.unwrap();
    }

    async fn first_task(&self) -> (Task, History) {
        let histories = self.agent.task_histories(self.user.id).await;
        histories.unwrap().remove(0)
    }

    /// Runs the server's jobs at this time, and waits for any run. Says whether one started.
    async fn runs_at(&mut self, now: &str) -> bool {
        let (_, before) = self.first_task().await;
        self.set_clock(now);
        self.store.run_due_jobs(&self.agent.jobs()).await.unwrap();
        let (_, after) = self.first_task().await;
        if after.count == before.count {
            return false;
        }
        assert_eq!(after.count, before.count + 1);
        self.thread = after.latest[0].thread.clone().unwrap();
        self.settle().await;
        true
    }
}

/// When a task that is set at `from` runs, in UTC, looking every half hour.
async fn runs_during(zone: &str, line: &str, from: &str, hours: i64) -> Vec<String> {
    let mut app = app_in(zone).await;
    app.set_clock(from);
    app.add(line).await;
    let from: Timestamp = from.parse().unwrap();
    let mut runs = Vec::new();
    for half_hours in 1..=2 * hours {
        let now = from + SignedDuration::from_mins(30 * half_hours);
        if app.runs_at(&now.to_string()).await {
            runs.push(now.strftime("%d %H:%M").to_string());
        }
    }
    runs
}

#[tokio::test]
async fn a_run_is_a_new_unread_thread_at_the_users_own_time() {
    let mut app = app_in("Asia/Tokyo").await;
    app.upload(skill("sky-report", "Mention the clouds.")).await;
    app.try_add("/sky-report", MONDAYS).await.unwrap();
    assert!(!app.runs_at("2026-03-01T22:59:00Z").await);
    assert!(app.runs_at("2026-03-01T23:00:00Z").await);
    assert!(!app.runs_at("2026-03-01T23:01:00Z").await);

    assert_eq!(app.answer().await, "Nothing new.");
    assert_eq!(app.sent("Mention the clouds."), 1);
    let threads = app.agent.threads(app.user.id, "", 10).await.unwrap();
    assert_eq!(threads.len(), 1);
    assert_eq!(threads[0].title, "2 Mar · Sky report");
    assert!(threads[0].is_unread());

    assert!(app.runs_at("2026-03-08T23:00:00Z").await);
    assert_ne!(app.thread, threads[0].id);
}

#[tokio::test]
async fn a_time_that_the_clocks_skip_runs_once_that_night() {
    let runs = runs_during("America/New_York", "30 2 * * *", "2026-03-07T00:00:00Z", 60).await;
    assert_eq!(runs, ["07 07:30", "08 07:30", "09 06:30"]);
}

#[tokio::test]
async fn a_time_that_the_clocks_repeat_runs_once_that_night() {
    let runs = runs_during("Europe/London", "30 1 * * *", "2026-10-24T00:00:00Z", 60).await;
    assert_eq!(runs, ["24 00:30", "25 00:30", "26 01:30"]);
}

#[tokio::test]
async fn an_hourly_task_runs_once_for_each_hour_on_the_clock_across_both_changes() {
    let spring = runs_during("Europe/London", "0 * * * *", "2026-03-28T23:30:00Z", 3).await;
    assert_eq!(spring, ["29 00:00", "29 01:00", "29 02:00"]);
    let autumn = runs_during("Europe/London", "0 * * * *", "2026-10-24T23:30:00Z", 4).await;
    assert_eq!(autumn, ["25 00:00", "25 02:00", "25 03:00"]);
}

#[tokio::test]
async fn a_task_that_is_set_in_the_repeated_hour_waits_for_the_next_day() {
    let runs = runs_during("Europe/London", "30 1 * * *", "2026-10-25T01:00:00Z", 25).await;
    assert_eq!(runs, ["26 01:30"]);
}

#[tokio::test]
async fn a_task_runs_at_most_once_an_hour_and_says_so() {
    let runs = runs_during("UTC", "* * * * *", START, 3).await;
    assert_eq!(runs, ["01 12:30", "01 13:00", "01 14:00", "01 15:00"]);
    let words = Schedule::parse("*/5 * * * *").unwrap().in_words();
    assert!(words.ends_with("but at most once an hour"), "{words}");
}

#[test]
fn a_weekday_is_recognized_however_cron_writes_it() {
    for (line, words) in [
        ("0 18 * * FRI", "Every Friday at 18:00"),
        ("0 8 * * mon-fri", "Every weekday at 08:00"),
        ("0 8 * * 7", "Every Sunday at 08:00"),
    ] {
        assert_eq!(Schedule::parse(line).unwrap().in_words(), words);
    }
}

#[tokio::test]
async fn after_downtime_a_task_runs_once_and_then_keeps_its_schedule() {
    let mut app = app_in("UTC").await;
    app.add(MONDAYS).await;
    assert!(app.runs_at("2026-04-15T10:00:00Z").await);
    assert!(!app.runs_at("2026-04-15T10:01:00Z").await);
    assert!(!app.runs_at("2026-04-20T07:59:00Z").await);
    assert!(app.runs_at("2026-04-20T08:00:00Z").await);
}

#[tokio::test]
async fn servers_that_all_find_a_task_due_start_it_once() {
    let mut app = app_in("UTC").await;
    app.add("0 8 * * *").await;
    let servers = [app.another_server().await, app.another_server().await];
    for day in 2..=6 {
        let now = format!("2026-03-0{day}T08:00:00Z");
        let rounds = servers.iter().chain([&app]).map(|server| {
            server.set_clock(&now);
            server.agent.run_due_tasks()
        });
        futures::future::try_join_all(rounds).await.unwrap();
        let (_, history) = app.first_task().await;
        assert_eq!(history.count, day - 1);
        app.thread = history.latest[0].thread.clone().unwrap();
        assert_eq!(app.settle().await, Status::Finished);
    }
    assert_eq!(app.model.requests().len(), 5);
    // With the one that every test starts with.
    assert_eq!(app.column("SELECT id FROM threads").await.len(), 6);
}

#[tokio::test]
async fn a_task_follows_its_user_to_another_zone_without_running_again() {
    let mut app = app_in("Europe/London").await;
    app.add(MONDAYS).await;
    assert!(app.runs_at("2026-03-02T08:00:00Z").await);
    app.move_to("America/Los_Angeles").await;
    assert!(!app.runs_at("2026-03-02T16:00:00Z").await);
    assert!(!app.runs_at("2026-03-09T08:00:00Z").await);
    assert!(app.runs_at("2026-03-09T15:00:00Z").await);
}

#[tokio::test]
async fn a_clock_that_ran_years_ahead_does_not_silence_a_task() {
    let mut app = app_in("UTC").await;
    app.add(MONDAYS).await;
    assert!(app.runs_at("2031-01-01T00:00:00Z").await);
    assert!(!app.runs_at("2026-03-03T00:00:00Z").await);
    assert!(app.runs_at("2026-03-09T08:00:00Z").await);
}

#[tokio::test]
async fn a_runs_card_waits_for_the_user_through_later_runs() {
    let mut app = app_in("UTC").await;
    app.add(MONDAYS).await;
    app.model.then([writes("Milk")]);
    assert!(app.runs_at("2026-03-02T08:00:00Z").await);
    let waiting = app.thread.clone();
    assert!(app.runs_at("2026-03-09T08:00:00Z").await);
    assert!(app.notes().await.is_empty());

    app.thread = waiting;
    let status = app.decide_first_card(Decision::Approve).await;
    assert_eq!(status, Status::Finished);
    assert_eq!(app.notes().await, ["Milk v1"]);
}

#[tokio::test]
async fn three_failures_in_a_row_pause_a_task_until_it_is_resumed() {
    let mut app = app_in("UTC").await;
    let id = app.add("0 8 * * *").await;
    app.model.then([refusal(), refusal(), says("Fine.")]);
    app.model.then([refusal(), refusal(), refusal()]);
    for day in 2..=7 {
        assert!(app.runs_at(&format!("2026-03-0{day}T08:00:00Z")).await);
    }
    // Nobody has looked at the task since, so the job must notice by itself.
    app.set_clock("2026-03-08T08:00:00Z");
    app.agent.run_due_tasks().await.unwrap();
    let (task, history) = app.first_task().await;
    assert!(task.is_paused_by_failures());
    assert_eq!(history.count, 6);
    let error = history.latest[0].error.as_deref().unwrap();
    assert!(error.contains("The model is gone."), "{error}");

    app.set_clock("2026-03-20T12:00:00Z");
    app.change(TaskChange::Resume { id }).await;
    app.model.then([refusal()]);
    assert!(!app.runs_at("2026-03-20T12:01:00Z").await);
    assert!(app.runs_at("2026-03-21T08:00:00Z").await);
    assert!(app.runs_at("2026-03-22T08:00:00Z").await);
}

#[tokio::test]
async fn a_run_whose_skill_was_switched_off_fails_without_asking_the_model() {
    let mut app = app_in("UTC").await;
    app.upload(skill("sky-report", "Mention the clouds.")).await;
    app.try_add("/sky-report", MONDAYS).await.unwrap();
    let skills = app.agent.skills();
    let switching = skills.set_switch(app.user.id, "sky-report", Switch::Off);
    switching.await.unwrap();

    assert!(app.runs_at("2026-03-02T08:00:00Z").await);
    let (task, history) = app.first_task().await;
    assert_eq!(task.failures, 1);
    let error = history.latest[0].error.as_deref().unwrap();
    assert!(error.contains("no skill called “sky-report”"), "{error}");
    assert!(app.model.requests().is_empty());
}

#[tokio::test]
async fn a_tasks_cost_is_that_of_its_own_runs_and_outlasts_their_threads() {
    let mut app = app_in("UTC").await;
    let id = app.add(MONDAYS).await;
    app.thread = app.agent.run_task(&app.user, &id).await.unwrap();
    app.settle().await;
    app.say_and_finish("And before that?").await;
    assert!(app.runs_at("2026-03-02T08:00:00Z").await);
    let deleting = app.agent.delete_thread(app.user.id, &app.thread);
    deleting.await.unwrap();

    let (_, history) = app.first_task().await;
    assert_eq!((history.count, history.cost.tokens), (2, 220));
    assert_eq!(history.latest[0].thread, None);
}

#[tokio::test]
async fn a_task_that_could_not_work_is_refused() {
    let app = app_in("UTC").await;
    let long = "x".repeat(2001);
    for (prompt, line, reason) in [
        (" ", MONDAYS, "Say what"),
        (long.as_str(), MONDAYS, "2000 characters"),
        ("/no-such-skill", MONDAYS, "no skill called “no-such-skill”"),
        ("Hello", "every Monday", "five fields"),
        ("Hello", "0 0 8 * * 1", "five fields"),
        ("Hello", "0 25 * * 1", "five fields"),
        ("Hello", "*/0 8 * * 1", "five fields"),
        ("Hello", "0 8 30 2 *", "never comes"),
    ] {
        let error = app.try_add(prompt, line).await.unwrap_err().to_string();
        assert!(error.contains(reason), "{line}: {error}");
    }
    for _ in 0..MAX_TASKS {
        app.add(MONDAYS).await;
    }
    let one_more = app.try_add("Hello", MONDAYS).await;
    assert!(matches!(one_more, Err(Error::Refused(_))));
    app.another_user().await.add(MONDAYS).await;
}
