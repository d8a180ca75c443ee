//! Signing in with a password or a one-time link, and signing out.

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};
use serde::Deserialize;
use store::credentials::{self, Kind};
use store::passwords;
use url::{Position, Url};

use crate::page::html;
use crate::reply::go_to;
use crate::{App, Error, Result, Routes, session};

const USED_LINK: &str = "This link has been used or has expired. Sign in with your password, \
                         or get a new link from the owner of this server. There, \
                         `bursar sign-in-link NAME` prints one for the user called NAME.";

pub fn routes() -> Routes {
    // A HEAD, as from a link checker, must not use the link up.
    let refuse_head = async || StatusCode::METHOD_NOT_ALLOWED;
    Routes::new()
        .open_route("/sign-in", get(form).post(with_password))
        .open_route("/sign-in/{secret}", get(with_link).head(refuse_head))
        .open_route("/sign-out", post(sign_out))
}

#[derive(Template, Deserialize)]
#[template(path = "sign_in/form.html")]
struct SignInPage {
    /// Where to go once signed in.
    #[serde(default)]
    next: String,
}

async fn form(Query(page): Query<SignInPage>) -> Result<Html<String>> {
    html(page)
}

#[derive(Deserialize)]
struct Attempt {
    name: String,
    password: String,
    #[serde(default)]
    next: String,
}

async fn with_password(
    State(app): State<App>,
    Form(attempt): Form<Attempt>,
) -> Result<impl IntoResponse> {
    let user = passwords::verify(&app.store, &attempt.name, attempt.password).await?;
    let cookie = session::start(&app, user.id).await?;
    let next = path_on_this_site(&attempt.next, &app.public_url);
    Ok((cookie, go_to(next.as_deref().unwrap_or("/"))))
}

fn path_on_this_site(address: &str, public_url: &Url) -> Option<String> {
    let url = public_url.join(address).ok()?;
    let path = &url[Position::BeforePath..];
    // A browser reads what follows two slashes as a host.
    let leads_elsewhere = url.origin() != public_url.origin() || path.starts_with("//");
    if leads_elsewhere {
        return None;
    }
    Some(path.to_owned())
}

async fn with_link(
    State(app): State<App>,
    Path(secret): Path<String>,
) -> Result<impl IntoResponse> {
    let Some(user) = credentials::consume(&app.store, Kind::SignInLink, &secret).await? else {
        return Err(Error::unauthorized(USED_LINK));
    };
    let cookie = session::start(&app, user).await?;
    Ok((cookie, Redirect::to("/")))
}

async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<impl IntoResponse> {
    let cookie = session::end(&app, &headers).await?;
    Ok((cookie, go_to("/sign-in")))
}
