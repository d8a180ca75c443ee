//! The people whom every other row belongs to.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use sqlx::{Executor, FromRow};

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::ids::ordered_id;
use crate::pool::Store;

/// The name of the user who runs the server.
pub const OWNER: &str = "owner";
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
}

impl User {
    pub fn is_owner(&self) -> bool {
        self.name == OWNER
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
        if let Some(owner) = self.user_named(OWNER).await? {
            return Ok(owner);
        }
        match self.add_user(OWNER).await {
            // Another process was quicker.
            Err(Error::UserExists(_)) => {
                let owner = self.user_named(OWNER).await?;
                Ok(owner.ok_or(sqlx::Error::RowNotFound)?)
            }
            added => added,
        }
    }

    /// Names are case-insensitive.
    pub async fn add_user(&self, name: &str) -> Result<User> {
        let name = name.trim().to_lowercase();
        if !is_valid_name(&name) {
            return Err(Error::BadUserName);
        }
        let mut added: Vec<User> = sqlx::query_as(
            "INSERT INTO users (id, name, created_at) VALUES ($1, $2, $3) \
             ON CONFLICT (name) DO NOTHING RETURNING id, name, time_zone, locale",
        )
        .bind(ordered_id())
        .bind(&name)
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
        sqlx::query_as("SELECT id, name, time_zone, locale FROM users WHERE name = $1")
            .bind(name.trim().to_lowercase())
            .fetch_optional(self.reader())
            .await
    }

    pub async fn users(&self) -> sqlx::Result<Vec<User>> {
        sqlx::query_as("SELECT id, name, time_zone, locale FROM users ORDER BY id")
            .fetch_all(self.reader())
            .await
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

    /// Deletes the user and everything they stored.
    pub async fn delete_user(&self, user: UserId) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM users WHERE id = $1")
            .bind(user.0)
            .execute(self.writer())
            .await?;
        // Deleted rows stay readable in SQLite's free pages and its log until both are rewritten.
        if !self.is_shared()
            && let Err(error) = self
                .writer()
                .execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
                .await
        {
            tracing::warn!(%error, "deleted a user, but could not clear the file's free pages");
        }
        Ok(())
    }
}

fn is_valid_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || ".-_@".contains(c);
    (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name.chars().all(is_allowed)
}
