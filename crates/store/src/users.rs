//! The people whom every other row belongs to.

use std::collections::HashMap;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use sqlx::{Executor, FromRow};

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::ids::ordered_id;
use crate::pool::{Store, Tx};

/// The name of the server's first owner.
pub const OWNER: &str = "owner";
const OWNER_ROLE: &str = "owner";
const MEMBER_ROLE: &str = "member";
const MAX_NAME_CHARS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UserId(pub i64);

impl From<i64> for UserId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

#[derive(Debug, Clone, PartialEq, FromRow)]
pub struct User {
    #[sqlx(try_from = "i64")]
    pub id: UserId,
    pub name: String,
    /// An IANA name, such as `Europe/Lisbon`.
    pub time_zone: String,
    /// A BCP 47 tag, such as `pt-PT`.
    pub locale: String,
    role: String,
}

impl User {
    /// Whether they run the server. At most one user does.
    pub fn is_owner(&self) -> bool {
        self.role == OWNER_ROLE
    }

    /// An unknown zone counts as UTC.
    pub fn zone(&self) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// The date where the user is.
    pub fn today(&self, clock: &Clock) -> Date {
        self.zone().to_datetime(clock.now()).date()
    }
}

impl Store {
    /// The owner, created on first use.
    pub async fn owner(&self) -> Result<User> {
        if let Some(owner) = self.find_owner().await? {
            return Ok(owner);
        }
        match self.add_user(OWNER).await {
            // Another process was quicker.
            Err(Error::UserExists(_)) => {
                let owner = self.find_owner().await?;
                Ok(owner.ok_or(sqlx::Error::RowNotFound)?)
            }
            added => added,
        }
    }

    async fn find_owner(&self) -> sqlx::Result<Option<User>> {
        sqlx::query_as("SELECT id, name, time_zone, locale, role FROM users WHERE role = $1")
            .bind(OWNER_ROLE)
            .fetch_optional(self.reader())
            .await
    }

    /// Names are case-insensitive. [`OWNER`] counts as taken while the server has an owner.
    pub async fn add_user(&self, name: &str) -> Result<User> {
        let name = name.trim().to_lowercase();
        if !is_valid_name(&name) {
            return Err(Error::BadUserName);
        }
        let role = if name == OWNER {
            OWNER_ROLE
        } else {
            MEMBER_ROLE
        };
        let mut added: Vec<User> = sqlx::query_as(
            "INSERT INTO users (id, name, role, created_at) VALUES ($1, $2, $3, $4) \
             ON CONFLICT DO NOTHING RETURNING id, name, time_zone, locale, role",
        )
        .bind(ordered_id())
        .bind(&name)
        .bind(role)
        .bind(self.clock.now_ms())
        .fetch_all(self.writer())
        .await?;
        added.pop().ok_or(Error::UserExists(name))
    }

    pub async fn user_named(&self, name: &str) -> sqlx::Result<Option<User>> {
        // No name has a NUL, and PostgreSQL would refuse the query.
        if name.contains('\0') {
            return Ok(None);
        }
        sqlx::query_as("SELECT id, name, time_zone, locale, role FROM users WHERE name = $1")
            .bind(name.trim().to_lowercase())
            .fetch_optional(self.reader())
            .await
    }

    pub async fn users(&self) -> sqlx::Result<Vec<User>> {
        sqlx::query_as("SELECT id, name, time_zone, locale, role FROM users ORDER BY id")
            .fetch_all(self.reader())
            .await
    }

    pub async fn user_names(&self) -> sqlx::Result<HashMap<UserId, String>> {
        let users = self.users().await?.into_iter();
        Ok(users.map(|user| (user.id, user.name)).collect())
    }

    pub async fn set_region(
        &self,
        user: UserId,
        time_zone: &str,
        locale: &str,
    ) -> sqlx::Result<()> {
        sqlx::query("UPDATE users SET time_zone = $2, locale = $3 WHERE id = $1")
            .bind(user.0)
            .bind(time_zone)
            .bind(locale)
            .execute(self.writer())
            .await?;
        Ok(())
    }

    /// [`delete_user_in`](Self::delete_user_in) a transaction of its own, with no successor.
    pub async fn delete_user(&self, user: &User) -> Result<()> {
        self.delete_user_in(self.begin().await?, user, None).await
    }

    /// Deletes the user and everything that is theirs alone, and commits. While there are others,
    /// the owner must name a `successor`, who becomes the owner.
    pub async fn delete_user_in(
        &self,
        mut tx: Tx,
        user: &User,
        successor: Option<&User>,
    ) -> Result<()> {
        let was_owner = delete_row(&mut tx, user).await?;
        match successor {
            Some(_) if !was_owner => return Err(Error::NotTheOwner(user.name.clone())),
            Some(successor) => make_owner(&mut tx, successor).await?,
            None if was_owner && has_users(&mut tx).await? => return Err(Error::NeedsNewOwner),
            None => {}
        }
        tx.commit().await?;
        self.erase_traces().await;
        Ok(())
    }

    async fn erase_traces(&self) {
        self.remove_abandoned_scratch();
        // Deleted rows stay readable in SQLite's free pages and its log until both are rewritten.
        if !self.is_shared()
            && let Err(error) = self
                .writer()
                .execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
                .await
        {
            tracing::warn!(%error, "deleted a user, but could not clear the file's free pages");
        }
    }
}

/// Returns whether they were the owner, which they may have become since `user` was read.
async fn delete_row(tx: &mut Tx, user: &User) -> sqlx::Result<bool> {
    let roles: Vec<String> = sqlx::query_scalar("DELETE FROM users WHERE id = $1 RETURNING role")
        .bind(user.id.0)
        .fetch_all(&mut **tx)
        .await?;
    Ok(roles == [OWNER_ROLE])
}

async fn has_users(tx: &mut Tx) -> sqlx::Result<bool> {
    let count: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM users")
        .fetch_one(&mut **tx)
        .await?;
    Ok(count > 0)
}

async fn make_owner(tx: &mut Tx, user: &User) -> Result<()> {
    let promoted = sqlx::query("UPDATE users SET role = $2 WHERE id = $1")
        .bind(user.id.0)
        .bind(OWNER_ROLE)
        .execute(&mut **tx)
        .await?;
    if promoted.rows_affected() == 0 {
        return Err(Error::NeedsNewOwner);
    }
    Ok(())
}

fn is_valid_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || ".-_@".contains(c);
    (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name.chars().all(is_allowed)
}
