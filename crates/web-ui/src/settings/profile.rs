//! Changing a user's region and password.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::Currency;
use serde::Deserialize;
use store::{User, passwords};

use super::region::RegionForm;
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
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let home = app.ledger.catalog(page.user.id).await?.home();
    html(ProfilePage { page, home })
}

async fn update(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(region): Form<RegionForm>,
) -> Result<Response> {
    region.save(&app, user).await?;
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
    passwords::verify(&app.store, &user.name, form.current).await?;
    let hash = passwords::hash(form.password).await?;
    passwords::replace(&app.store, user.id, Some(hash)).await?;
    let cookie = session::start(&app, user.id).await?;
    let done = toast("Password changed. Other devices are signed out.");
    Ok((cookie, done))
}
