//! What the chat's message box and buttons do.

use agent::Message;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::{delete, post};
use axum::{Extension, Form};
use serde::Deserialize;
use store::User;

use crate::reply::{announce, go_to, refresh};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/chat", post(begin))
        .route("/chat/{id}", post(send).put(rename).delete(remove))
        .route("/chat/{id}/stop", post(stop))
        .route("/chat/{id}/retry", post(retry))
        .route("/chat/{id}/skills/{name}", delete(deactivate))
}

/// Tells the page to follow the thread.
fn follow() -> Response {
    announce("follow")
}

#[derive(Deserialize)]
struct MessageForm {
    text: String,
    /// Ids, separated by spaces.
    #[serde(default)]
    files: String,
    /// The message box sends the same one when it tries again.
    #[serde(default = "store::random_id::<8>")]
    id: String,
}

impl MessageForm {
    /// Returns the thread's id. With no `thread`, it starts one.
    async fn send(self, app: &App, user: &User, thread: Option<&str>) -> Result<String> {
        let message = Message {
            text: self.text.replace("\r\n", "\n"),
            files: self.files.split_whitespace().map(str::to_owned).collect(),
        };
        let sent = app.agent.send_once(user, thread, message, &self.id).await?;
        Ok(sent.thread)
    }
}

async fn begin(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<MessageForm>,
) -> Result<Response> {
    let id = form.send(&app, &user, None).await?;
    Ok(go_to(&format!("/chat/{id}")))
}

async fn send(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(form): Form<MessageForm>,
) -> Result<Response> {
    form.send(&app, &user, Some(&id)).await?;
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
struct TitleForm {
    title: String,
}

async fn rename(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(form): Form<TitleForm>,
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
