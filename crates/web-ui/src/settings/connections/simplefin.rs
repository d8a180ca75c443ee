//! Taking a SimpleFIN setup token.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use feeds::Linking;
use store::User;

use super::links::next_step;
use super::list::{outcome, sync_now};
use super::to_the_end;
use crate::fields::Fields;
use crate::page::html;
use crate::reply::go_to;
use crate::{App, Result, Routes};

const PATH: &str = "/settings/connections/simplefin";

pub fn routes() -> Routes {
    Routes::new().route(PATH, get(ask).post(connect)).route(
        "/settings/connections/{id}/token",
        get(ask_again).post(reconnect),
    )
}

#[derive(Template)]
#[template(path = "connections/token.html")]
struct TokenDialog {
    action: String,
    is_reconnecting: bool,
}

async fn ask() -> Result<Html<String>> {
    html(TokenDialog {
        action: PATH.to_owned(),
        is_reconnecting: false,
    })
}

async fn connect(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let connecting = async move {
        app.feeds
            .connect_simplefin(&user, form.get("token"), Linking::ByUser)
            .await
    };
    Ok(go_to(&next_step(&to_the_end(connecting).await?)))
}

async fn ask_again(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Html<String>> {
    app.feeds.connection(user.id, id).await?;
    html(TokenDialog {
        action: format!("/settings/connections/{id}/token"),
        is_reconnecting: true,
    })
}

async fn reconnect(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let feeds = app.feeds.clone();
    let owner = user.clone();
    to_the_end(async move {
        feeds
            .reconnect_simplefin(&owner, id, form.get("token"))
            .await
    })
    .await?;
    Ok(outcome(&sync_now(app, user, id).await?))
}
