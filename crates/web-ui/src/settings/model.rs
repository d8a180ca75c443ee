//! Choosing a provider, a model and a key.

use agent::model::{Choice, KeySource, Provider};
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use store::User;

use crate::page::{Page, given, html, toast};
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/settings", get(show).post(choose))
        .route("/settings/keys/{provider}", delete(forget_key))
}

#[derive(Template)]
#[template(path = "settings/model.html")]
struct ModelPage {
    page: Page,
    in_use: Provider,
    /// What the form holds, which may be a provider that is not saved yet.
    shown: Choice,
    defaults: Choice,
    keys: std::collections::HashMap<Provider, KeySource>,
}

#[derive(Deserialize)]
struct Looking {
    provider: Option<String>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(looking): Query<Looking>,
) -> Result<Html<String>> {
    let models = app.agent.models();
    let chosen = models.selection(page.user.id).await?.chosen;
    let in_use = chosen.provider;
    let provider = looking
        .provider
        .map_or(Ok(in_use), |name| name.parse())
        .map_err(Error::refused)?;
    let shown = if provider == in_use {
        chosen
    } else {
        Choice {
            provider,
            ..Choice::default()
        }
    };
    html(ModelPage {
        in_use,
        shown,
        defaults: models.defaults(provider),
        keys: models.keys(page.user.id).await?,
        page,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chosen {
    provider: String,
    model: String,
    key: String,
    base_url: String,
    context_tokens: String,
    test: bool,
}

async fn choose(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Chosen>,
) -> Result<Response> {
    let tokens = given(&form.context_tokens).map(str::parse).transpose();
    let choice = Choice {
        provider: form.provider.parse().map_err(Error::refused)?,
        model: given(&form.model).map(Into::into),
        base_url: given(&form.base_url).map(Into::into),
        context_tokens: tokens
            .map_err(|_| Error::refused("The context window must be a whole number of tokens."))?,
    };
    app.agent
        .models()
        .choose(&user, choice, given(&form.key))
        .await?;
    if !form.test {
        return Ok(toast("Saved."));
    }
    app.agent
        .models()
        .test(user.id)
        .await
        .map_err(|problem| Error::refused(format!("Saved, but the test failed. {problem}")))?;
    Ok(toast("Saved. The model answered."))
}

async fn forget_key(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(provider): Path<String>,
) -> Result<Response> {
    app.agent
        .models()
        .forget_key(
            user.id,
            provider.parse().map_err(|_| Error::not_found("provider"))?,
        )
        .await?;
    Ok(toast("The key was removed."))
}
