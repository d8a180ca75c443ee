//! The SQL of connections.

use ledger::LedgerId;
use sqlx::{AssertSqlSafe, FromRow};
use store::{Store, Tx, UserId};

use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::schedule::{DAY_MS, RETRY_MS};

/// A connection that is due later than this was scheduled by a clock that ran ahead.
const MAX_AHEAD_MS: i64 = 2 * DAY_MS;

#[derive(FromRow)]
struct ConnectionRow {
    id: i64,
    user_id: i64,
    ledger_id: i64,
    provider: String,
    sealed: Vec<u8>,
    state: String,
    version: i64,
}

impl ConnectionRow {
    fn read(self) -> Result<Connection> {
        Ok(Connection {
            id: self.id,
            user: UserId(self.user_id),
            ledger: LedgerId(self.ledger_id),
            provider: self.provider.parse().map_err(sqlx::Error::decode)?,
            state: serde_json::from_str(&self.state).map_err(sqlx::Error::decode)?,
            sealed: self.sealed,
            version: self.version,
        })
    }
}

async fn select(store: &Store, condition: &'static str, values: &[i64]) -> Result<Vec<Connection>> {
    let sql = format!(
        "SELECT id, user_id, ledger_id, provider, sealed, state, version FROM connections \
         WHERE {condition} ORDER BY id"
    );
    let mut query = sqlx::query_as::<_, ConnectionRow>(AssertSqlSafe(sql));
    for &value in values {
        query = query.bind(value);
    }
    let rows = query.fetch_all(store.reader()).await?;
    rows.into_iter().map(ConnectionRow::read).collect()
}

pub(crate) async fn find(store: &Store, user: UserId, id: i64) -> Result<Connection> {
    let mut found = select(store, "id = $1 AND user_id = $2", &[id, user.0]).await?;
    found.pop().ok_or(Error::NotFound)
}

pub(crate) async fn of_ledger(store: &Store, ledger: LedgerId) -> Result<Vec<Connection>> {
    select(store, "ledger_id = $1", &[ledger.0]).await
}

pub(crate) async fn of_user(store: &Store, user: UserId) -> Result<Vec<Connection>> {
    select(store, "user_id = $1", &[user.0]).await
}

pub(crate) async fn due(store: &Store, now: i64) -> Result<Vec<Connection>> {
    let values = [now, now + MAX_AHEAD_MS];
    select(store, "due_at <= $1 OR due_at > $2", &values).await
}

/// Moves a connection that is [`due`] on to when it is tried again, should its sync be killed. Only
/// one of any number of callers gets `true`.
pub(crate) async fn claim(store: &Store, id: i64, now: i64) -> Result<bool> {
    let claimed = sqlx::query(
        "UPDATE connections SET due_at = $4 WHERE id = $1 AND (due_at <= $2 OR due_at > $3)",
    )
    .bind(id)
    .bind(now)
    .bind(now + MAX_AHEAD_MS)
    .bind(now + RETRY_MS)
    .execute(store.writer())
    .await?;
    Ok(claimed.rows_affected() > 0)
}

pub(crate) async fn set_due(tx: &mut Tx, id: i64, due_at: i64) -> Result<()> {
    sqlx::query("UPDATE connections SET due_at = $2 WHERE id = $1")
        .bind(id)
        .bind(due_at)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn insert(tx: &mut Tx, connection: &Connection, due_at: i64) -> Result<()> {
    sqlx::query(
        "INSERT INTO connections (id, user_id, ledger_id, provider, sealed, state, version, due_at) \
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(connection.id)
    .bind(connection.user.0)
    .bind(connection.ledger.0)
    .bind(connection.provider.id())
    .bind(connection.sealed.as_slice())
    .bind(state_json(connection))
    .bind(connection.version)
    .bind(due_at)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Fails if it was saved or deleted after it was read.
pub(crate) async fn save(tx: &mut Tx, connection: &mut Connection) -> Result<()> {
    let saved = sqlx::query(
        "UPDATE connections SET sealed = $3, state = $4, version = version + 1 \
         WHERE id = $1 AND version = $2",
    )
    .bind(connection.id)
    .bind(connection.version)
    .bind(connection.sealed.as_slice())
    .bind(state_json(connection))
    .execute(&mut **tx)
    .await?;
    if saved.rows_affected() == 0 {
        return Err(Error::Changed);
    }
    connection.version += 1;
    Ok(())
}

pub(crate) async fn delete(tx: &mut Tx, id: i64) -> Result<()> {
    sqlx::query("DELETE FROM connections WHERE id = $1")
        .bind(id)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// For a member who leaves `ledger` to others: their banks must feed it no longer.
pub async fn disconnect_all_in(tx: &mut Tx, user: UserId, ledger: LedgerId) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM connections WHERE user_id = $1 AND ledger_id = $2")
        .bind(user.0)
        .bind(ledger.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

fn state_json(connection: &Connection) -> String {
    serde_json::to_string(&connection.state).expect("it is plain data")
}
