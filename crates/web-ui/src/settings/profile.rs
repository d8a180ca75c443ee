//! A user's password, home currency, locale and time zone, first set on the first visit.

use askama::Template;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use jiff::tz::TimeZone;
use ledger::{Currency, Door, Draft, Locale};
use serde::Deserialize;
use store::User;
use store::passwords;

use crate::guard::WELCOME;
use crate::page::{Page, given, go_to, html, toast};
use crate::sign_in::start_session;
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route(WELCOME, get(welcome).post(begin))
        .route("/settings/profile", get(show).post(update))
        .route("/settings/password", post(change_password))
}

#[derive(Template)]
#[template(path = "sign_in/welcome.html")]
struct WelcomePage {
    name: String,
    home: Currency,
    has_accounts: bool,
}

/// The money of the region in the browser's first language.
fn local_currency(headers: &HeaderMap) -> Option<Currency> {
    let languages = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
    Locale::new(languages.split([',', ';']).next()?.trim()).currency()
}

async fn welcome(
    State(app): State<App>,
    Extension(user): Extension<User>,
    headers: HeaderMap,
) -> Result<Response> {
    if passwords::is_set(&app.store, user.id).await? {
        return Ok(Redirect::to("/").into_response());
    }
    let catalog = app.ledger.catalog(user.id).await?;
    let page = WelcomePage {
        name: user.name,
        home: catalog
            .chosen_home()
            .or_else(|| local_currency(&headers))
            .unwrap_or(catalog.home()),
        has_accounts: !catalog.accounts.is_empty(),
    };
    Ok(html(page)?.into_response())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    currency: String,
    locale: String,
    time_zone: String,
    password: String,
    /// `sample`, `import` or anything else for an empty ledger.
    start: String,
}

impl Profile {
    /// Saves the region, and returns the user as they now are with a draft that sets their currency.
    async fn adopt(&self, app: &App, mut user: User) -> Result<(User, Draft)> {
        let currency: Currency = self.currency.parse()?;
        if let Some(name) = given(&self.time_zone) {
            let unknown = |_| {
                Error::refused(format!(
                    "{name} is not a time zone. Use a name such as Europe/Lisbon."
                ))
            };
            user.time_zone = TimeZone::get(name)
                .map_err(unknown)?
                .iana_name()
                .unwrap_or("UTC")
                .to_owned();
        }
        if let Some(tag) = given(&self.locale) {
            if tag.len() > 35
                || !tag
                    .split('-')
                    .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric()))
            {
                return Err(Error::refused("A locale looks like en-GB or de-DE."));
            }
            user.locale = tag.to_owned();
        }
        app.store
            .set_region(user.id, &user.time_zone, &user.locale)
            .await?;
        let mut draft = app.ledger.draft(&user).await?;
        draft.set_home_currency(currency)?;
        Ok((user, draft))
    }
}

async fn apply(app: &App, user: &User, draft: Draft) -> Result<()> {
    let summary = format!("Set the home currency to {}", draft.catalog().home());
    let changes = draft.finish_as(summary);
    if !changes.is_empty() {
        app.ledger.apply(user.id, &changes, Door::Page).await?;
    }
    Ok(())
}

async fn begin(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(mut form): Form<Profile>,
) -> Result<Response> {
    if passwords::is_set(&app.store, user.id).await? {
        return Err(Error::forbidden(
            "You have a password already. Change it in Settings.",
        ));
    }
    let hash = passwords::hash(form.password.clone()).await?;
    // The browser filled this in unseen, so a zone that we do not know must not block the way.
    if TimeZone::get(&form.time_zone).is_err() {
        form.time_zone.clear();
    }
    let (user, draft) = form.adopt(&app, user).await?;
    apply(&app, &user, draft).await?;
    if form.start == "sample" {
        super::data::load_sample(&app, &user).await?;
    }
    passwords::replace(&app.store, user.id, Some(hash)).await?;
    Ok((
        start_session(&app, user.id).await?,
        go_to(if form.start == "import" {
            "/import"
        } else {
            "/"
        }),
    )
        .into_response())
}

#[derive(Template)]
#[template(path = "settings/profile.html")]
struct ProfilePage {
    page: Page,
    home: Currency,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    html(ProfilePage {
        home: app.ledger.catalog(page.user.id).await?.home(),
        page,
    })
}

async fn update(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Profile>,
) -> Result<Response> {
    let (user, draft) = form.adopt(&app, user).await?;
    apply(&app, &user, draft).await?;
    Ok(toast("Saved."))
}

#[derive(Deserialize)]
struct NewPassword {
    current: String,
    password: String,
}

async fn change_password(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<NewPassword>,
) -> Result<Response> {
    passwords::verify(&app.store, &user.name, form.current).await?;
    passwords::replace(
        &app.store,
        user.id,
        Some(passwords::hash(form.password).await?),
    )
    .await?;
    Ok((
        start_session(&app, user.id).await?,
        toast("Password changed. Other devices are signed out."),
    )
        .into_response())
}
