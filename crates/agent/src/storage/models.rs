//! The `model_choices` and `provider_keys` tables.

use sqlx::FromRow;
use store::{Store, UserId};

use crate::error::Result;
use crate::model::choice::Choice;
use crate::model::provider::Provider;

pub struct SavedChoice {
    pub choice: Choice,
    /// The user's own key for the chosen provider, encrypted.
    pub sealed_key: Option<Vec<u8>>,
}

#[derive(FromRow)]
struct ChoiceRow {
    provider: String,
    model: Option<String>,
    base_url: Option<String>,
    context_tokens: Option<i64>,
    sealed: Option<Vec<u8>>,
}

pub async fn find_choice(store: &Store, user: UserId) -> Result<Option<SavedChoice>> {
    let row: Option<ChoiceRow> = sqlx::query_as(
        "SELECT c.provider AS provider, model, c.base_url AS base_url, context_tokens, sealed \
         FROM model_choices c \
         LEFT JOIN provider_keys k ON k.user_id = c.user_id AND k.provider = c.provider \
         WHERE c.user_id = $1",
    )
    .bind(user.0)
    .fetch_optional(store.reader())
    .await?;
    Ok(row.map(|row| SavedChoice {
        choice: Choice {
            provider: row.provider.parse().unwrap_or_default(),
            model: row.model,
            base_url: row.base_url,
            context_tokens: row.context_tokens.map(|tokens| tokens as usize),
        },
        sealed_key: row.sealed,
    }))
}

/// Without a new key, the one stored for the provider stays, unless the base URL changes.
pub async fn save_choice(store: &Store, user: UserId, saved: SavedChoice) -> Result<()> {
    let SavedChoice { choice, sealed_key } = saved;
    let provider = choice.provider.id();
    let key_url = choice.base_url.as_deref().unwrap_or_default();
    let mut tx = store.begin().await?;

    // A key goes only to the address that it was entered for.
    sqlx::query(
        "DELETE FROM provider_keys WHERE user_id = $1 AND provider = $2 AND base_url <> $3",
    )
    .bind(user.0)
    .bind(provider)
    .bind(key_url)
    .execute(&mut *tx)
    .await?;
    if let Some(sealed_key) = sealed_key {
        sqlx::query(
            "INSERT INTO provider_keys (user_id, provider, base_url, sealed) \
             VALUES ($1, $2, $3, $4) \
             ON CONFLICT (user_id, provider) DO UPDATE SET base_url = $3, sealed = $4",
        )
        .bind(user.0)
        .bind(provider)
        .bind(key_url)
        .bind(sealed_key)
        .execute(&mut *tx)
        .await?;
    }

    sqlx::query(
        "INSERT INTO model_choices (user_id, provider, model, base_url, context_tokens) \
         VALUES ($1, $2, $3, $4, $5) \
         ON CONFLICT (user_id) \
         DO UPDATE SET provider = $2, model = $3, base_url = $4, context_tokens = $5",
    )
    .bind(user.0)
    .bind(provider)
    .bind(choice.model)
    .bind(choice.base_url)
    .bind(choice.context_tokens.map(|tokens| tokens as i64))
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

pub async fn providers_with_keys(store: &Store, user: UserId) -> Result<Vec<Provider>> {
    let ids: Vec<String> =
        sqlx::query_scalar("SELECT provider FROM provider_keys WHERE user_id = $1")
            .bind(user.0)
            .fetch_all(store.reader())
            .await?;
    Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
}

pub async fn address_of_key(
    store: &Store,
    user: UserId,
    provider: Provider,
) -> Result<Option<String>> {
    let address = sqlx::query_scalar("SELECT base_url FROM provider_keys WHERE user_id = $1 AND provider = $2 AND base_url <> ''")
        .bind(user.0)
        .bind(provider.id())
        .fetch_optional(store.reader())
        .await?;
    Ok(address)
}

pub async fn delete_key(store: &Store, user: UserId, provider: Provider) -> Result<()> {
    sqlx::query("DELETE FROM provider_keys WHERE user_id = $1 AND provider = $2")
        .bind(user.0)
        .bind(provider.id())
        .execute(store.writer())
        .await?;
    Ok(())
}
