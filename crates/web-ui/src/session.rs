//! The cookie that keeps a browser signed in.

use std::time::Duration;

use axum::http::HeaderMap;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use store::UserId;
use store::credentials::{self, Kind};

use crate::{App, Result};

const COOKIE: &str = "bursar_session";

pub fn secret(headers: &HeaderMap) -> Option<String> {
    let cookies = CookieJar::from_headers(headers);
    Some(cookies.get(COOKIE)?.value().to_owned())
}

pub async fn start(app: &App, user: UserId) -> Result<CookieJar> {
    let secret = credentials::issue(&app.store, user, Kind::Session, "").await?;
    let lifetime = Duration::from_millis(Kind::Session.lifetime_ms() as u64);
    Ok(set_cookie(app, secret, lifetime))
}

pub async fn end(app: &App, headers: &HeaderMap) -> Result<CookieJar> {
    if let Some(secret) = secret(headers) {
        credentials::consume(&app.store, Kind::Session, &secret).await?;
    }
    Ok(set_cookie(app, String::new(), Duration::ZERO))
}

fn set_cookie(app: &App, secret: String, lifetime: Duration) -> CookieJar {
    let cookie = Cookie::build((COOKIE, secret))
        .path("/")
        .max_age(lifetime.try_into().expect("a session lasts only days"))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(app.public_url.scheme() == "https");
    CookieJar::new().add(cookie)
}
