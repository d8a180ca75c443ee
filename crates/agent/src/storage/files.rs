//! The `files` and `approved_files` tables. A file's `created_at` is its latest upload or use.
//!
//! A user's message is stored as JSON that starts `{"user":` and holds its files' ids, so
//! `body LIKE '{"user":%' || id || '%'` finds the messages that show a file.

use std::ops::Range;

use sqlx::FromRow;
use store::{Store, UserId, random_id};

use crate::error::{Error, Result};

#[derive(FromRow)]
pub struct FileRow {
    pub name: String,
    pub media_type: String,
    pub sha256: String,
    pub content: Vec<u8>,
}

/// Returns the file's id. If the user has this content already, it keeps its id and is renamed.
pub async fn save(store: &Store, user: UserId, file: FileRow) -> Result<String> {
    let mut ids: Vec<String> = sqlx::query_scalar(
        "INSERT INTO files (id, user_id, name, media_type, sha256, created_at, content) \
         VALUES ($1, $2, $3, $4, $5, $6, $7) \
         ON CONFLICT (user_id, sha256) \
         DO UPDATE SET name = excluded.name, created_at = excluded.created_at \
         RETURNING id",
    )
    .bind(random_id::<8>())
    .bind(user.0)
    .bind(file.name)
    .bind(file.media_type)
    .bind(file.sha256)
    .bind(store.clock().now_ms())
    .bind(file.content)
    .fetch_all(store.writer())
    .await?;
    ids.pop().ok_or(Error::NotFound("file"))
}

pub async fn find(store: &Store, user: UserId, id: &str) -> Result<Option<FileRow>> {
    let file = sqlx::query_as(
        "SELECT name, media_type, sha256, content FROM files WHERE id = $1 AND user_id = $2",
    )
    .bind(id)
    .bind(user.0)
    .fetch_optional(store.reader())
    .await?;
    Ok(file)
}

/// Records that the file is used now, unless a use since `unless_since` is on record.
pub async fn mark_used(store: &Store, user: UserId, id: &str, unless_since: i64) -> Result<()> {
    sqlx::query(
        "UPDATE files SET created_at = $3 WHERE user_id = $1 AND id = $2 AND created_at < $4",
    )
    .bind(user.0)
    .bind(id)
    .bind(store.clock().now_ms())
    .bind(unless_since)
    .execute(store.writer())
    .await?;
    Ok(())
}

#[derive(FromRow)]
pub struct UnusedFile {
    pub user_id: i64,
    pub id: String,
}

/// Everyone's files of this type that were last used before `cutoff`, ordered by user.
/// A file is left out while its id is among the arguments of a call that awaits approval.
pub async fn unused(store: &Store, media_type: &str, cutoff: i64) -> Result<Vec<UnusedFile>> {
    let files = sqlx::query_as(
        "SELECT user_id, id FROM files WHERE media_type = $1 AND created_at < $2 \
         AND NOT EXISTS ( \
             SELECT 1 FROM approvals WHERE approvals.user_id = files.user_id \
             AND status = 'pending' AND call LIKE '%' || files.id || '%' \
         ) ORDER BY user_id",
    )
    .bind(media_type)
    .bind(cutoff)
    .fetch_all(store.reader())
    .await?;
    Ok(files)
}

/// Everyone's files of any other type that were last used in this time, ordered by user.
pub async fn last_used_during(
    store: &Store,
    except_type: &str,
    time: Range<i64>,
) -> Result<Vec<UnusedFile>> {
    let files = sqlx::query_as(
        "SELECT user_id, id FROM files \
         WHERE media_type <> $1 AND created_at >= $2 AND created_at < $3 ORDER BY user_id",
    )
    .bind(except_type)
    .bind(time.start)
    .bind(time.end)
    .fetch_all(store.reader())
    .await?;
    Ok(files)
}

/// Does nothing if the file has been used since `cutoff`.
pub async fn delete_unused(store: &Store, id: &str, cutoff: i64) -> Result<()> {
    sqlx::query("DELETE FROM files WHERE id = $1 AND created_at < $2")
        .bind(id)
        .bind(cutoff)
        .execute(store.writer())
        .await?;
    Ok(())
}

/// The files of the user's messages in this thread, less those of one type. One that was uploaded
/// again since both the thread's last message and `recently` is left out: it may be about to be sent.
pub async fn attached_in_thread(
    store: &Store,
    user: UserId,
    thread: &str,
    except_type: &str,
    recently: i64,
) -> Result<Vec<String>> {
    let ids = sqlx::query_scalar(
        "SELECT id FROM files WHERE user_id = $1 AND media_type <> $3 \
         AND (created_at < $4 OR created_at <= (SELECT updated_at FROM threads WHERE id = $2)) \
         AND EXISTS ( \
             SELECT 1 FROM events WHERE thread_id = $2 AND events.user_id = $1 \
             AND body LIKE '{\"user\":%' || files.id || '%' \
         )",
    )
    .bind(user.0)
    .bind(thread)
    .bind(except_type)
    .bind(recently)
    .fetch_all(store.reader())
    .await?;
    Ok(ids)
}

/// Records which files the thread's approved cards name, so that this outlives the cards.
pub async fn mark_approved_in_thread(store: &Store, user: UserId, thread: &str) -> Result<()> {
    sqlx::query(
        "INSERT INTO approved_files (file_id, user_id) \
         SELECT id, user_id FROM files WHERE user_id = $1 AND EXISTS ( \
             SELECT 1 FROM approvals WHERE thread_id = $2 AND approvals.user_id = $1 \
             AND status = 'approved' AND call LIKE '%' || files.id || '%' \
         ) ON CONFLICT (file_id) DO NOTHING",
    )
    .bind(user.0)
    .bind(thread)
    .execute(store.writer())
    .await?;
    Ok(())
}

/// Whether a message has the file, or a card that waits or was ever approved names it.
pub async fn is_referred_to(store: &Store, user: UserId, id: &str) -> Result<bool> {
    let found: Option<String> = sqlx::query_scalar(
        "SELECT id FROM files WHERE user_id = $1 AND id = $2 AND ( \
             EXISTS (SELECT 1 FROM approved_files WHERE file_id = $2) \
             OR EXISTS ( \
                 SELECT 1 FROM approvals WHERE approvals.user_id = $1 \
                 AND status IN ('pending', 'approved') AND call LIKE '%' || $2 || '%' \
             ) OR EXISTS ( \
                 SELECT 1 FROM threads JOIN events ON thread_id = threads.id \
                 WHERE threads.user_id = $1 AND body LIKE '{\"user\":%' || $2 || '%' \
             ) \
         )",
    )
    .bind(user.0)
    .bind(id)
    .fetch_optional(store.reader())
    .await?;
    Ok(found.is_some())
}
