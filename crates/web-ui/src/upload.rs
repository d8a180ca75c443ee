//! Reading a request's body, up to a limit.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use axum_extra::headers::{ContentLength, HeaderMapExt};
use futures::StreamExt;

use crate::{Error, Result};

const MIB: usize = 1024 * 1024;

/// A body that declares too great a length is refused unread.
pub async fn read(headers: &HeaderMap, body: Body, max_bytes: usize) -> Result<Vec<u8>> {
    let declared_bytes = match headers.typed_get() {
        Some(ContentLength(bytes)) => usize::try_from(bytes).unwrap_or(usize::MAX),
        None => 0,
    };
    if declared_bytes > max_bytes {
        return Err(too_large(max_bytes));
    }
    let mut content = Vec::with_capacity(declared_bytes);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| cut_off())?;
        content.extend_from_slice(&chunk);
        if content.len() > max_bytes {
            return Err(too_large(max_bytes));
        }
    }
    Ok(content)
}

fn cut_off() -> Error {
    Error::bad_request("The upload was cut off. Nothing was stored.")
}

fn too_large(max_bytes: usize) -> Error {
    let message = format!(
        "An upload can be {} MiB at most. Nothing was stored. Send it in smaller parts.",
        max_bytes / MIB
    );
    Error::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}
