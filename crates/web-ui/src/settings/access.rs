//! API tokens, and the owner's invitations.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Form};
use serde::Deserialize;
use store::User;
use store::credentials::{self, Kind, Listed};

use crate::page::{Page, html};
use crate::reply::toast;
use crate::{App, Error, Result, Routes};

const MAX_NAME_CHARS: usize = 60;

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/access", get(show))
        .route("/settings/tokens", post(new_token))
        .route("/settings/invitations", post(invite))
        .route("/settings/credentials/{id}", delete(revoke))
}

#[derive(Template)]
#[template(path = "settings/access.html")]
struct AccessPage {
    page: Page,
    /// Each with what it opens.
    tokens: Vec<(Listed, &'static str)>,
    invitations: Vec<Listed>,
    /// Listed only to the owner.
    people: Vec<User>,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let mut tokens = Vec::new();
    for (kind, scope) in [(Kind::ApiToken, "API"), (Kind::McpToken, "MCP")] {
        let listed = credentials::list(&app.store, page.user.id, kind).await?;
        tokens.extend(listed.into_iter().map(|token| (token, scope)));
    }
    let invitations = credentials::list(&app.store, page.user.id, Kind::Invite).await?;
    let people = if page.user.is_owner() {
        app.store.users().await?
    } else {
        Vec::new()
    };
    html(AccessPage {
        page,
        tokens,
        invitations,
        people,
    })
}

#[derive(Template)]
#[template(path = "settings/secret.html")]
struct SecretDialog {
    title: &'static str,
    advice: &'static str,
    secret: String,
}

impl IntoResponse for SecretDialog {
    fn into_response(self) -> Response {
        // The list behind the dialog has a new line.
        ([("hx-trigger", "redraw")], html(self)).into_response()
    }
}

#[derive(Deserialize)]
struct NewToken {
    name: String,
    #[serde(default)]
    mcp: bool,
}

impl NewToken {
    fn name(&self) -> Result<&str> {
        let name = self.name.trim();
        let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        if !fits || name.contains(char::is_control) {
            let message = format!("Name the token, in {MAX_NAME_CHARS} characters at most.");
            return Err(Error::refused(message));
        }
        Ok(name)
    }

    fn kind(&self) -> Kind {
        if self.mcp {
            Kind::McpToken
        } else {
            Kind::ApiToken
        }
    }
}

async fn new_token(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<NewToken>,
) -> Result<SecretDialog> {
    let secret = credentials::issue(&app.store, user.id, form.kind(), form.name()?).await?;
    Ok(SecretDialog {
        title: "Your new token",
        advice: "Copy it now. It is not shown again.",
        secret,
    })
}

async fn invite(State(app): State<App>, Extension(user): Extension<User>) -> Result<SecretDialog> {
    if !user.is_owner() {
        let message = "Only the owner of this server can invite people.";
        return Err(Error::forbidden(message));
    }
    let secret = credentials::issue(&app.store, user.id, Kind::Invite, "").await?;
    Ok(SecretDialog {
        title: "Invitation link",
        advice: "Send it to one person. It works once, for seven days.",
        secret: format!("{}invite/{secret}", app.public_url),
    })
}

async fn revoke(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let existed = credentials::revoke(&app.store, user.id, &id).await?;
    if !existed {
        return Err(Error::not_found("token or invitation"));
    }
    Ok(toast("Revoked."))
}
