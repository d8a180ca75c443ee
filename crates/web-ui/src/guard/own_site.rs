//! Refuses a foreign `Host`, which DNS rebinding needs, and a write started by another site.

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::middleware::Next;
use axum::response::Response;
use url::{Host, Url};

use crate::{App, Error, Result};

const FOREIGN_HOST: &str =
    "Bursar is not set up for this address. Set BURSAR_PUBLIC_URL to the address that you open.";
const FOREIGN_ORIGIN: &str = "This request came from another site, so it was refused. \
                              If it did not, set BURSAR_PUBLIC_URL to the address that you open.";

pub async fn require_own_site(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    let host = header_text(headers, "host").unwrap_or_default();
    if !is_own_host(host, &app.public_url) {
        return Err(Error::forbidden(FOREIGN_HOST));
    }
    let is_write = !request.method().is_safe();
    if is_write && !is_own_origin(headers, host, &app.public_url) {
        return Err(Error::forbidden(FOREIGN_ORIGIN));
    }
    Ok(next.run(request).await)
}

fn is_own_host(host: &str, public_url: &Url) -> bool {
    // With either, the parser would take only a part of the header for the host.
    if host.contains(['@', '/']) {
        return false;
    }
    let Ok(url) = Url::parse(&format!("http://{host}")) else {
        return false;
    };
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    is_loopback || url.host() == public_url.host()
}

fn is_own_origin(headers: &HeaderMap, host: &str, public_url: &Url) -> bool {
    let Some(origin) = header_text(headers, "origin") else {
        // With neither header, it is a script and not a browser.
        return header_text(headers, "sec-fetch-site").is_none_or(|site| site == "same-origin");
    };
    let public_origin = public_url.origin().ascii_serialization();
    if origin == public_origin {
        return true;
    }
    let is_host_over_http = origin.strip_prefix("http://") == Some(host);
    // Anyone on the network can forge a page at the plain address of an HTTPS site.
    let host_needs_https = public_origin.strip_prefix("https://") == Some(host);
    is_host_over_http && !host_needs_https
}

/// A header that is not text reads as empty. A typed header would read as absent, and so pass.
fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let value = headers.get(name)?;
    Some(value.to_str().unwrap_or_default())
}
