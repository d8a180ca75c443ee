//! Sessions, tokens and one-time links: random secrets, stored hashed.

use sha2::{Digest, Sha256};
use sqlx::FromRow;
use url::Url;

use crate::ids::random_id;
use crate::pool::{Store, Tx};
use crate::users::{User, UserId};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Session,
    ApiToken,
    /// Opens `/mcp` alone, so it cannot approve, import or undo.
    McpToken,
    SignInLink,
    /// Held by the owner until someone uses it.
    Invite,
    /// Makes whoever uses it a member of its holder's ledger.
    LedgerInvite,
    /// Lets a user in, as often as it takes, until they have chosen a password.
    SetupLink,
}

impl Kind {
    pub fn lifetime_ms(self) -> i64 {
        match self {
            Self::Session => 30 * DAY_MS,
            Self::ApiToken | Self::McpToken => i64::MAX,
            Self::SignInLink => DAY_MS,
            Self::Invite | Self::LedgerInvite | Self::SetupLink => 7 * DAY_MS,
        }
    }
}

/// The user whom a secret was issued to.
pub struct Holder {
    pub user: User,
    pub has_password: bool,
}

/// A credential as Settings lists it, without its secret.
#[derive(FromRow)]
pub struct Listed {
    pub id: String,
    pub name: String,
    pub created_at: i64,
}

pub(crate) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Returns the secret, which cannot be read again.
pub async fn issue(store: &Store, user: UserId, kind: Kind, name: &str) -> sqlx::Result<String> {
    let secret = random_id::<24>();
    let now = store.clock().now_ms();
    let mut tx = store.begin().await?;
    sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND expires_at < $2")
        .bind(user.0)
        .bind(now)
        .execute(&mut *tx)
        .await?;
    sqlx::query(
        "INSERT INTO credentials (hash, id, user_id, kind, name, created_at, expires_at) \
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(hash(&secret))
    .bind(random_id::<8>())
    .bind(user.0)
    .bind(kind.as_ref())
    .bind(name)
    .bind(now)
    .bind(now.saturating_add(kind.lifetime_ms()))
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(secret)
}

pub async fn sign_in_link(store: &Store, user: UserId, public_url: &Url) -> sqlx::Result<String> {
    let secret = issue(store, user, Kind::SignInLink, "").await?;
    Ok(format!("{public_url}sign-in/{secret}"))
}

/// `None` if the secret is unknown, has expired or is of another kind.
pub async fn holder(store: &Store, kind: Kind, secret: &str) -> sqlx::Result<Option<Holder>> {
    #[derive(FromRow)]
    struct HolderRow {
        #[sqlx(flatten)]
        user: User,
        password_hash: Option<String>,
    }
    let row: Option<HolderRow> = sqlx::query_as(
        "SELECT users.id AS id, users.name AS name, time_zone, locale, role, password_hash \
         FROM credentials JOIN users ON users.id = user_id \
         WHERE hash = $1 AND kind = $2 AND expires_at > $3",
    )
    .bind(hash(secret))
    .bind(kind.as_ref())
    .bind(store.clock().now_ms())
    .fetch_optional(store.reader())
    .await?;
    Ok(row.map(|row| Holder {
        user: row.user,
        has_password: row.password_hash.is_some(),
    }))
}

/// Uses a secret up. Of two callers at once, only one gets its holder.
pub async fn consume(store: &Store, kind: Kind, secret: &str) -> sqlx::Result<Option<UserId>> {
    let mut tx = store.begin().await?;
    let holder = consume_in(store, &mut tx, kind, secret).await?;
    tx.commit().await?;
    Ok(holder)
}

/// [`consume`], unless `tx` is rolled back.
pub async fn consume_in(
    store: &Store,
    tx: &mut Tx,
    kind: Kind,
    secret: &str,
) -> sqlx::Result<Option<UserId>> {
    let users: Vec<i64> = sqlx::query_scalar(
        "DELETE FROM credentials WHERE hash = $1 AND kind = $2 AND expires_at > $3 RETURNING user_id",
    )
    .bind(hash(secret))
    .bind(kind.as_ref())
    .bind(store.clock().now_ms())
    .fetch_all(&mut **tx)
    .await?;
    Ok(users.first().copied().map(UserId))
}

/// Turns an invitation into the setup link of the user who accepted it. Of two callers at once,
/// only one gets `true`.
pub async fn claim_invitation(
    store: &Store,
    kind: Kind,
    secret: &str,
    user: UserId,
) -> sqlx::Result<bool> {
    let claimed = sqlx::query(
        "UPDATE credentials SET user_id = $1, kind = $2 \
         WHERE hash = $3 AND kind = $4 AND expires_at > $5",
    )
    .bind(user.0)
    .bind(Kind::SetupLink.as_ref())
    .bind(hash(secret))
    .bind(kind.as_ref())
    .bind(store.clock().now_ms())
    .execute(store.writer())
    .await?;
    Ok(claimed.rows_affected() > 0)
}

pub async fn list(store: &Store, user: UserId, kind: Kind) -> sqlx::Result<Vec<Listed>> {
    sqlx::query_as(
        "SELECT id, name, created_at FROM credentials \
         WHERE user_id = $1 AND kind = $2 AND expires_at > $3 ORDER BY created_at",
    )
    .bind(user.0)
    .bind(kind.as_ref())
    .bind(store.clock().now_ms())
    .fetch_all(store.reader())
    .await
}

/// Whether there was one to revoke.
pub async fn revoke(store: &Store, user: UserId, id: &str) -> sqlx::Result<bool> {
    let deleted = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND id = $2")
        .bind(user.0)
        .bind(id)
        .execute(store.writer())
        .await?;
    Ok(deleted.rows_affected() > 0)
}

/// For a restore, which would otherwise bring back one-time links that have since been used.
pub async fn revoke_links(tx: &mut Tx, user: UserId) -> sqlx::Result<()> {
    revoke_all(tx, user, Kind::SignInLink).await?;
    revoke_all(tx, user, Kind::SetupLink).await?;
    revoke_all(tx, user, Kind::LedgerInvite).await?;
    revoke_all(tx, user, Kind::Invite).await
}

pub async fn revoke_all(tx: &mut Tx, user: UserId, kind: Kind) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND kind = $2")
        .bind(user.0)
        .bind(kind.as_ref())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
