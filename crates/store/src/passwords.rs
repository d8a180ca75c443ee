//! Argon2 passwords, and a limit on guessing them.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use crate::credentials::{self, Kind};
use crate::pool::Store;
use crate::users::{User, UserId};

pub const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 1024;
const MAX_ATTEMPTS: i64 = 10;
const ATTEMPT_WINDOW_MINUTES: i64 = 15;

/// Each hash takes 19 MiB, so a flood of attempts must queue.
static HASHERS: Semaphore = Semaphore::const_new(2);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("A password needs {MIN_CHARS} to {MAX_CHARS} characters.")]
    BadLength,
    #[error("That name or password is wrong.")]
    Wrong,
    #[error("That password is wrong.")]
    NotConfirmed,
    #[error(
        "Too many attempts. Wait {ATTEMPT_WINDOW_MINUTES} minutes, or run \
         `bursar sign-in-link NAME` on the server, with the name that you sign in as."
    )]
    TooManyAttempts,
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("cannot hash a password: {0}")]
    Hashing(String),
}

pub async fn hash(password: String) -> Result<String, Error> {
    if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
        return Err(Error::BadLength);
    }
    let hashed = with_argon2(move |argon2| argon2.hash_password(password.as_bytes())).await?;
    match hashed {
        Ok(hash) => Ok(hash.to_string()),
        Err(error) => Err(Error::Hashing(error.to_string())),
    }
}

/// Sets the hash, or clears it, ends the user's sessions and links, and lifts a lockout.
pub async fn replace(store: &Store, user: UserId, hash: Option<String>) -> sqlx::Result<()> {
    let mut tx = store.begin().await?;
    let name: String = sqlx::query_scalar(
        "UPDATE users SET password_hash = $2, had_password = had_password | $3 \
         WHERE id = $1 RETURNING name",
    )
    .bind(user.0)
    .bind(hash.as_deref())
    .bind(i64::from(hash.is_some()))
    .fetch_one(&mut *tx)
    .await?;
    forget_attempts(&mut *tx, &name).await?;
    credentials::revoke_all(&mut tx, user, Kind::Session).await?;
    credentials::revoke_all(&mut tx, user, Kind::SignInLink).await?;
    credentials::revoke_all(&mut tx, user, Kind::SetupLink).await?;
    tx.commit().await
}

pub async fn is_set(store: &Store, user: UserId) -> sqlx::Result<bool> {
    Ok(stored_hash(store, user).await?.is_some())
}

/// It stays true after a reset, which tells the user from a newcomer.
pub async fn was_ever_set(store: &Store, user: UserId) -> sqlx::Result<bool> {
    let had_password: i64 = sqlx::query_scalar("SELECT had_password FROM users WHERE id = $1")
        .bind(user.0)
        .fetch_one(store.reader())
        .await?;
    Ok(had_password != 0)
}

/// A wrong name costs the same time and gets the same answer as a wrong password.
pub async fn verify(store: &Store, name: &str, password: String) -> Result<User, Error> {
    count_attempt(store, name).await?;
    let user = store.user_named(name).await?;
    let stored = match &user {
        Some(user) => stored_hash(store, user.id).await?,
        None => None,
    };
    let is_right = with_argon2(move |argon2| is_right(argon2, &password, stored)).await?;
    match user {
        Some(user) if is_right => {
            forget_attempts(store.writer(), name).await?;
            Ok(user)
        }
        _ => Err(Error::Wrong),
    }
}

/// For a user who is signed in, and is asked for the password again.
pub async fn confirm(store: &Store, user: &User, password: String) -> Result<(), Error> {
    match verify(store, &user.name, password).await {
        Ok(_) => Ok(()),
        Err(Error::Wrong) => Err(Error::NotConfirmed),
        Err(error) => Err(error),
    }
}

fn is_right(argon2: Argon2, password: &str, stored_hash: Option<String>) -> bool {
    let Some(stored) = stored_hash.and_then(|stored| PasswordHash::new(&stored).ok()) else {
        // Hashing anyway evens out the timing.
        let _ = argon2.hash_password(password.as_bytes());
        return false;
    };
    argon2.verify_password(password.as_bytes(), &stored).is_ok()
}

async fn with_argon2<T: Send + 'static>(
    work: impl FnOnce(Argon2) -> T + Send + 'static,
) -> Result<T, Error> {
    let turn = HASHERS.acquire().await.expect("it is never closed");
    let task = tokio::task::spawn_blocking(move || {
        // The turn lasts as long as the work, also if the caller has gone away.
        let _turn = turn;
        work(Argon2::default())
    });
    task.await
        .map_err(|error| Error::Hashing(error.to_string()))
}

async fn stored_hash(store: &Store, user: UserId) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar("SELECT password_hash FROM users WHERE id = $1")
        .bind(user.0)
        .fetch_one(store.reader())
        .await
}

/// Hashed, since people sometimes type a password into the name field.
fn name_hash(name: &str) -> String {
    credentials::hash(&name.trim().to_lowercase())
}

async fn forget_attempts(executor: impl sqlx::AnyExecutor<'_>, name: &str) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sign_in_attempts WHERE name_hash = $1")
        .bind(name_hash(name))
        .execute(executor)
        .await?;
    Ok(())
}

/// Counted before the password is checked, so that guesses made at once all count.
async fn count_attempt(store: &Store, name: &str) -> Result<(), Error> {
    let now = store.clock().now_ms();
    sqlx::query("DELETE FROM sign_in_attempts WHERE since < $1")
        .bind(now - ATTEMPT_WINDOW_MINUTES * 60_000)
        .execute(store.writer())
        .await?;
    let attempts: Vec<i64> = sqlx::query_scalar(
        "INSERT INTO sign_in_attempts (name_hash, attempts, since) VALUES ($1, 1, $2) \
         ON CONFLICT (name_hash) DO UPDATE SET attempts = sign_in_attempts.attempts + 1 \
         RETURNING attempts",
    )
    .bind(name_hash(name))
    .bind(now)
    .fetch_all(store.writer())
    .await?;
    if attempts.iter().any(|&attempts| attempts > MAX_ATTEMPTS) {
        return Err(Error::TooManyAttempts);
    }
    Ok(())
}
