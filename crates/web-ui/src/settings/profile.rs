//! Changing a user's region and password.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::Currency;
use serde::Deserialize;
use store::{User, passwords};

use super::region::RegionChange;
use crate::fields::{Fields, given};
use crate::page::{Page, html};
use crate::reply::toast;
use crate::{App, Result, Routes, session};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/profile", get(show).post(update))
        .route("/settings/password", post(change_password))
}

#[derive(Template)]
#[template(path = "settings/profile.html")]
struct ProfilePage {
    page: Page,
    home: Currency,
    fields: Fields,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let home = app.ledger.catalog(page.user.id).await?.home();
    let fields = region_fields(&page.user, home);
    html(ProfilePage { page, home, fields })
}

fn region_fields(user: &User, home: Currency) -> Fields {
    Fields::of([
        ("currency", home.code()),
        ("locale", &user.locale),
        ("time_zone", &user.time_zone),
    ])
}

async fn update(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    // A script does not say what its form held, and means every field that it sends.
    let change = if form.get("was").is_empty() {
        RegionChange::typed(|name| given(form.get(name)))?
    } else {
        let home = app.ledger.catalog(user.id).await?.home();
        let edits = form.edits(region_fields(&user, home))?;
        RegionChange::typed(|name| edits.changed(name).and_then(given))?
    };
    change.save(&app, user).await?;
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
) -> Result<impl IntoResponse> {
    passwords::confirm(&app.store, &user, form.current).await?;
    let hash = passwords::hash(form.password).await?;
    passwords::replace(&app.store, user.id, Some(hash)).await?;
    let cookie = session::start(&app, user.id).await?;
    let done = toast("Password changed. Other devices are signed out.");
    Ok((cookie, done))
}
