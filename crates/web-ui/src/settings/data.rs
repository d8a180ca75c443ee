//! Sample data, and deleting everything.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use finance_tools::sharing;
use ledger::{Applied, Origin};
use serde::Deserialize;
use store::{User, passwords};

use crate::page::{Page, html};
use crate::reply::{changed, go_to};
use crate::{App, Error, Result, Routes, departures};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/data", get(show))
        .route("/settings/sample-data", post(add_sample))
        .route("/settings/delete-everything", post(delete_everything))
}

#[derive(Template)]
#[template(path = "settings/data.html")]
struct DataPage {
    page: Page,
    /// Those to whom an owner can hand the server over.
    successors: Vec<User>,
    is_shared: bool,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let mut successors = Vec::new();
    if page.user.is_owner() {
        successors = app.store.users().await?;
        successors.retain(|user| !user.is_owner());
    }
    let is_shared = app.ledger.is_shared(page.user.id).await?;
    html(DataPage {
        page,
        successors,
        is_shared,
    })
}

pub async fn load_sample(app: &App, user: &User) -> Result<Applied> {
    let today = user.today(app.store.clock());
    let changes = app.ledger.sample_data(user, today).await?;
    Ok(app.ledger.apply(user.id, &changes, Origin::Page).await?)
}

async fn add_sample(State(app): State<App>, Extension(user): Extension<User>) -> Result<Response> {
    Ok(changed(&load_sample(&app, &user).await?))
}

#[derive(Deserialize)]
struct Confirmation {
    password: String,
    #[serde(default)]
    new_owner: String,
}

async fn delete_everything(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Confirmation>,
) -> Result<Response> {
    passwords::confirm(&app.store, &user, form.password).await?;
    let successor = app.store.user_named(&form.new_owner).await?;
    if let Some(successor) = &successor
        && !passwords::is_set(&app.store, successor.id).await?
    {
        return Err(Error::refused(format!(
            "{} has not chosen a password, so nobody could manage the server. Send them a new link first.",
            successor.name
        )));
    }
    sharing::delete_user(&app.ledger, &user, successor.as_ref()).await?;
    departures::forget(&app.reports, &app.agent, &user).await;
    Ok(go_to("/sign-in"))
}
