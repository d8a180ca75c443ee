//! The first visit: a password, a region, and something to start with. After a reset, only the
//! password.

use askama::Template;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::{Currency, Locale};
use serde::Deserialize;
use store::{User, passwords};

use super::data::load_sample;
use super::region::RegionChange;
use crate::guard::WELCOME;
use crate::page::html;
use crate::reply::go_to;
use crate::{App, Error, Result, Routes, session};

const HAS_PASSWORD: &str = "You have a password already. Change it in Settings.";

pub fn routes() -> Routes {
    Routes::new().route(WELCOME, get(show).post(begin))
}

#[derive(Template)]
#[template(path = "sign_in/welcome.html")]
struct WelcomePage {
    name: String,
    home: Currency,
    has_accounts: bool,
    is_first_visit: bool,
    is_joining: bool,
}

async fn show(
    State(app): State<App>,
    Extension(user): Extension<User>,
    headers: HeaderMap,
) -> Result<Response> {
    if passwords::is_set(&app.store, user.id).await? {
        return Ok(Redirect::to("/").into_response());
    }
    let catalog = app.ledger.catalog(user.id).await?;
    let likely_home = catalog.chosen_home().or_else(|| local_currency(&headers));
    let page = WelcomePage {
        home: likely_home.unwrap_or(catalog.home()),
        has_accounts: !catalog.accounts.is_empty(),
        is_first_visit: is_first_visit(&app, &user).await?,
        is_joining: is_joining(&app, &user).await?,
        name: user.name,
    };
    Ok(html(page)?.into_response())
}

async fn is_first_visit(app: &App, user: &User) -> Result<bool> {
    Ok(!passwords::was_ever_set(&app.store, user.id).await?)
}

/// Whether another member has set the ledger up. A newcomer then leaves it as it is.
async fn is_joining(app: &App, user: &User) -> Result<bool> {
    let has_home = app.ledger.catalog(user.id).await?.chosen_home().is_some();
    Ok(has_home && app.ledger.is_shared(user.id).await?)
}

/// The money of the region in the browser's first language.
fn local_currency(headers: &HeaderMap) -> Option<Currency> {
    let languages = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
    let first = languages.split([',', ';']).next()?;
    Locale::new(first.trim()).currency()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WelcomeForm {
    password: String,
    currency: String,
    locale: String,
    time_zone: String,
    start: Start,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Start {
    Sample,
    Import,
    #[default]
    #[serde(other)]
    Empty,
}

impl Start {
    /// Returns the page to open first.
    async fn prepare(self, app: &App, user: &User) -> Result<&'static str> {
        match self {
            Self::Sample => {
                load_sample(app, user).await?;
                Ok("/")
            }
            Self::Import => Ok("/import"),
            Self::Empty => Ok("/"),
        }
    }
}

async fn begin(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<WelcomeForm>,
) -> Result<impl IntoResponse> {
    if passwords::is_set(&app.store, user.id).await? {
        return Err(Error::forbidden(HAS_PASSWORD));
    }
    let hash = passwords::hash(form.password).await?;
    let first_page = if is_first_visit(&app, &user).await? {
        let currency = if is_joining(&app, &user).await? {
            None
        } else {
            Some(form.currency.parse()?)
        };
        let region = RegionChange::detected(currency, &form.locale, &form.time_zone);
        let user = region.save(&app, user.clone()).await?;
        form.start.prepare(&app, &user).await?
    } else {
        "/"
    };
    // Last, so that after any refusal the form can be sent again.
    passwords::replace(&app.store, user.id, Some(hash)).await?;
    let cookie = session::start(&app, user.id).await?;
    Ok((cookie, go_to(first_page)))
}
