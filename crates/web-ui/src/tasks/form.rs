//! The dialog that adds, edits and deletes a task.

use agent::tasks::{Days, Definition, MAX_PROMPT_CHARS, Schedule, Task, TaskChange};
use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use jiff::civil::Time;
use ledger::text::tidy;
use store::User;

use crate::fields::Fields;
use crate::page::html;
use crate::reply::toast;
use crate::{App, Error, Result, Routes};

const MONDAYS: &str = "* * 1";
const MORNING: &str = "08:00";

pub fn routes() -> Routes {
    Routes::new()
        .route("/tasks/new", get(open_new).post(add))
        .route("/tasks/{id}", get(open).post(edit).delete(delete))
}

#[derive(Template)]
#[template(path = "tasks/form.html")]
struct TaskForm {
    /// `new`, or the task's id.
    id: String,
    /// With its line breaks, which `fields` lacks.
    prompt: String,
    fields: Fields,
    days: Vec<Days>,
    time_zone: String,
}

/// A schedule that the form cannot express, from a script or a chat, has no `days`.
fn fields_of(task: &Task) -> Fields {
    let (days, time) = match task.definition.schedule.days_and_time() {
        Some((days, time)) => (days.fields, time.strftime("%H:%M").to_string()),
        None => (String::new(), MORNING.to_owned()),
    };
    let prompt = &task.definition.prompt;
    Fields::of([("prompt", prompt), ("days", &days), ("time", &time)])
}

async fn open_new(Extension(user): Extension<User>) -> Result<Html<String>> {
    html(TaskForm {
        id: "new".into(),
        prompt: String::new(),
        fields: Fields::of([("days", MONDAYS), ("time", MORNING)]),
        days: Days::usual(),
        time_zone: user.time_zone,
    })
}

async fn open(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Html<String>> {
    let task = app.agent.tasks().get(user.id, &id).await?;
    let fields = fields_of(&task);
    let mut days = Days::usual();
    if fields.is("days", "") {
        let as_it_is = Days {
            fields: String::new(),
            words: task.definition.schedule.in_words(),
        };
        days.insert(0, as_it_is);
    }
    html(TaskForm {
        id,
        prompt: task.definition.prompt,
        fields,
        days,
        time_zone: user.time_zone,
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let schedule = schedule(form.get("days"), form.get("time"))?;
    let message = format!("Scheduled. {}.", schedule.in_words());
    let skills = app.agent.skills().sync(user.id).await;
    let definition = Definition::new(form.get("prompt"), schedule, &skills)?;
    app.agent.tasks().check_new(user.id, &definition).await?;
    let change = TaskChange::Add(definition);
    app.agent.tasks().apply(&user, change).await?;
    Ok(toast(&message))
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let task = app.agent.tasks().get(user.id, &id).await?;
    let edits = form.edits(fields_of(&task))?;
    let schedule = match edits.latest("days") {
        "" => task.definition.schedule,
        days => schedule(days, edits.latest("time"))?,
    };
    // `edits` has the words without their line breaks.
    let prompt = if tidy(form.get("prompt")) == edits.latest("prompt") {
        form.get("prompt")
    } else {
        &task.definition.prompt
    };
    let skills = app.agent.skills().sync(user.id).await;
    let definition = Definition::new(prompt, schedule, &skills)?;
    let change = TaskChange::Edit { id, definition };
    app.agent.tasks().apply(&user, change).await?;
    Ok(toast("Saved."))
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let change = TaskChange::Delete { id };
    app.agent.tasks().apply(&user, change).await?;
    Ok(toast("Deleted. Its chats stay."))
}

fn schedule(days: &str, time: &str) -> Result<Schedule> {
    let Ok(time) = time.trim().parse::<Time>() else {
        return Err(Error::refused("Give a time of day, such as 08:00."));
    };
    if Days::usual().iter().all(|usual| usual.fields != days) {
        return Err(Error::refused("Choose the days from the list."));
    }
    Ok(Schedule::on(days, time)?)
}
