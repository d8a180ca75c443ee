//! Queues each user's heavy requests: those that hold a whole file or ledger in memory, or a
//! database connection for long.

use std::time::Duration;

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header;
use axum::middleware::Next;
use axum::response::Response;
use futures::StreamExt;
use reports::{Turn, UserQueue};
use store::User;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::Result;

/// A response is handed to the connection in pieces of this size, as the client takes them.
const PIECE_BYTES: usize = 256 << 10;
/// After this, a slow or paused download goes on without holding up the user's other work.
const MAX_SENDING_TURN: Duration = Duration::from_secs(30);

/// A request that waits has not read its upload, and holds no database connection.
pub async fn wait_for_turn(
    Extension(queue): Extension<UserQueue>,
    Extension(user): Extension<User>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let turn = queue.turn(user.id).await;
    // Work on a blocking thread goes on when the client leaves, so the turn must too.
    let working = tokio::spawn(async move { (next.run(request).await, turn) });
    let (response, turn) = working.await?;
    Ok(keep_until_sent(turn, response))
}

fn keep_until_sent(turn: Turn, response: Response) -> Response {
    let length = response.body().size_hint().exact();
    let Some(length) = length.filter(|&length| length > PIECE_BYTES as u64) else {
        return response;
    };
    let (sending, sent) = oneshot::channel::<()>();
    tokio::spawn(async move {
        let _turn = turn;
        let _ = timeout(MAX_SENDING_TURN, sent).await;
    });

    let (mut parts, body) = response.into_parts();
    parts.headers.insert(header::CONTENT_LENGTH, length.into());
    let mut chunks = body.into_data_stream();
    let pieces = async_stream::stream! {
        let _sending = sending;
        while let Some(chunk) = chunks.next().await {
            match chunk {
                Ok(mut rest) => while !rest.is_empty() {
                    yield Ok(rest.split_to(rest.len().min(PIECE_BYTES)));
                },
                Err(error) => yield Err(error),
            }
        }
    };
    Response::from_parts(parts, Body::from_stream(pieces))
}
