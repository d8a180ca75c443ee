//! The cookie that keeps a browser signed in.

use axum::http::{HeaderMap, HeaderName, header};
use axum_extra::extract::CookieJar;
use store::UserId;
use store::credentials::{self, Kind};

use crate::{App, Result};

const COOKIE: &str = "bursar_session";

type SetCookie = [(HeaderName, String); 1];

pub fn secret(headers: &HeaderMap) -> Option<String> {
    let cookies = CookieJar::from_headers(headers);
    Some(cookies.get(COOKIE)?.value().to_owned())
}

pub async fn start(app: &App, user: UserId) -> Result<SetCookie> {
    let secret = credentials::issue(&app.store, user, Kind::Session, "").await?;
    Ok(set_cookie(app, &secret, Kind::Session.lifetime_ms() / 1000))
}

pub async fn end(app: &App, headers: &HeaderMap) -> Result<SetCookie> {
    if let Some(secret) = secret(headers) {
        credentials::consume(&app.store, Kind::Session, &secret).await?;
    }
    Ok(set_cookie(app, "", 0))
}

fn set_cookie(app: &App, secret: &str, seconds: i64) -> SetCookie {
    let mut cookie =
        format!("{COOKIE}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax");
    if app.public_url.scheme() == "https" {
        cookie += "; Secure";
    }
    [(header::SET_COOKIE, cookie)]
}
