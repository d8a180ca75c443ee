//! Becoming a user, by the owner's invitation.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use serde::Deserialize;
use store::credentials::{self, Kind};

use crate::page::html;
use crate::reply::go_to;
use crate::{App, Error, Result, Routes, session};

const USED: &str = "This invitation has been used or has expired. Ask for a new one.";

pub fn routes() -> Routes {
    Routes::new().open_route("/invite/{secret}", get(show).post(accept))
}

#[derive(Template)]
#[template(path = "sign_in/invitation.html")]
struct InvitationPage {
    secret: String,
}

/// Only looks, since chat apps open links to preview them.
async fn show(State(app): State<App>, Path(secret): Path<String>) -> Result<Html<String>> {
    require_unused(&app, &secret).await?;
    html(InvitationPage { secret })
}

#[derive(Deserialize)]
struct NewUser {
    name: String,
}

async fn accept(
    State(app): State<App>,
    Path(secret): Path<String>,
    Form(form): Form<NewUser>,
) -> Result<impl IntoResponse> {
    require_unused(&app, &secret).await?;
    // The name comes first, so that a taken one does not use the invitation up.
    let user = app.store.add_user(&form.name).await?;
    let inviter = credentials::consume(&app.store, Kind::Invite, &secret).await?;
    if inviter.is_none() {
        // Someone else used it meanwhile.
        app.store.delete_user(user.id).await?;
        return Err(Error::unauthorized(USED));
    }
    let cookie = session::start(&app, user.id).await?;
    Ok((cookie, go_to("/")))
}

async fn require_unused(app: &App, secret: &str) -> Result<()> {
    match credentials::holder(&app.store, Kind::Invite, secret).await? {
        Some(_) => Ok(()),
        None => Err(Error::unauthorized(USED)),
    }
}
