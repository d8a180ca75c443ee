//! Adding an Enable Banking application, and the visit to a bank for the user's consent.

use askama::Template;
use axum::extract::{Path, Query, RawQuery, State};
use axum::response::{Html, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use feeds::Bank;
use store::User;

use super::links::next_step;
use super::list::sync_now;
use super::to_the_end;
use crate::fields::Fields;
use crate::page::{Page, html};
use crate::reply::{go_to, refresh, toast};
use crate::{App, Result, Routes};

const PATH: &str = "/settings/connections/enable-banking";
const RETURN_PATH: &str = "/settings/connections/enable-banking/return";

const COUNTRIES: [(&str, &str); 31] = [
    ("AT", "Austria"),
    ("BE", "Belgium"),
    ("BG", "Bulgaria"),
    ("HR", "Croatia"),
    ("CY", "Cyprus"),
    ("CZ", "Czechia"),
    ("DK", "Denmark"),
    ("EE", "Estonia"),
    ("FI", "Finland"),
    ("FR", "France"),
    ("DE", "Germany"),
    ("GR", "Greece"),
    ("HU", "Hungary"),
    ("IS", "Iceland"),
    ("IE", "Ireland"),
    ("IT", "Italy"),
    ("LV", "Latvia"),
    ("LI", "Liechtenstein"),
    ("LT", "Lithuania"),
    ("LU", "Luxembourg"),
    ("MT", "Malta"),
    ("NL", "Netherlands"),
    ("NO", "Norway"),
    ("PL", "Poland"),
    ("PT", "Portugal"),
    ("RO", "Romania"),
    ("SK", "Slovakia"),
    ("SI", "Slovenia"),
    ("ES", "Spain"),
    ("SE", "Sweden"),
    ("GB", "United Kingdom"),
];

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show).post(visit))
        .route(
            "/settings/connections/enable-banking/application",
            post(add_application).delete(remove_application),
        )
        .route(
            RETURN_PATH,
            get(come_back).post(paste_address).delete(cancel_visit),
        )
        .route("/settings/connections/{id}/consent", post(revisit))
}

#[derive(Template)]
#[template(path = "connections/enable_banking.html")]
struct SetupPage {
    page: Page,
    application_id: Option<String>,
    /// The one to register.
    return_url: String,
    /// Whether Bursar answers there.
    returns_by_itself: bool,
    /// Empty until one is chosen.
    country: String,
    banks: Vec<String>,
    problem: Option<String>,
}

impl SetupPage {
    fn is_chosen(&self, country: &str) -> bool {
        self.country == country
    }
}

fn return_url(app: &App) -> String {
    format!(
        "{}{RETURN_PATH}",
        app.public_url.origin().ascii_serialization()
    )
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(fields): Query<Fields>,
) -> Result<Html<String>> {
    let user = page.user.id;
    let mut setup = SetupPage {
        application_id: app.feeds.application_id(user).await?,
        // Enable Banking takes no other kind for real accounts.
        return_url: return_url(&app).replacen("http://", "https://", 1),
        returns_by_itself: app.public_url.scheme() == "https",
        country: fields.get("country").to_owned(),
        banks: Vec::new(),
        problem: None,
        page,
    };
    if setup.application_id.is_some() && !setup.country.is_empty() {
        match app.feeds.banks_in(user, &setup.country).await {
            Ok(banks) if banks.is_empty() => {
                setup.problem = Some("Enable Banking lists no bank there.".to_owned());
            }
            Ok(banks) => setup.banks = banks,
            Err(error) if error.is_internal() => return Err(error.into()),
            Err(error) => setup.problem = Some(error.to_string()),
        }
    }
    html(setup)
}

async fn add_application(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let adding = app
        .feeds
        .add_application(user.id, form.get("id"), form.get("key"));
    adding.await?;
    Ok(go_to(PATH))
}

async fn remove_application(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Response> {
    app.feeds.remove_application(user.id).await?;
    Ok(toast("Deleted the application's key."))
}

async fn visit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let bank = Bank {
        name: form.get("bank").to_owned(),
        country: form.get("country").to_owned(),
    };
    let url = app
        .feeds
        .visit_bank(user.id, bank, &return_url(&app))
        .await?;
    Ok(go_to(url.as_str()))
}

async fn revisit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let url = app
        .feeds
        .revisit_bank(user.id, id, &return_url(&app))
        .await?;
    Ok(go_to(url.as_str()))
}

/// A write, though a `GET`. Only the `state` of this user's own visit makes it one.
async fn come_back(
    State(app): State<App>,
    Extension(user): Extension<User>,
    RawQuery(query): RawQuery,
) -> Result<Redirect> {
    let address = format!("?{}", query.unwrap_or_default());
    Ok(Redirect::to(&finish_visit(app, user, address).await?))
}

async fn paste_address(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let address = form.get("address").to_owned();
    Ok(go_to(&finish_visit(app, user, address).await?))
}

async fn cancel_visit(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Response> {
    app.feeds.cancel_visit(user.id).await?;
    Ok(refresh())
}

/// Returns the page to go to.
async fn finish_visit(app: App, user: User, address: String) -> Result<String> {
    let feeds = app.feeds.clone();
    let visitor = user.clone();
    let returning = async move { feeds.return_from_bank(&visitor, &address).await };
    let mut connection = to_the_end(returning).await?;
    // A renewed one has its links already.
    if connection.feeds_any() {
        sync_now(app.clone(), user.clone(), connection.id).await?;
        connection = app.feeds.connection(user.id, connection.id).await?;
    }
    Ok(next_step(&connection))
}
