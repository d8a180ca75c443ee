//! Refuses the NUL character: nobody types one, and PostgreSQL fails on it.

use axum::extract::Request;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;

use super::user::is_api;
use crate::{Error, Result, upload};

/// What axum allows a form.
const MAX_FORM_BYTES: usize = 2 * 1024 * 1024;

pub async fn refuse_nul_in_address(request: Request, next: Next) -> Result<Response> {
    if let Some(address) = request.uri().path_and_query() {
        refuse_nul(address.as_str().as_bytes())?;
    }
    Ok(next.run(request).await)
}

pub async fn refuse_nul_in_form(request: Request, next: Next) -> Result<Response> {
    // curl calls any upload a form, so what the API is sent is left alone.
    if is_api(request.uri()) || !is_form(request.headers()) {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let form = upload::read(&parts.headers, body, MAX_FORM_BYTES).await?;
    refuse_nul(&form)?;
    Ok(next.run(Request::from_parts(parts, form.into())).await)
}

/// The same test as axum's `Form` makes, so that no form gets by unchecked.
fn is_form(headers: &HeaderMap) -> bool {
    let media_type = headers.get(header::CONTENT_TYPE);
    media_type.is_some_and(|it| {
        it.as_bytes()
            .starts_with(b"application/x-www-form-urlencoded")
    })
}

fn refuse_nul(encoded: &[u8]) -> Result<()> {
    let has_escaped_nul = encoded.windows(3).any(|escape| escape == b"%00");
    if has_escaped_nul || encoded.contains(&0) {
        let message = "An address or a form cannot hold a NUL character. Nothing was changed.";
        return Err(Error::bad_request(message));
    }
    Ok(())
}
