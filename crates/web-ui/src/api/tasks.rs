//! Scheduled tasks.

use agent::tasks::{Definition, Schedule, TaskChange};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use store::User;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::bodies::Created;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .documented(routes!(list_tasks, create_task))
        .documented(routes!(delete_task))
        .documented(routes!(run_task))
}

#[derive(Deserialize, ToSchema)]
struct NewTask {
    /// The message that starts each run. It may open with `/skill-name`.
    prompt: String,
    /// A five-field cron line, in the user's time zone.
    schedule: String,
}

/// Schedule a task
#[utoipa::path(
    post, path = "/api/tasks", tag = "tasks",
    responses((status = 200, description = "The new task", body = Created))
)]
async fn create_task(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Json(body): Json<NewTask>,
) -> Result<Json<Created>> {
    let skills = app.agent.skills().sync(user.id).await;
    let definition = Definition::new(&body.prompt, Schedule::parse(&body.schedule)?, &skills)?;
    let change = TaskChange::Add(definition);
    let id = app.agent.tasks().apply(&user, change).await?;
    Ok(Json(Created { id }))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListedTask {
    id: String,
    prompt: String,
    schedule: String,
    /// In RFC 3339. Null while the task is paused.
    next_run: Option<String>,
    runs: i64,
    /// Of all its runs.
    tokens: i64,
    /// Of all its runs, in US dollars. Null if the model's price is not known.
    cost: Option<f64>,
}

/// List the tasks, oldest first
#[utoipa::path(
    get, path = "/api/tasks", tag = "tasks",
    responses((status = 200, description = "The user's tasks", body = Vec<ListedTask>))
)]
async fn list_tasks(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Json<Vec<ListedTask>>> {
    let mut listed = Vec::new();
    for (task, history) in app.agent.task_histories(user.id).await? {
        listed.push(ListedTask {
            next_run: task.next_run(&user.zone()).map(|it| it.to_string()),
            id: task.id,
            prompt: task.definition.prompt,
            schedule: task.definition.schedule.into(),
            runs: history.count,
            tokens: history.cost.tokens,
            cost: history.cost.dollars(),
        });
    }
    Ok(Json(listed))
}

/// Delete a task. Its chats stay
#[utoipa::path(
    delete, path = "/api/tasks/{id}", tag = "tasks",
    responses((status = 204, description = "Done"))
)]
async fn delete_task(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let change = TaskChange::Delete { id };
    app.agent.tasks().apply(&user, change).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
struct StartedRun {
    /// Follow it at `/api/threads/{id}/events`.
    thread: String,
}

/// Start a task now, in a new thread
#[utoipa::path(
    post, path = "/api/tasks/{id}/run", tag = "tasks",
    responses((status = 200, description = "The run has started", body = StartedRun))
)]
async fn run_task(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Json<StartedRun>> {
    let thread = app.agent.run_task(&user, &id).await?;
    Ok(Json(StartedRun { thread }))
}
