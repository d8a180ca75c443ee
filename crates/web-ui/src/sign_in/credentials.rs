//! Sessions, tokens and one-time links: random secrets, stored hashed.

use sha2::{Digest, Sha256};
use store::{Store, User, UserId, now_ms, random_id};
use url::Url;

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Session,
    ApiToken,
    /// Opens `/mcp` alone, so it cannot approve, import or undo.
    McpToken,
    SignInLink,
    /// Held by the owner until someone uses it.
    Invite,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::ApiToken => "api-token",
            Self::McpToken => "mcp-token",
            Self::SignInLink => "sign-in-link",
            Self::Invite => "invite",
        }
    }

    pub(crate) fn lifetime_ms(self) -> i64 {
        match self {
            Self::Session => 30 * DAY_MS,
            Self::ApiToken | Self::McpToken => i64::MAX,
            Self::SignInLink => DAY_MS,
            Self::Invite => 7 * DAY_MS,
        }
    }
}

pub(crate) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Returns the secret, which cannot be read again.
pub async fn issue(store: &Store, user: UserId, kind: Kind, name: &str) -> sqlx::Result<String> {
    let (secret, now, mut tx) = (random_id::<24>(), now_ms(), store.begin().await?);
    sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND expires_at < $2")
        .bind(user.0)
        .bind(now)
        .execute(&mut *tx)
        .await?;
    sqlx::query("INSERT INTO credentials (hash, id, user_id, kind, name, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7)")
        .bind(hash(&secret))
        .bind(random_id::<8>())
        .bind(user.0)
        .bind(kind.as_str())
        .bind(name)
        .bind(now)
        .bind(now.saturating_add(kind.lifetime_ms()))
        .execute(&mut *tx)
        .await?;
    tx.commit().await?;
    Ok(secret)
}

pub async fn sign_in_link(store: &Store, user: UserId, public_url: &Url) -> sqlx::Result<String> {
    Ok(format!(
        "{public_url}sign-in/{}",
        issue(store, user, Kind::SignInLink, "").await?
    ))
}

pub(crate) struct Holder {
    pub user: User,
    pub has_password: bool,
}

pub(crate) async fn holder(
    store: &Store,
    kind: Kind,
    secret: &str,
) -> sqlx::Result<Option<Holder>> {
    let row: Option<(i64, String, String, String, Option<String>)> = sqlx::query_as(
        "SELECT users.id, users.name, time_zone, locale, password_hash FROM credentials JOIN users ON users.id = user_id \
         WHERE hash = $1 AND kind = $2 AND expires_at > $3",
    )
    .bind(hash(secret))
    .bind(kind.as_str())
    .bind(now_ms())
    .fetch_optional(store.reader())
    .await?;
    Ok(row.map(|(id, name, zone, locale, password)| Holder {
        user: (id, name, zone, locale).into(),
        has_password: password.is_some(),
    }))
}

/// Uses a secret up. Of two callers at once, only one gets its holder.
pub(crate) async fn consume(
    store: &Store,
    kind: Kind,
    secret: &str,
) -> sqlx::Result<Option<UserId>> {
    let delete = sqlx::query_scalar(
        "DELETE FROM credentials WHERE hash = $1 AND kind = $2 AND expires_at > $3 RETURNING user_id",
    );
    let users: Vec<i64> = delete
        .bind(hash(secret))
        .bind(kind.as_str())
        .bind(now_ms())
        .fetch_all(store.writer())
        .await?;
    Ok(users.first().copied().map(UserId))
}

pub(crate) struct Listed {
    pub id: String,
    pub name: String,
    pub created_at: i64,
}

pub(crate) async fn list(store: &Store, user: UserId, kind: Kind) -> sqlx::Result<Vec<Listed>> {
    let select = sqlx::query_as(
        "SELECT id, name, created_at FROM credentials WHERE user_id = $1 AND kind = $2 AND expires_at > $3 ORDER BY created_at",
    );
    let rows = select
        .bind(user.0)
        .bind(kind.as_str())
        .bind(now_ms())
        .fetch_all(store.reader())
        .await?;
    Ok(rows
        .into_iter()
        .map(|(id, name, created_at)| Listed {
            id,
            name,
            created_at,
        })
        .collect())
}

/// Whether there was one to revoke.
pub(crate) async fn revoke(store: &Store, user: UserId, id: &str) -> sqlx::Result<bool> {
    let delete = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND id = $2")
        .bind(user.0)
        .bind(id);
    Ok(delete.execute(store.writer()).await?.rows_affected() > 0)
}

pub(crate) async fn revoke_all(tx: &mut store::Tx, user: UserId, kind: Kind) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND kind = $2");
    delete
        .bind(user.0)
        .bind(kind.as_str())
        .execute(&mut **tx)
        .await
        .map(drop)
}

/// For a restore, which would otherwise bring back one-time links that have since been used.
pub async fn revoke_links(tx: &mut store::Tx, user: UserId) -> sqlx::Result<()> {
    revoke_all(tx, user, Kind::SignInLink).await?;
    revoke_all(tx, user, Kind::Invite).await
}
