//! What every request must pass. Localhost is not trusted.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use url::{Host, Url};

use crate::sign_in::session_secret;
use crate::{App, Error, Result};
use store::credentials::{self, Kind};

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// What axum allows a form.
const MAX_FORM_BYTES: usize = 2 << 20;
pub const WELCOME: &str = "/welcome";

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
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
        // Another port of this host counts as the same site, so its pages would get the cookie.
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin",
        ),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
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
            let public = app.public_url.origin().ascii_serialization();
            // Anyone on the network can forge a page at the plain address of an HTTPS site.
            let is_plain_twin = public.strip_prefix("https://") == Some(host);
            origin == public || (origin.strip_prefix("http://") == Some(host) && !is_plain_twin)
        }
        None => text(headers, "sec-fetch-site").is_none_or(|site| site == "same-origin"),
    };
    if !request.method().is_safe() && !is_same_origin {
        return Err(Error::forbidden(
            "This request came from another site, so it was refused. If it did not, set BURSAR_PUBLIC_URL to the address that you open.",
        ));
    }
    refuse_nul(
        request
            .uri()
            .path_and_query()
            .map_or("", |target| target.as_str())
            .as_bytes(),
    )?;
    Ok(next.run(request).await)
}

/// Nobody types one, and PostgreSQL fails on it.
fn refuse_nul(encoded: &[u8]) -> Result<()> {
    if encoded.contains(&0) || encoded.windows(3).any(|escape| escape == b"%00") {
        let message = "An address or a form cannot hold a NUL character. Nothing was changed.";
        return Err(Error::new(StatusCode::BAD_REQUEST, message));
    }
    Ok(())
}

async fn with_checked_form(request: Request) -> Result<Request> {
    let kind = text(request.headers(), "content-type").unwrap_or_default();
    if !kind.starts_with("application/x-www-form-urlencoded") {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    let form = crate::api::upload(&parts.headers, body, MAX_FORM_BYTES).await?;
    refuse_nul(&form)?;
    Ok(Request::from_parts(parts, form.into()))
}

/// Puts the [`store::User`] into the request. A token opens only the API; a session opens everything.
pub async fn require_user(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let (headers, path) = (request.headers(), request.uri().path());
    let is_api = path.starts_with("/api/");
    // Both are tried, since a proxy that signs people in may add a bearer token of its own.
    let presented = [
        bearer_token(headers)
            .filter(|_| is_api)
            .map(|token| (Kind::ApiToken, token)),
        session_secret(headers).map(|secret| (Kind::Session, secret)),
    ];
    let mut holder = None;
    for (kind, secret) in presented.into_iter().flatten() {
        if let Some(found) = credentials::holder(&app.store, kind, secret).await? {
            holder = Some((kind, found));
            break;
        }
    }
    match holder {
        Some((Kind::Session, holder)) if !holder.has_password && !is_api && path != WELCOME => {
            Ok(send_to(WELCOME, headers))
        }
        Some((_, holder)) => {
            request.extensions_mut().insert(holder.user);
            // curl calls any upload a form, so what the API is sent is left alone.
            let request = if is_api {
                request
            } else {
                with_checked_form(request).await?
            };
            Ok(next.run(request).await)
        }
        None if is_api => Ok(needs_token("bursar token")),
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
        true => (
            [("hx-refresh", "true")],
            Error::new(StatusCode::UNAUTHORIZED, "Sign in again."),
        )
            .into_response(),
        false => Redirect::to(path).into_response(),
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, "authorization")?.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then_some(token.trim())
}

/// The refusal of a missing or wrong token, naming the command that makes one.
pub fn needs_token(command: &str) -> Response {
    let message = format!(
        "Send a valid token as `Authorization: Bearer TOKEN`. Make one in Settings or with `{command}`."
    );
    let refusal = Error::new(StatusCode::UNAUTHORIZED, message);
    ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
}
