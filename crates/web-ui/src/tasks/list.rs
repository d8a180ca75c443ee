//! The page of scheduled tasks, and its buttons.

use agent::Status;
use agent::model::Provider;
use agent::tasks::{Cost, History, MAX_FAILURES, Task, TaskChange, TaskRun};
use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use ledger::text::counted;
use store::User;

use crate::page::{Page, html};
use crate::reply::{go_to, toast};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/tasks", get(show))
        .route("/tasks/read", post(mark_all_read))
        .route("/tasks/{id}/run", post(run))
        .route("/tasks/{id}/pause", post(pause))
        .route("/tasks/{id}/resume", post(resume))
}

#[derive(Template)]
#[template(path = "tasks/page.html")]
struct TasksPage {
    page: Page,
    tasks: Vec<(Task, History)>,
    is_offline: bool,
}

impl TasksPage {
    fn next_run(&self, task: &Task) -> Option<String> {
        let moment = task.next_run(&self.page.user.zone())?;
        Some(self.page.time(moment.as_millisecond()))
    }

    fn outcome(&self, run: &TaskRun) -> &'static str {
        match run.status {
            None => "Running",
            Some(Status::Finished) => "Answered",
            Some(Status::Waiting) => "Proposed a change",
            Some(Status::Stopped) => "Stopped",
            Some(Status::Failed) => "Failed",
        }
    }

    fn cost(&self, cost: &Cost) -> String {
        let tokens = self.page.locale.number(&cost.tokens.to_string());
        match cost.dollars() {
            Some(dollars) => format!("{tokens} tokens, about US${dollars:.4}"),
            None if cost.tokens > 0 => format!("{tokens} tokens"),
            None => "no cost".into(),
        }
    }

    fn totals(&self, history: &History) -> String {
        let runs = counted(history.count as usize, "run", "runs");
        format!("{runs}: {}", self.cost(&history.cost))
    }
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let model = app.agent.models().selection(page.user.id).await?;
    html(TasksPage {
        tasks: app.agent.task_histories(page.user.id).await?,
        is_offline: model.chosen.provider == Provider::Offline,
        page,
    })
}

async fn mark_all_read(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Response> {
    app.agent.mark_all_threads_read(user.id).await?;
    Ok(toast("Marked as read."))
}

async fn run(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let thread = app.agent.run_task(&user, &id).await?;
    Ok(go_to(&format!("/chat/{thread}")))
}

async fn pause(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let change = TaskChange::Pause { id };
    app.agent.tasks().apply(&user, change).await?;
    Ok(toast("Paused."))
}

async fn resume(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let change = TaskChange::Resume { id };
    app.agent.tasks().apply(&user, change).await?;
    Ok(toast("Resumed."))
}
