//! Chatting and approving.

use agent::{Decision, Message, Resumed};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::{Extension, Json};
use serde::Deserialize;
use store::User;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::bodies::Created;
use super::stream::{self, EventId, Events, Span};
use crate::approvals::Verdict;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .documented(routes!(create))
        .documented(routes!(send))
        .documented(routes!(replay))
        .documented(routes!(stop))
        .documented(routes!(retry))
        .documented(routes!(activate, deactivate))
        .documented(routes!(decide))
}

/// Start a thread
#[utoipa::path(
    post, path = "/api/threads", tag = "chat",
    responses((status = 200, description = "The new thread", body = Created))
)]
async fn create(State(app): State<App>, Extension(user): Extension<User>) -> Result<Json<Created>> {
    let id = app.agent.create_thread(user.id).await?;
    Ok(Json(Created { id }))
}

#[derive(Deserialize, ToSchema)]
struct NewMessage {
    #[serde(default)]
    text: String,
    /// Ids from `POST /api/files`.
    files: Option<Vec<String>>,
    /// Any text that is new for each message. The same request can then be sent again safely: it
    /// stores nothing, and streams the same run from its start.
    id: Option<String>,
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
    let message = Message {
        text: body.text,
        files: body.files.unwrap_or_default(),
    };
    let cursor = match &body.id {
        Some(message_id) => {
            let sending = app.agent.send_once(&user, Some(&id), message, message_id);
            sending.await?.cursor
        }
        None => app.agent.send(&user, &id, message).await?,
    };
    Ok(stream::follow(&app, user.id, &id, Span::Run(cursor)))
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
    Ok(stream::follow(&app, user.id, &id, Span::Run(cursor)))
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
    // Once a stream has begun, it is too late to answer 404.
    app.agent.thread_title(user.id, &id).await?;
    let seen = EventId::last_seen(&headers)?;
    Ok(stream::follow(&app, user.id, &id, Span::After(seen)))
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
    match app.agent.decide(&user, &id, Decision::from(body)).await? {
        Some(Resumed { thread, cursor }) => {
            Ok(stream::follow(&app, user.id, &thread, Span::Run(cursor)))
        }
        None => Ok(stream::finished()),
    }
}
