//! API tokens, and the owner's invitations.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use store::User;

use crate::page::{Page, given, html, toast};
use crate::{App, Error, Result};
use store::credentials::{self, Kind, Listed};

const MAX_NAME_CHARS: usize = 60;

pub fn routes() -> Router<App> {
    Router::new()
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
    html(AccessPage {
        tokens,
        invitations: credentials::list(&app.store, page.user.id, Kind::Invite).await?,
        people: if page.user.is_owner() {
            app.store.users().await?
        } else {
            Vec::new()
        },
        page,
    })
}

#[derive(Template)]
#[template(path = "settings/secret.html")]
struct Secret {
    title: &'static str,
    advice: &'static str,
    secret: String,
}

impl Secret {
    fn shown_once(self) -> Result<Response> {
        Ok(([("hx-trigger", "redraw")], html(self)?).into_response())
    }
}

#[derive(Deserialize)]
struct NewToken {
    name: String,
    #[serde(default)]
    mcp: bool,
}

async fn new_token(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<NewToken>,
) -> Result<Response> {
    let name = given(&form.name)
        .filter(|name| name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control));
    let name = name.ok_or_else(|| {
        Error::refused(format!(
            "Name the token, in {MAX_NAME_CHARS} characters at most."
        ))
    })?;
    let kind = if form.mcp {
        Kind::McpToken
    } else {
        Kind::ApiToken
    };
    let secret = credentials::issue(&app.store, user.id, kind, name).await?;
    Secret {
        title: "Your new token",
        advice: "Copy it now. It is not shown again.",
        secret,
    }
    .shown_once()
}

async fn invite(State(app): State<App>, Extension(user): Extension<User>) -> Result<Response> {
    if !user.is_owner() {
        return Err(Error::forbidden(
            "Only the owner of this server can invite people.",
        ));
    }
    let secret = format!(
        "{}invite/{}",
        app.public_url,
        credentials::issue(&app.store, user.id, Kind::Invite, "").await?
    );
    Secret {
        title: "Invitation link",
        advice: "Send it to one person. It works once, for seven days.",
        secret,
    }
    .shown_once()
}

async fn revoke(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    match credentials::revoke(&app.store, user.id, &id).await? {
        true => Ok(toast("Revoked.")),
        false => Err(Error::not_found("token or invitation")),
    }
}
