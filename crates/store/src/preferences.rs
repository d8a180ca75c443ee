//! Small texts that the pages remember for a user, by name.

use crate::pool::Store;
use crate::users::UserId;

pub async fn get(store: &Store, user: UserId, name: &str) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar("SELECT value FROM preferences WHERE user_id = $1 AND name = $2")
        .bind(user.0)
        .bind(name)
        .fetch_optional(store.reader())
        .await
}

pub async fn set(store: &Store, user: UserId, name: &str, value: &str) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO preferences (user_id, name, value) VALUES ($1, $2, $3) \
         ON CONFLICT (user_id, name) DO UPDATE SET value = $3",
    )
    .bind(user.0)
    .bind(name)
    .bind(value)
    .execute(store.writer())
    .await?;
    Ok(())
}
