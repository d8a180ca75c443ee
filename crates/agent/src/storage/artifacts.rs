//! The `artifacts` table.

use sqlx::AnyExecutor;
use store::{Store, UserId};

use crate::error::Result;
use crate::tool::artifact::StoredArtifact;

pub async fn insert(
    db: impl AnyExecutor<'_>,
    user: UserId,
    thread: Option<&str>,
    artifact: &StoredArtifact,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO artifacts (id, user_id, thread_id, kind, body) VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(&artifact.id)
    .bind(user.0)
    .bind(thread)
    .bind(artifact.kind.as_deref())
    .bind(&artifact.body)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn find(store: &Store, user: UserId, id: &str) -> Result<Option<StoredArtifact>> {
    let artifact =
        sqlx::query_as("SELECT id, kind, body FROM artifacts WHERE id = $1 AND user_id = $2")
            .bind(id)
            .bind(user.0)
            .fetch_optional(store.reader())
            .await?;
    Ok(artifact)
}
