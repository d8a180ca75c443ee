//! Sample data, and deleting everything.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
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
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let mut successors = Vec::new();
    if page.user.is_owner() {
        successors = app.store.users().await?;
        successors.retain(|user| !user.is_owner());
    }
    html(DataPage { page, successors })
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
    match app.store.user_named(&form.new_owner).await? {
        Some(successor) if !passwords::is_set(&app.store, successor.id).await? => {
            return Err(Error::refused(format!(
                "{} has not chosen a password, so nobody could manage the server. Send them a new link first.",
                successor.name
            )));
        }
        Some(successor) => app.store.hand_over(&user, &successor).await?,
        None => app.store.delete_user(&user).await?,
    }
    departures::forget(&app.reports, &app.agent, &user).await;
    Ok(go_to("/sign-in"))
}
