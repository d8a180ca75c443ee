//! Editing the latest message, and sending it again.

use agent::Event;
use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use serde::Deserialize;
use store::User;

use crate::page::html;
use crate::reply::refresh;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/chat/{id}/messages/{turn}", get(form).put(send_again))
}

#[derive(Template)]
#[template(path = "chat/edit.html")]
struct EditDialog<'a> {
    thread: &'a str,
    turn: usize,
    text: &'a str,
}

async fn form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((thread, turn)): Path<(String, usize)>,
) -> Result<Html<String>> {
    let log = app.agent.thread(user.id, &thread).await?.log;
    let Some(Event::User { text, .. }) = log.events().get(turn).map(|event| &**event) else {
        return Err(Error::not_found("message"));
    };
    html(EditDialog {
        thread: &thread,
        turn,
        text,
    })
}

#[derive(Deserialize)]
struct EditForm {
    text: String,
}

async fn send_again(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((thread, turn)): Path<(String, usize)>,
    Form(form): Form<EditForm>,
) -> Result<Response> {
    let text = form.text.replace("\r\n", "\n");
    app.agent.edit_message(&user, &thread, turn, text).await?;
    Ok(refresh())
}
