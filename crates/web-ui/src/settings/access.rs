//! The Access tab, and its tokens.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Form};
use serde::Deserialize;
use store::User;
use store::credentials::{self, Kind, Listed};

use super::secret::SecretDialog;
use super::sharing::Sharing;
use crate::mcp::ClientConfigs;
use crate::page::{Page, html};
use crate::reply::toast;
use crate::{App, Error, Result, Routes};

const MAX_NAME_CHARS: usize = 60;

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/access", get(show))
        .route("/settings/tokens", post(new_token))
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
    sharing: Sharing,
    mcp: ClientConfigs,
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
        sharing: Sharing::of(&app, &page.user).await?,
        mcp: ClientConfigs::new(&app, &page.user),
        page,
        tokens,
        invitations,
        people,
    })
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
        title: "Your new token".into(),
        advice: "Copy it now. It is not shown again.",
        secret,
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
