//! The `files` table. Its `created_at` is when the file was last uploaded or used.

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

/// Does nothing if the file has been used since `cutoff`.
pub async fn delete_unused(store: &Store, id: &str, cutoff: i64) -> Result<()> {
    sqlx::query("DELETE FROM files WHERE id = $1 AND created_at < $2")
        .bind(id)
        .bind(cutoff)
        .execute(store.writer())
        .await?;
    Ok(())
}
