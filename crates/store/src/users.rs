//! The people whom every other row belongs to.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use sqlx::Executor;

use crate::{Error, Result, Store, now_ms, ordered_id};

/// The name of the user who runs the server.
pub const OWNER: &str = "owner";
const MAX_NAME_CHARS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UserId(pub i64);

#[derive(Debug, Clone, PartialEq)]
pub struct User {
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

    pub fn today(&self) -> Date {
        Timestamp::now().to_zoned_datetime(self.zone()).date()
    }
}

/// From the columns `id, name, time_zone, locale`.
impl From<UserRow> for User {
    fn from((id, name, time_zone, locale): UserRow) -> Self {
        Self {
            id: UserId(id),
            name,
            time_zone,
            locale,
        }
    }
}

type UserRow = (i64, String, String, String);

impl Store {
    /// The owner, created on first use.
    pub async fn owner(&self) -> Result<User> {
        if let Some(owner) = self.user_named(OWNER).await? {
            return Ok(owner);
        }
        match self.add_user(OWNER).await {
            Err(Error::UserExists(_)) => Ok(self
                .user_named(OWNER)
                .await?
                .ok_or(sqlx::Error::RowNotFound)?),
            added => added,
        }
    }

    /// Names are case-insensitive.
    pub async fn add_user(&self, name: &str) -> Result<User> {
        let name = name.trim().to_lowercase();
        let allowed = |c: char| c.is_alphanumeric() || ".-_@".contains(c);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || !name.chars().all(allowed) {
            return Err(Error::BadUserName);
        }
        let added: Vec<UserRow> = sqlx::query_as(
            "INSERT INTO users (id, name, created_at) VALUES ($1, $2, $3) \
             ON CONFLICT (name) DO NOTHING RETURNING id, name, time_zone, locale",
        )
        .bind(ordered_id())
        .bind(&name)
        .bind(now_ms())
        .fetch_all(self.writer())
        .await?;
        added
            .into_iter()
            .next()
            .map(User::from)
            .ok_or(Error::UserExists(name))
    }

    pub async fn user_named(&self, name: &str) -> sqlx::Result<Option<User>> {
        let row: Option<UserRow> =
            sqlx::query_as("SELECT id, name, time_zone, locale FROM users WHERE name = $1")
                .bind(name.trim().to_lowercase())
                .fetch_optional(self.reader())
                .await?;
        Ok(row.map(User::from))
    }

    pub async fn users(&self) -> sqlx::Result<Vec<User>> {
        let rows: Vec<UserRow> =
            sqlx::query_as("SELECT id, name, time_zone, locale FROM users ORDER BY id")
                .fetch_all(self.reader())
                .await?;
        Ok(rows.into_iter().map(User::from).collect())
    }

    pub async fn set_region(
        &self,
        user: UserId,
        time_zone: &str,
        locale: &str,
    ) -> sqlx::Result<()> {
        let update = sqlx::query("UPDATE users SET time_zone = $2, locale = $3 WHERE id = $1");
        update
            .bind(user.0)
            .bind(time_zone)
            .bind(locale)
            .execute(self.writer())
            .await
            .map(drop)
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
