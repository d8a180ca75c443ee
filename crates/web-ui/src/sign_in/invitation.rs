//! Becoming a user, by the owner's invitation, which may also be to their ledger. Once someone has
//! chosen a name, the same link lets them back in until they have a password.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use finance_tools::sharing;
use serde::Deserialize;
use store::User;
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
    invitee: Invitee,
}

/// Whom a link is for.
enum Invitee {
    Anyone,
    /// Of this user's ledger.
    FutureMember(User),
    Named(User),
}

impl Invitee {
    async fn of(app: &App, secret: &str) -> Result<Self> {
        let inviter = credentials::holder(&app.store, Kind::Invite, secret).await?;
        if inviter.is_some() {
            return Ok(Self::Anyone);
        }
        if let Some(host) = credentials::holder(&app.store, Kind::LedgerInvite, secret).await? {
            return Ok(Self::FutureMember(host.user));
        }
        match credentials::holder(&app.store, Kind::SetupLink, secret).await? {
            Some(holder) if !holder.has_password => Ok(Self::Named(holder.user)),
            _ => Err(Error::unauthorized(USED)),
        }
    }
}

/// Only looks, since chat apps open links to preview them.
async fn show(State(app): State<App>, Path(secret): Path<String>) -> Result<Html<String>> {
    let invitee = Invitee::of(&app, &secret).await?;
    html(InvitationPage { secret, invitee })
}

#[derive(Deserialize)]
struct Acceptance {
    name: String,
}

async fn accept(
    State(app): State<App>,
    Path(secret): Path<String>,
    Form(form): Form<Acceptance>,
) -> Result<impl IntoResponse> {
    let user = match Invitee::of(&app, &secret).await? {
        Invitee::Anyone => add_user(&app, Kind::Invite, &secret, &form.name).await?,
        Invitee::FutureMember(host) if host.is_owner() => {
            let user = add_user(&app, Kind::LedgerInvite, &secret, &form.name).await?;
            sharing::join(&app.ledger, user.id, host.id).await?;
            user
        }
        Invitee::FutureMember(_) => {
            return Err(Error::forbidden(
                "Only the server's owner can invite a new user.",
            ));
        }
        Invitee::Named(user) => {
            // Someone else may have chosen a name while this form was open.
            let named = app.store.user_named(&form.name).await?;
            if named.is_none_or(|named| named.id != user.id) {
                return Err(Error::unauthorized(USED));
            }
            user
        }
    };
    let cookie = session::start(&app, user.id).await?;
    Ok((cookie, go_to("/")))
}

async fn add_user(app: &App, kind: Kind, secret: &str, name: &str) -> Result<User> {
    // The name comes first, so that a taken one does not use the invitation up.
    let user = app.store.add_user(name).await?;
    let is_first = credentials::claim_invitation(&app.store, kind, secret, user.id).await?;
    if !is_first {
        app.store.delete_user(&user).await?;
        return Err(Error::unauthorized(USED));
    }
    Ok(user)
}
