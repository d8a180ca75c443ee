//! Sharing a ledger: inviting someone to it, joining it, leaving it, and removing a member.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use finance_tools::sharing;
use store::credentials::{self, Kind, Listed};
use store::{User, passwords};

use super::people::{Confirmation, invitation_url};
use super::secret::SecretDialog;
use crate::page::html;
use crate::reply::{go_to, toast};
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/sharing/invitations", post(invite))
        .route("/settings/sharing/leave", get(ask_to_leave).post(leave))
        .route("/settings/members/{id}", get(ask_to_remove).post(remove))
        .route("/join/{secret}", get(ask_to_join).post(join))
}

/// What the Access tab says about the user's ledger.
pub struct Sharing {
    /// In the order that they joined.
    pub members: Vec<User>,
    pub invitations: Vec<Listed>,
    pub has_set_aside: bool,
}

impl Sharing {
    pub async fn of(app: &App, user: &User) -> Result<Self> {
        let has_set_aside = app.ledger.read_set_aside(user.id).await?.is_some();
        Ok(Self {
            members: app.ledger.members(user).await?,
            invitations: credentials::list(&app.store, user.id, Kind::LedgerInvite).await?,
            has_set_aside,
        })
    }

    pub fn is_shared(&self) -> bool {
        self.members.len() > 1
    }

    pub fn joined_before(&self, one: &User, other: &User) -> bool {
        let place = |user: &User| self.members.iter().position(|it| it.id == user.id);
        place(one) < place(other)
    }
}

async fn invite(State(app): State<App>, Extension(user): Extension<User>) -> Result<SecretDialog> {
    let secret = credentials::issue(&app.store, user.id, Kind::LedgerInvite, "").await?;
    let advice = if user.is_owner() {
        "Whoever uses it can see and change everything in your ledger, so send it to one person. \
         It works for seven days, for a newcomer or for someone who has a sign-in here."
    } else {
        "Whoever uses it can see and change everything in your ledger, so send it to one person. \
         It works for seven days. They need a sign-in here, which the server's owner can give them."
    };
    Ok(SecretDialog {
        title: "Invitation to your ledger".into(),
        advice,
        secret: invitation_url(&app, &secret),
    })
}

#[derive(Template)]
#[template(path = "sign_in/join.html")]
struct JoinPage {
    secret: String,
    user: User,
    host: User,
    situation: Situation,
}

/// What joining would mean for the user's present ledger.
enum Situation {
    AlreadyMember,
    SharesAnother,
    HasData,
    HasNothing,
}

async fn ask_to_join(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(secret): Path<String>,
) -> Result<Html<String>> {
    let holder = credentials::holder(&app.store, Kind::LedgerInvite, &secret).await?;
    let host = holder.ok_or(sharing::Error::UsedInvitation)?.user;
    let members = app.ledger.members(&user).await?;
    let situation = if members.iter().any(|member| member.id == host.id) {
        Situation::AlreadyMember
    } else if members.len() > 1 {
        Situation::SharesAnother
    } else if app.ledger.read(user.id).await?.is_unused().await? {
        Situation::HasNothing
    } else {
        Situation::HasData
    };
    html(JoinPage {
        secret,
        user,
        host,
        situation,
    })
}

async fn join(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(secret): Path<String>,
) -> Result<Response> {
    sharing::accept_invitation(&app.ledger, user.id, &secret).await?;
    Ok(go_to("/settings/access"))
}

#[derive(Template)]
#[template(path = "settings/leave.html")]
struct LeaveDialog {
    sharing: Sharing,
}

async fn ask_to_leave(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Html<String>> {
    let sharing = Sharing::of(&app, &user).await?;
    html(LeaveDialog { sharing })
}

async fn leave(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Confirmation>,
) -> Result<Response> {
    passwords::confirm(&app.store, &user, form.password).await?;
    sharing::leave(&app.ledger, user.id).await?;
    Ok(toast("You are now in a ledger of your own."))
}

#[derive(Template)]
#[template(path = "settings/member.html")]
struct RemoveDialog {
    member: User,
}

async fn ask_to_remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Html<String>> {
    let member = find_member(&app, &user, id).await?;
    html(RemoveDialog { member })
}

async fn remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Confirmation>,
) -> Result<Response> {
    let member = find_member(&app, &user, id).await?;
    passwords::confirm(&app.store, &user, form.password).await?;
    sharing::remove(&app.ledger, user.id, member.id).await?;
    Ok(toast(&format!("Removed {} from this ledger.", member.name)))
}

async fn find_member(app: &App, user: &User, id: i64) -> Result<User> {
    let mut members = app.ledger.members(user).await?.into_iter();
    let member = members.find(|member| member.id.0 == id);
    member.ok_or_else(|| Error::not_found("member"))
}
