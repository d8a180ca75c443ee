//! Finds out who is asking. A token opens only the API; a session opens everything.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::headers::authorization::Bearer;
use axum_extra::headers::{Authorization, HeaderMapExt};
use store::credentials::{self, Holder, Kind};

use crate::reply::encoded;
use crate::{App, Error, Result, session};

/// The only page for a user who has no password yet.
pub const WELCOME: &str = "/welcome";

/// Puts the [`store::User`] into the request.
pub async fn require_user(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let Some(holder) = identify(&app, request.uri(), request.headers()).await? else {
        return Ok(turn_away(&request));
    };
    let needs_password = !is_api(request.uri()) && request.uri().path() != WELCOME;
    if needs_password && !holder.has_password {
        return Ok(send_to(WELCOME, request.headers()));
    }
    request.extensions_mut().insert(holder.user);
    Ok(next.run(request).await)
}

pub fn is_api(uri: &Uri) -> bool {
    uri.path().starts_with("/api/")
}

/// An unknown token does not rule a session out, since a proxy that signs people in may add a
/// token of its own.
async fn identify(app: &App, uri: &Uri, headers: &HeaderMap) -> Result<Option<Holder>> {
    if is_api(uri)
        && let Some(token) = bearer_token(headers)
        && let Some(holder) = credentials::holder(&app.store, Kind::ApiToken, &token).await?
    {
        return Ok(Some(holder));
    }
    let Some(secret) = session::secret(headers) else {
        return Ok(None);
    };
    Ok(credentials::holder(&app.store, Kind::Session, &secret).await?)
}

fn turn_away(request: &Request) -> Response {
    if is_api(request.uri()) {
        return needs_token("bursar token");
    }
    let is_worth_returning_to = request.method().is_safe() && request.uri().path() != "/";
    if is_worth_returning_to {
        let next = encoded(&request.uri().to_string());
        send_to(&format!("/sign-in?next={next}"), request.headers())
    } else {
        send_to("/sign-in", request.headers())
    }
}

/// htmx would follow a redirect and swap the whole page into its target, so it is told to reload.
fn send_to(path: &str, headers: &HeaderMap) -> Response {
    if headers.contains_key("hx-request") {
        let refusal = Error::unauthorized("Sign in again.");
        ([("hx-refresh", "true")], refusal).into_response()
    } else {
        Redirect::to(path).into_response()
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<String> {
    let authorization: Authorization<Bearer> = headers.typed_get()?;
    Some(authorization.token().to_owned())
}

/// The refusal of a missing or wrong token, naming the command that makes one.
pub fn needs_token(command: &str) -> Response {
    let refusal = Error::unauthorized(format!(
        "Send a valid token as `Authorization: Bearer TOKEN`. \
         Make one in Settings or with `{command} --user NAME`."
    ));
    ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
}
