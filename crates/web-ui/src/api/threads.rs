//! Chatting and approving.

use agent::{Decision, Message};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post, put};
use axum::{Extension, Json, Router};
use serde::{Deserialize, Serialize};
use store::User;
use utoipa::{OpenApi, ToSchema};

use super::events::{self, Events, Span};
use crate::approvals::Verdict;
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/threads", post(create))
        .route("/api/threads/{id}/messages", post(send))
        .route("/api/threads/{id}/events", get(replay))
        .route("/api/threads/{id}/stop", post(stop))
        .route("/api/threads/{id}/retry", post(retry))
        .route(
            "/api/threads/{id}/skills/{name}",
            put(activate).delete(deactivate),
        )
        .route("/api/approvals/{id}", post(decide))
}

#[derive(OpenApi)]
#[openapi(paths(create, send, replay, stop, retry, activate, deactivate, decide))]
pub struct Docs;

#[derive(Serialize, ToSchema)]
pub struct Created {
    pub id: String,
}

/// Start a thread
#[utoipa::path(
    post, path = "/api/threads", tag = "chat",
    responses((status = 200, description = "The new thread", body = Created))
)]
async fn create(State(app): State<App>, Extension(user): Extension<User>) -> Result<Json<Created>> {
    Ok(Json(Created {
        id: app.agent.create_thread(user.id).await?,
    }))
}

#[derive(Deserialize, ToSchema)]
struct NewMessage {
    #[serde(default)]
    text: String,
    /// Ids from `POST /api/files`.
    files: Option<Vec<String>>,
}

/// Send a message, and stream the run until it ends or waits
#[utoipa::path(
    post,
    path = "/api/threads/{id}/messages",
    tag = "chat",
    responses(Events)
)]
async fn send(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Json(body): Json<NewMessage>,
) -> Result<Response> {
    let cursor = app
        .agent
        .send(
            &user,
            &id,
            Message {
                text: body.text,
                files: body.files.unwrap_or_default(),
            },
        )
        .await?;
    Ok(events::follow(&app, user.id, &id, Span::Run(cursor)))
}

/// Carry on from a run that failed or was stopped
#[utoipa::path(
    post,
    path = "/api/threads/{id}/retry",
    tag = "chat",
    responses(Events)
)]
async fn retry(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let cursor = app.agent.retry(&user, &id).await?;
    Ok(events::follow(&app, user.id, &id, Span::Run(cursor)))
}

/// Stream the stored events, then live ones while a run lasts
#[utoipa::path(
    get, path = "/api/threads/{id}/events", tag = "chat",
    params(("id" = String, Path), ("Last-Event-ID" = Option<u64>, Header, nullable = false)),
    responses(Events)
)]
async fn replay(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response> {
    app.agent.thread_title(user.id, &id).await?;
    let seen = headers
        .get("last-event-id")
        .map_or(Some(0), |id| id.to_str().ok()?.trim().parse().ok());
    let seen = seen.ok_or(Error::new(
        StatusCode::BAD_REQUEST,
        "Last-Event-ID must be the id of an event.",
    ))?;
    Ok(events::follow(&app, user.id, &id, Span::After(seen)))
}

/// Stop the run, or withdraw the pending approvals
#[utoipa::path(
    post, path = "/api/threads/{id}/stop", tag = "chat",
    responses((status = 204, description = "Done"))
)]
async fn stop(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.agent.stop(user.id, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Activate a skill in a thread
#[utoipa::path(
    put, path = "/api/threads/{id}/skills/{name}", tag = "skills",
    responses((status = 204, description = "Done"))
)]
async fn activate(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, name)): Path<(String, String)>,
) -> Result<StatusCode> {
    app.agent
        .set_skill_active(user.id, &id, &name, true)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deactivate a skill in a thread
#[utoipa::path(
    delete, path = "/api/threads/{id}/skills/{name}", tag = "skills",
    responses((status = 204, description = "Done"))
)]
async fn deactivate(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, name)): Path<(String, String)>,
) -> Result<StatusCode> {
    app.agent
        .set_skill_active(user.id, &id, &name, false)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Approve or deny a change, and stream the resumed run
#[utoipa::path(post, path = "/api/approvals/{id}", tag = "chat", responses(Events))]
async fn decide(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Json(body): Json<Verdict>,
) -> Result<Response> {
    Ok(
        match app.agent.decide(&user, &id, Decision::from(body)).await? {
            Some((thread, cursor)) => events::follow(&app, user.id, &thread, Span::Run(cursor)),
            None => events::finished(),
        },
    )
}
