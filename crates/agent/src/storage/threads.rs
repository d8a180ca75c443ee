//! The `threads` table. The columns that hold a lease are written in `leases.rs`.

use sqlx::FromRow;
use store::{Store, Tx, UserId, random_id};

use crate::error::{Error, Result};
use crate::storage::leases::UnfinishedReply;

#[derive(FromRow)]
pub struct ThreadSummary {
    pub id: String,
    pub title: String,
    pub updated_at: i64,
    unread: i64,
}

impl ThreadSummary {
    /// Whether a task started it, and the user has yet to open it.
    pub fn is_unread(&self) -> bool {
        self.unread != 0
    }
}

/// A thread's title, and the state of its run.
#[derive(FromRow)]
pub struct ThreadState {
    pub title: String,
    pub unread: i64,
    /// The holder of the lease.
    pub run_id: Option<i64>,
    pub lease_until: i64,
    #[sqlx(flatten)]
    pub draft: UnfinishedReply,
}

pub async fn create(store: &Store, user: UserId) -> Result<String> {
    let id = random_id::<8>();
    sqlx::query("INSERT INTO threads (id, user_id, updated_at) VALUES ($1, $2, $3)")
        .bind(&id)
        .bind(user.0)
        .bind(store.clock().now_ms())
        .execute(store.writer())
        .await?;
    Ok(id)
}

/// Newest first. A thread has no title, and is not listed, until it has a message.
pub async fn list(store: &Store, user: UserId, limit: Option<usize>) -> Result<Vec<ThreadSummary>> {
    let threads = sqlx::query_as(
        "SELECT id, title, updated_at, unread FROM threads WHERE user_id = $1 AND title <> '' \
         ORDER BY updated_at DESC LIMIT $2",
    )
    .bind(user.0)
    .bind(limit.map_or(i64::MAX, |limit| limit as i64))
    .fetch_all(store.reader())
    .await?;
    Ok(threads)
}

pub async fn state(store: &Store, user: UserId, id: &str) -> Result<ThreadState> {
    let state = sqlx::query_as(
        "SELECT title, unread, run_id, lease_until, draft, draft_seq FROM threads \
         WHERE id = $1 AND user_id = $2",
    )
    .bind(id)
    .bind(user.0)
    .fetch_optional(store.reader())
    .await?;
    state.ok_or(Error::NotFound("chat"))
}

/// Moves the thread to the top of the list, and gives it this title if it has none.
pub async fn touch(tx: &mut Tx, id: &str, first_title: &str, now: i64) -> Result<()> {
    sqlx::query(
        "UPDATE threads SET updated_at = $2, title = CASE WHEN title = '' THEN $3 ELSE title END \
         WHERE id = $1",
    )
    .bind(id)
    .bind(now)
    .bind(first_title)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn mark_unread(tx: &mut Tx, id: &str) -> Result<()> {
    sqlx::query("UPDATE threads SET unread = 1 WHERE id = $1")
        .bind(id)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn mark_read(store: &Store, user: UserId, id: &str) -> Result<()> {
    sqlx::query("UPDATE threads SET unread = 0 WHERE id = $1 AND user_id = $2")
        .bind(id)
        .bind(user.0)
        .execute(store.writer())
        .await?;
    Ok(())
}

pub async fn mark_all_read(store: &Store, user: UserId) -> Result<()> {
    sqlx::query("UPDATE threads SET unread = 0 WHERE user_id = $1 AND unread = 1")
        .bind(user.0)
        .execute(store.writer())
        .await?;
    Ok(())
}

pub async fn count_unread(store: &Store, user: UserId) -> Result<i64> {
    let count =
        sqlx::query_scalar("SELECT COUNT(*) FROM threads WHERE user_id = $1 AND unread = 1")
            .bind(user.0)
            .fetch_one(store.reader())
            .await?;
    Ok(count)
}

pub async fn rename(store: &Store, user: UserId, id: &str, title: &str) -> Result<()> {
    let updated = sqlx::query("UPDATE threads SET title = $3 WHERE id = $1 AND user_id = $2")
        .bind(id)
        .bind(user.0)
        .bind(title)
        .execute(store.writer())
        .await?;
    if updated.rows_affected() == 0 {
        return Err(Error::NotFound("chat"));
    }
    Ok(())
}

/// The thread's events, approvals and artifacts go with it.
pub async fn delete(store: &Store, user: UserId, id: &str) -> Result<()> {
    let deleted = sqlx::query("DELETE FROM threads WHERE id = $1 AND user_id = $2")
        .bind(id)
        .bind(user.0)
        .execute(store.writer())
        .await?;
    if deleted.rows_affected() == 0 {
        return Err(Error::NotFound("chat"));
    }
    Ok(())
}
