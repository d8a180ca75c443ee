//! The `artifacts` table.

use sqlx::AnyExecutor;
use store::{Store, UserId};

use crate::error::Result;
use crate::tool::artifact::NewArtifact;

pub async fn insert(
    db: impl AnyExecutor<'_>,
    user: UserId,
    thread: Option<&str>,
    artifact: &NewArtifact,
) -> Result<()> {
    sqlx::query("INSERT INTO artifacts (id, user_id, thread_id, body) VALUES ($1, $2, $3, $4)")
        .bind(&artifact.id)
        .bind(user.0)
        .bind(thread)
        .bind(&artifact.body)
        .execute(db)
        .await?;
    Ok(())
}

pub async fn find(store: &Store, user: UserId, id: &str) -> Result<Option<String>> {
    let body = sqlx::query_scalar("SELECT body FROM artifacts WHERE id = $1 AND user_id = $2")
        .bind(id)
        .bind(user.0)
        .fetch_optional(store.reader())
        .await?;
    Ok(body)
}
