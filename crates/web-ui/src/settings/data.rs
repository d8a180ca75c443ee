//! Sample data, and deleting everything.

use askama::Template;
use axum::extract::State;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use ledger::{Applied, Door};
use serde::Deserialize;
use store::User;
use store::passwords;

use crate::page::{Page, changed, go_to, html};
use crate::{App, Result, departures};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/settings/data", get(show))
        .route("/settings/sample-data", post(add_sample))
        .route("/settings/delete-everything", post(delete_everything))
}

#[derive(Template)]
#[template(path = "settings/data.html")]
struct DataPage {
    page: Page,
}

async fn show(page: Page) -> Result<Html<String>> {
    html(DataPage { page })
}

pub async fn load_sample(app: &App, user: &User) -> Result<Applied> {
    Ok(app
        .ledger
        .apply(
            user.id,
            &app.ledger
                .sample_data(user, user.today(app.store.clock()))
                .await?,
            Door::Page,
        )
        .await?)
}

async fn add_sample(State(app): State<App>, Extension(user): Extension<User>) -> Result<Response> {
    Ok(changed(&load_sample(&app, &user).await?))
}

#[derive(Deserialize)]
struct Confirmed {
    password: String,
}

async fn delete_everything(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Confirmed>,
) -> Result<Response> {
    passwords::verify(&app.store, &user.name, form.password).await?;
    app.store.delete_user(user.id).await?;
    departures::forget(&app.ledger, &app.agent, &user).await;
    Ok(go_to("/sign-in"))
}
