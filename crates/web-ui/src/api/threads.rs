//! Chatting and approving.

use agent::{Decision, Message};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post, put};
use axum::{Extension, Json, Router};
use serde::{Deserialize, Serialize};
use store::User;

use super::events::{self, Span};
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/threads", post(create))
        .route("/api/threads/{id}/messages", post(send))
        .route("/api/threads/{id}/events", get(replay))
        .route("/api/threads/{id}/stop", post(stop))
        .route("/api/threads/{id}/retry", post(retry))
        .route("/api/threads/{id}/skills/{name}", put(activate).delete(deactivate))
        .route("/api/approvals/{id}", post(decide))
}

#[derive(Serialize)]
pub struct Created {
    pub id: String,
}

async fn create(State(app): State<App>, Extension(user): Extension<User>) -> Result<Json<Created>> {
    Ok(Json(Created { id: app.agent.create_thread(user.id).await? }))
}

#[derive(Deserialize)]
struct NewMessage {
    #[serde(default)]
    text: String,
    files: Option<Vec<String>>,
}

async fn send(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Json(body): Json<NewMessage>,
) -> Result<Response> {
    let cursor = app
        .agent
        .send(&user, &id, Message { text: body.text, files: body.files.unwrap_or_default() })
        .await?;
    Ok(events::follow(&app, user.id, &id, Span::Run(cursor)))
}

async fn retry(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let cursor = app.agent.retry(&user, &id).await?;
    Ok(events::follow(&app, user.id, &id, Span::Run(cursor)))
}

async fn replay(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response> {
    app.agent.thread_title(user.id, &id).await?;
    let seen =
        headers.get("last-event-id").map_or(Some(0), |id| id.to_str().ok()?.trim().parse().ok());
    let seen = seen
        .ok_or(Error::new(StatusCode::BAD_REQUEST, "Last-Event-ID must be the id of an event."))?;
    Ok(events::follow(&app, user.id, &id, Span::After(seen)))
}

async fn stop(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.agent.stop(user.id, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn activate(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, name)): Path<(String, String)>,
) -> Result<StatusCode> {
    app.agent.set_skill_active(user.id, &id, &name, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn deactivate(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, name)): Path<(String, String)>,
) -> Result<StatusCode> {
    app.agent.set_skill_active(user.id, &id, &name, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn decide(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Json(body): Json<crate::approvals::Verdict>,
) -> Result<Response> {
    Ok(match app.agent.decide(&user, &id, Decision::from(body)).await? {
        Some((thread, cursor)) => events::follow(&app, user.id, &thread, Span::Run(cursor)),
        None => events::finished(),
    })
}
