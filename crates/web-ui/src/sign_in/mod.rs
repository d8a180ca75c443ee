//! The ways in: a password, a one-time link, an invitation.

pub mod departures;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use store::credentials::{self, Kind};
use store::{UserId, passwords};

use crate::page::{go_to, html};
use crate::{App, Error, Result};

const COOKIE: &str = "bursar_session";

pub fn routes() -> Router<App> {
    Router::new()
        .route("/sign-in", get(form).post(with_password))
        .route("/sign-in/{secret}", get(with_link))
        .route("/invite/{secret}", get(invitation).post(accept_invitation))
        .route("/sign-out", post(sign_out))
}

pub fn session_secret(headers: &HeaderMap) -> Option<&str> {
    let cookies = headers
        .get_all(header::COOKIE)
        .iter()
        .filter_map(|line| line.to_str().ok());
    cookies
        .flat_map(|line| line.split(';'))
        .find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='))
}

type SetCookie = [(HeaderName, String); 1];

fn set_cookie(app: &App, secret: &str, seconds: i64) -> SetCookie {
    let secure = if app.public_url.scheme() == "https" {
        "; Secure"
    } else {
        ""
    };
    [(
        header::SET_COOKIE,
        format!("{COOKIE}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"),
    )]
}

pub async fn start_session(app: &App, user: UserId) -> Result<SetCookie> {
    let secret = credentials::issue(&app.store, user, Kind::Session, "").await?;
    Ok(set_cookie(app, &secret, Kind::Session.lifetime_ms() / 1000))
}

#[derive(Template, Deserialize)]
#[template(path = "sign_in/form.html")]
struct SignInPage {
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
    let next = app
        .public_url
        .join(&attempt.next)
        .ok()
        .filter(|url| url.origin() == app.public_url.origin());
    let path = next
        .as_ref()
        .map(|url| &url[url::Position::BeforePath..])
        .filter(|path| !path.starts_with("//"));
    Ok((
        start_session(&app, user.id).await?,
        go_to(path.unwrap_or("/")),
    ))
}

async fn with_link(
    State(app): State<App>,
    method: Method,
    Path(secret): Path<String>,
) -> Result<impl IntoResponse> {
    // A HEAD, as from a link checker, must not use the link up.
    if method == Method::HEAD {
        return Err(Error::new(StatusCode::METHOD_NOT_ALLOWED, ""));
    }
    let used = "This link has been used or has expired. Sign in with your password, or run `bursar sign-in-link` for a new one.";
    let user = credentials::consume(&app.store, Kind::SignInLink, &secret).await?;
    Ok((
        start_session(
            &app,
            user.ok_or(Error::new(StatusCode::UNAUTHORIZED, used))?,
        )
        .await?,
        Redirect::to("/"),
    ))
}

#[derive(Template)]
#[template(path = "sign_in/invitation.html")]
struct InvitationPage {
    secret: String,
}

fn used_invitation() -> Error {
    Error::new(
        StatusCode::UNAUTHORIZED,
        "This invitation has been used or has expired. Ask for a new one.",
    )
}

/// Only looks, since chat apps open links to preview them.
async fn invitation(State(app): State<App>, Path(secret): Path<String>) -> Result<Html<String>> {
    credentials::holder(&app.store, Kind::Invite, &secret)
        .await?
        .ok_or_else(used_invitation)?;
    html(InvitationPage { secret })
}

#[derive(Deserialize)]
struct Newcomer {
    name: String,
}

async fn accept_invitation(
    State(app): State<App>,
    Path(secret): Path<String>,
    Form(form): Form<Newcomer>,
) -> Result<impl IntoResponse> {
    credentials::holder(&app.store, Kind::Invite, &secret)
        .await?
        .ok_or_else(used_invitation)?;
    // The name comes first, so that a taken one does not use the invitation up.
    let user = app.store.add_user(&form.name).await?;
    if credentials::consume(&app.store, Kind::Invite, &secret)
        .await?
        .is_none()
    {
        app.store.delete_user(user.id).await?;
        return Err(used_invitation());
    }
    Ok((start_session(&app, user.id).await?, go_to("/")))
}

async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<impl IntoResponse> {
    if let Some(secret) = session_secret(&headers) {
        credentials::consume(&app.store, Kind::Session, secret).await?;
    }
    Ok((set_cookie(&app, "", 0), go_to("/sign-in")))
}
