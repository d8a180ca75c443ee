//! The chat: its routes and what its buttons do.

mod chart;
mod live;
mod markdown;
mod steps;
mod turn;
mod view;

use agent::Message;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::{delete, get, post};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use store::User;

use crate::page::{announce, go_to, refresh};
use crate::{App, Result};
pub use chart::load_chart;
pub use turn::trim_notice;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(view::show))
        .route("/chat", get(view::search).post(begin))
        .route(
            "/chat/{id}",
            get(view::show).post(send).put(rename).delete(remove),
        )
        .route("/chat/{id}/live", get(live::follow))
        .route("/chat/{id}/stop", post(stop))
        .route("/chat/{id}/retry", post(retry))
        .route("/chat/{id}/skills/{name}", delete(deactivate))
        .merge(chart::routes())
}

/// Tells the page to follow the thread.
pub fn follow() -> Response {
    announce("follow")
}

#[derive(Deserialize)]
struct Composed {
    text: String,
    /// Ids, separated by spaces.
    #[serde(default)]
    files: String,
}

impl From<Composed> for Message {
    fn from(form: Composed) -> Self {
        Self {
            text: form.text.replace("\r\n", "\n"),
            files: form.files.split_whitespace().map(str::to_owned).collect(),
        }
    }
}

async fn begin(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Composed>,
) -> Result<Response> {
    let id = app.agent.create_thread(user.id).await?;
    if let Err(refusal) = app.agent.send(&user, &id, form.into()).await {
        app.agent.delete_thread(user.id, &id).await?;
        return Err(refusal.into());
    }
    Ok(go_to(&format!("/chat/{id}")))
}

async fn send(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(form): Form<Composed>,
) -> Result<Response> {
    app.agent.send(&user, &id, form.into()).await?;
    Ok(follow())
}

async fn stop(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    app.agent.stop(user.id, &id).await?;
    Ok(follow())
}

async fn retry(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    app.agent.retry(&user, &id).await?;
    Ok(follow())
}

async fn deactivate(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, name)): Path<(String, String)>,
) -> Result<Response> {
    app.agent
        .set_skill_active(user.id, &id, &name, false)
        .await?;
    Ok(follow())
}

#[derive(Deserialize)]
struct Title {
    title: String,
}

async fn rename(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(form): Form<Title>,
) -> Result<Response> {
    app.agent.rename_thread(user.id, &id, &form.title).await?;
    Ok(refresh())
}

async fn remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    app.agent.delete_thread(user.id, &id).await?;
    Ok(go_to("/"))
}
