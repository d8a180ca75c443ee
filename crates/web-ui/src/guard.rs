//! What every request must pass. Localhost is not trusted.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use url::{Host, Url};

use crate::credentials::{self, Kind};
use crate::sign_in::session_secret;
use crate::{App, Error, Result};

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
pub const WELCOME: &str = "/welcome";

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn is_navigation(headers: &HeaderMap) -> bool {
    !headers.contains_key("hx-request")
        && text(headers, "accept").is_some_and(|accept| accept.contains("text/html"))
}

pub async fn add_headers(request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Refuses a foreign `Host`, which DNS rebinding needs, and a write started by another site.
pub async fn require_own_site(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    let host = text(headers, "host").unwrap_or_default();
    let is_ours = |url: Url| match url.host() {
        name if name == app.public_url.host() => true,
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    if host.contains(['@', '/']) || !Url::parse(&format!("http://{host}")).is_ok_and(is_ours) {
        return Err(Error::forbidden(
            "Bursar is not set up for this address. Set BURSAR_PUBLIC_URL to the address that you open.",
        ));
    }
    let is_same_origin = match text(headers, "origin") {
        Some(origin) => {
            origin.strip_prefix("http://") == Some(host)
                || origin == app.public_url.origin().ascii_serialization()
        }
        None => text(headers, "sec-fetch-site").is_none_or(|site| site == "same-origin"),
    };
    if !request.method().is_safe() && !is_same_origin {
        return Err(Error::forbidden(
            "This request came from another site, so it was refused. If it did not, set BURSAR_PUBLIC_URL to the address that you open.",
        ));
    }
    Ok(next.run(request).await)
}

/// Puts the [`store::User`] into the request. A token opens only the API; a session opens everything.
pub async fn require_user(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let (headers, path) = (request.headers(), request.uri().path());
    let is_api = path.starts_with("/api/");
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let presented = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, token)) => is_api.then_some((Kind::ApiToken, token.trim())),
        None => session_secret(headers).map(|secret| (Kind::Session, secret)),
    };
    let holder = match presented {
        Some((kind, secret)) => {
            credentials::holder(&app.store, kind, secret).await?.map(|holder| (kind, holder))
        }
        None => None,
    };
    match holder {
        Some((Kind::Session, holder)) if !holder.has_password && !is_api && path != WELCOME => {
            Ok(send_to(WELCOME, headers))
        }
        Some((_, holder)) => {
            request.extensions_mut().insert(holder.user);
            Ok(next.run(request).await)
        }
        None if is_api => {
            let message = "Send a valid token as `Authorization: Bearer TOKEN`. Make one in Settings or with `bursar token`.";
            Ok((
                [(header::WWW_AUTHENTICATE, "Bearer")],
                Error::new(StatusCode::UNAUTHORIZED, message),
            )
                .into_response())
        }
        None if request.method().is_safe() && path != "/" => {
            let next: String =
                url::form_urlencoded::byte_serialize(request.uri().to_string().as_bytes())
                    .collect();
            Ok(send_to(&format!("/sign-in?next={next}"), headers))
        }
        None => Ok(send_to("/sign-in", headers)),
    }
}

/// htmx would follow a redirect and swap the whole page into its target.
fn send_to(path: &str, headers: &HeaderMap) -> Response {
    match headers.contains_key("hx-request") {
        true => ([("hx-refresh", "true")], Error::new(StatusCode::UNAUTHORIZED, "Sign in again."))
            .into_response(),
        false => Redirect::to(path).into_response(),
    }
}
