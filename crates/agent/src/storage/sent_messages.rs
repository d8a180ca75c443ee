//! The `sent_messages` table: where each message that came with a caller's id was stored.

use sqlx::FromRow;
use store::{Store, Tx, UserId};

use crate::error::Result;

#[derive(FromRow)]
pub struct SentMessage {
    pub thread_id: String,
    /// The index of the first event that sending it appended.
    #[sqlx(try_from = "i64")]
    pub seq: usize,
}

pub async fn find(store: &Store, user: UserId, fingerprint: &str) -> Result<Option<SentMessage>> {
    let sent = sqlx::query_as(
        "SELECT thread_id, seq FROM sent_messages WHERE user_id = $1 AND fingerprint = $2",
    )
    .bind(user.0)
    .bind(fingerprint)
    .fetch_optional(store.reader())
    .await?;
    Ok(sent)
}

/// Fails if the user has sent this message already.
pub async fn insert(
    tx: &mut Tx,
    user: UserId,
    fingerprint: &str,
    thread: &str,
    seq: usize,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO sent_messages (user_id, fingerprint, thread_id, seq) VALUES ($1, $2, $3, $4)",
    )
    .bind(user.0)
    .bind(fingerprint)
    .bind(thread)
    .bind(seq as i64)
    .execute(&mut **tx)
    .await?;
    Ok(())
}
