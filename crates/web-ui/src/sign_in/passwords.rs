//! Argon2 passwords, and a limit on guessing them.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use axum::http::StatusCode;
use store::{Store, User, UserId, now_ms};
use tokio::sync::Semaphore;

use crate::credentials::{self, Kind};
use crate::{Error, Result};

pub(crate) const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 1024;
const MAX_ATTEMPTS: i64 = 10;
const ATTEMPT_WINDOW_MINUTES: i64 = 15;

/// Each hash takes 19 MiB, so a flood of attempts must queue.
static HASHERS: Semaphore = Semaphore::const_new(2);

async fn with_argon2<T: Send + 'static>(
    work: impl FnOnce(Argon2) -> T + Send + 'static,
) -> Result<T> {
    let turn = HASHERS.acquire().await.map_err(Error::internal)?;
    Ok(tokio::task::spawn_blocking(move || (work(Argon2::default()), turn).0).await?)
}

pub(crate) async fn hash(password: String) -> Result<String> {
    if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
        return Err(Error::refused(format!(
            "A password needs {MIN_CHARS} to {MAX_CHARS} characters."
        )));
    }
    let hashed = with_argon2(move |argon2| {
        argon2
            .hash_password(password.as_bytes())
            .map(|hash| hash.to_string())
    });
    hashed.await?.map_err(Error::internal)
}

/// Sets the hash, or clears it, ends the user's sessions and sign-in links, and lifts a lockout.
pub async fn replace(store: &Store, user: UserId, hash: Option<String>) -> sqlx::Result<()> {
    let mut tx = store.begin().await?;
    let update =
        sqlx::query_scalar("UPDATE users SET password_hash = $2 WHERE id = $1 RETURNING name");
    let name: String = update.bind(user.0).bind(hash).fetch_one(&mut *tx).await?;
    forget_attempts(&mut *tx, &name).await?;
    credentials::revoke_all(&mut tx, user, Kind::Session).await?;
    credentials::revoke_all(&mut tx, user, Kind::SignInLink).await?;
    tx.commit().await
}

pub async fn is_set(store: &Store, user: UserId) -> sqlx::Result<bool> {
    Ok(stored_hash(store, user).await?.is_some())
}

async fn stored_hash(store: &Store, user: UserId) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar("SELECT password_hash FROM users WHERE id = $1")
        .bind(user.0)
        .fetch_one(store.reader())
        .await
}

/// A wrong name costs the same time and gets the same answer as a wrong password.
pub(crate) async fn verify(store: &Store, name: &str, password: String) -> Result<User> {
    count_attempt(store, name).await?;
    let user = if name.contains('\0') {
        None
    } else {
        store.user_named(name).await?
    };
    let stored = match &user {
        Some(user) => stored_hash(store, user.id).await?,
        None => None,
    };
    let is_right = with_argon2(move |argon2| {
        match stored.and_then(|stored| PasswordHash::new(&stored).ok()) {
            Some(stored) => argon2.verify_password(password.as_bytes(), &stored).is_ok(),
            None => (argon2.hash_password(password.as_bytes()), false).1,
        }
    });
    let is_right = is_right.await?;
    let user = user.filter(|_| is_right).ok_or(Error::new(
        StatusCode::UNAUTHORIZED,
        "That name or password is wrong.",
    ))?;
    forget_attempts(store.writer(), name).await?;
    Ok(user)
}

/// Hashed, since people sometimes type a password into the name field.
fn name_hash(name: &str) -> String {
    credentials::hash(&name.trim().to_lowercase())
}

async fn forget_attempts(db: impl sqlx::AnyExecutor<'_>, name: &str) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM sign_in_attempts WHERE name_hash = $1");
    delete.bind(name_hash(name)).execute(db).await.map(drop)
}

/// Counted before the password is checked, so that guesses made at once all count.
async fn count_attempt(store: &Store, name: &str) -> Result<()> {
    let forget = sqlx::query("DELETE FROM sign_in_attempts WHERE since < $1");
    forget
        .bind(now_ms() - ATTEMPT_WINDOW_MINUTES * 60_000)
        .execute(store.writer())
        .await?;
    let count = sqlx::query_scalar(
        "INSERT INTO sign_in_attempts (name_hash, attempts, since) VALUES ($1, 1, $2) \
         ON CONFLICT (name_hash) DO UPDATE SET attempts = sign_in_attempts.attempts + 1 RETURNING attempts",
    );
    let attempts: Vec<i64> = count
        .bind(name_hash(name))
        .bind(now_ms())
        .fetch_all(store.writer())
        .await?;
    if attempts.iter().any(|&attempts| attempts > MAX_ATTEMPTS) {
        let message = format!(
            "Too many attempts. Wait {ATTEMPT_WINDOW_MINUTES} minutes, or run `bursar sign-in-link` on the server."
        );
        return Err(Error::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    Ok(())
}
