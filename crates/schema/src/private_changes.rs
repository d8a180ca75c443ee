//! Marks the changes to memory that were logged before ledgers could be shared, so that someone who
//! joins later cannot read them.

use std::io::Read;

use futures::future::BoxFuture;
use lz4_flex::frame::FrameDecoder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sqlx::{AnyConnection, FromRow};

/// A change to memory holds one or two short facts, so larger ones need not be read.
const MAX_BODY_BYTES: i64 = 16 << 10;

#[derive(FromRow)]
struct Change {
    ledger_id: i64,
    id: i64,
    body: Vec<u8>,
}

#[derive(Deserialize)]
struct ChangeSet {
    #[serde(default)]
    memories: Vec<IgnoredAny>,
}

pub(crate) fn migrate(connection: &mut AnyConnection) -> BoxFuture<'_, sqlx::Result<()>> {
    Box::pin(async move {
        let changes: Vec<Change> =
            sqlx::query_as("SELECT ledger_id, id, body FROM changes WHERE length(body) <= $1")
                .bind(MAX_BODY_BYTES)
                .fetch_all(&mut *connection)
                .await?;
        for change in changes {
            if read(&change.body).is_some_and(|changes| !changes.memories.is_empty()) {
                sqlx::query(
                    "UPDATE changes SET private_to = author_id WHERE ledger_id = $1 AND id = $2",
                )
                .bind(change.ledger_id)
                .bind(change.id)
                .execute(&mut *connection)
                .await?;
            }
        }
        Ok(())
    })
}

/// A body is a format number, then CBOR in an LZ4 frame.
fn read(body: &[u8]) -> Option<ChangeSet> {
    let mut cbor = Vec::new();
    let mut frame = FrameDecoder::new(body.get(1..)?);
    frame.read_to_end(&mut cbor).ok()?;
    cbor4ii::serde::from_slice(&cbor).ok()
}
