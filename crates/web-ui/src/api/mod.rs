//! The JSON API. The browser uses it too, with its session.

mod events;
mod files;
mod imports;
mod ledger;
mod openapi;
mod skills;
mod threads;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use futures::StreamExt;

use crate::{App, Error, Result};
pub use events::event_stream;
pub use openapi::Problem;

pub fn routes() -> Router<App> {
    Router::new()
        .merge(threads::routes())
        .merge(files::routes())
        .merge(skills::routes())
        .merge(imports::routes())
        .merge(ledger::routes())
        .merge(openapi::routes())
}

/// Reads an upload. One that declares too great a length is refused unread.
pub async fn upload(headers: &HeaderMap, body: Body, limit: usize) -> Result<Vec<u8>> {
    let too_large = || {
        let message = format!(
            "An upload can be {} MiB at most. Nothing was stored. Send it in smaller parts.",
            limit >> 20
        );
        Error::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let declared = headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse().ok())
        .unwrap_or(0);
    if declared > limit {
        return Err(too_large());
    }
    let (mut content, mut chunks) = (Vec::with_capacity(declared), body.into_data_stream());
    while let Some(chunk) = chunks.next().await {
        content.extend(chunk.map_err(|_| {
            Error::new(
                StatusCode::BAD_REQUEST,
                "The upload was cut off. Nothing was stored.",
            )
        })?);
        if content.len() > limit {
            return Err(too_large());
        }
    }
    Ok(content)
}
