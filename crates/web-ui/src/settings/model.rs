//! Choosing a provider, a model and a key.

use std::collections::HashMap;

use agent::model::{Choice, KeySource, Provider};
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get};
use axum::{Extension, Form};
use serde::{Deserialize, Serialize};
use store::{User, preferences};

use crate::fields::given;
use crate::page::{Page, html};
use crate::reply::toast;
use crate::{App, Error, Result, Routes};

const NOT_A_TOKEN_COUNT: &str = "The context window must be a whole number of tokens.";

pub fn routes() -> Routes {
    Routes::new()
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
    keys: HashMap<Provider, KeySource>,
    may_find_local: bool,
}

#[derive(Deserialize)]
struct Shown {
    provider: Option<String>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(query): Query<Shown>,
) -> Result<Html<String>> {
    let models = app.agent.models();
    let saved = models.selection(page.user.id).await?.chosen;
    let provider = match query.provider {
        Some(name) => name.parse().map_err(Error::refused)?,
        None => saved.provider,
    };
    let in_use = saved.provider;
    let shown = if provider == in_use {
        saved
    } else {
        EarlierChoice::recall(&app, &page.user, provider).await?
    };
    html(ModelPage {
        in_use,
        shown,
        defaults: models.defaults(provider),
        keys: models.keys(page.user.id).await?,
        may_find_local: models.may_find_local(&page.user),
        page,
    })
}

/// What the form held for a provider that the user has left, for when they come back to it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct EarlierChoice {
    model: Option<String>,
    base_url: Option<String>,
    context_tokens: Option<usize>,
}

impl EarlierChoice {
    fn preference(provider: Provider) -> String {
        format!("model form: {}", provider.facts().id)
    }

    async fn remember(app: &App, user: &User, choice: Choice) -> Result<()> {
        let earlier = Self {
            model: choice.model,
            base_url: choice.base_url,
            context_tokens: choice.context_tokens,
        };
        let name = Self::preference(choice.provider);
        let json = serde_json::json!(earlier).to_string();
        Ok(preferences::set(&app.store, user.id, &name, &json).await?)
    }

    /// Blank for a provider that they have never used.
    async fn recall(app: &App, user: &User, provider: Provider) -> Result<Choice> {
        let name = Self::preference(provider);
        let earlier: Self = match preferences::get(&app.store, user.id, &name).await? {
            Some(json) => serde_json::from_str(&json).map_err(Error::internal)?,
            None => Self::default(),
        };
        // Saving with any other address would delete the key.
        let address_of_key = app.agent.models().address_of_key(user.id, provider).await?;
        Ok(Choice {
            provider,
            model: earlier.model,
            base_url: address_of_key.or(earlier.base_url),
            context_tokens: earlier.context_tokens,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelForm {
    provider: String,
    model: String,
    key: String,
    base_url: String,
    context_tokens: String,
    test: bool,
}

impl ModelForm {
    fn choice(&self) -> Result<Choice> {
        Ok(Choice {
            provider: self.provider.parse().map_err(Error::refused)?,
            model: given(&self.model).map(Into::into),
            base_url: given(&self.base_url).map(Into::into),
            context_tokens: given(&self.context_tokens)
                .map(str::parse)
                .transpose()
                .map_err(|_| Error::refused(NOT_A_TOKEN_COUNT))?,
        })
    }
}

async fn choose(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<ModelForm>,
) -> Result<Response> {
    let models = app.agent.models();
    let choice = form.choice()?;
    let saved = models.selection(user.id).await?.chosen;
    if saved.provider != choice.provider {
        EarlierChoice::remember(&app, &user, saved).await?;
    }
    models.choose(&user, choice, given(&form.key)).await?;
    if !form.test {
        return Ok(toast("Saved."));
    }
    if let Err(problem) = models.test(user.id).await {
        let message = format!("Saved, but the test failed. {problem}");
        return Err(Error::refused(message));
    }
    Ok(toast("Saved. The model answered."))
}

async fn forget_key(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(provider): Path<String>,
) -> Result<Response> {
    let provider = provider.parse().map_err(|_| Error::not_found("provider"))?;
    app.agent.models().forget_key(user.id, provider).await?;
    Ok(toast("The key was removed."))
}
