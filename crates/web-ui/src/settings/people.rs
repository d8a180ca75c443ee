//! What the owner can do about other users: invite one, send a new link, remove one.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use finance_tools::sharing;
use serde::Deserialize;
use store::credentials::{self, Kind};
use store::{User, passwords};

use super::secret::SecretDialog;
use crate::guard::Owner;
use crate::page::html;
use crate::reply::toast;
use crate::{App, Error, Result, Routes, departures};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/invitations", post(invite))
        .route("/settings/people/{id}", get(show))
        .route("/settings/people/{id}/link", post(new_link))
        .route("/settings/people/{id}/remove", post(remove))
}

async fn invite(State(app): State<App>, Owner(owner): Owner) -> Result<SecretDialog> {
    let secret = credentials::issue(&app.store, owner.id, Kind::Invite, "").await?;
    Ok(SecretDialog {
        title: "Invitation link".into(),
        advice: "Send it to one person. It works for seven days, until they choose a password.",
        secret: invitation_url(&app, &secret),
    })
}

pub(super) fn invitation_url(app: &App, secret: &str) -> String {
    format!("{}invite/{secret}", app.public_url)
}

#[derive(Template)]
#[template(path = "settings/person.html")]
struct PersonDialog {
    person: User,
    is_sharing: bool,
}

async fn show(State(app): State<App>, _: Owner, Path(id): Path<i64>) -> Result<Html<String>> {
    let person = find_person(&app, id).await?;
    let is_sharing = app.ledger.is_shared(person.id).await?;
    html(PersonDialog { person, is_sharing })
}

/// Any user but the owner.
async fn find_person(app: &App, id: i64) -> Result<User> {
    let mut users = app.store.users().await?.into_iter();
    let person = users.find(|user| user.id.0 == id && !user.is_owner());
    person.ok_or_else(|| Error::not_found("person"))
}

/// The user's own password: a browser left signed in must not open, close or delete others' ledgers.
#[derive(Deserialize)]
pub(super) struct Confirmation {
    pub password: String,
}

async fn new_link(
    State(app): State<App>,
    Owner(owner): Owner,
    Path(id): Path<i64>,
    Form(form): Form<Confirmation>,
) -> Result<SecretDialog> {
    let person = find_person(&app, id).await?;
    passwords::confirm(&app.store, &owner, form.password).await?;
    passwords::replace(&app.store, person.id, None).await?;
    let secret = credentials::issue(&app.store, person.id, Kind::SetupLink, "").await?;
    Ok(SecretDialog {
        title: format!("New link for {}", person.name),
        advice: "It opens their ledger, so send it only to them. \
                 It works for seven days, until they choose a password.",
        secret: invitation_url(&app, &secret),
    })
}

async fn remove(
    State(app): State<App>,
    Owner(owner): Owner,
    Path(id): Path<i64>,
    Form(form): Form<Confirmation>,
) -> Result<Response> {
    let person = find_person(&app, id).await?;
    passwords::confirm(&app.store, &owner, form.password).await?;
    sharing::delete_user(&app.ledger, &person, None).await?;
    departures::forget(&app.reports, &app.agent, &person).await;
    Ok(toast(&format!(
        "Removed {} and all their data.",
        person.name
    )))
}
