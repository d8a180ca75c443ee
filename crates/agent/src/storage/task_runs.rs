//! The `task_runs` table.

use sqlx::FromRow;
use store::{Store, Tx, UserId, ordered_id};

use crate::error::Result;
use crate::tasks::run::Ending;
use crate::tasks::{Cost, History, Task, TaskRun};

const RUNS_LISTED: i64 = 5;

/// A run whose end has not been noted.
#[derive(FromRow)]
pub struct OpenRun {
    pub id: i64,
    pub task_id: String,
    pub thread_id: Option<String>,
}

#[derive(FromRow)]
struct RunRow {
    thread_id: Option<String>,
    started_at: i64,
    status: Option<String>,
    error: Option<String>,
    #[sqlx(flatten)]
    cost: Cost,
}

#[derive(FromRow)]
struct Totals {
    runs: i64,
    #[sqlx(flatten)]
    cost: Cost,
}

pub async fn insert(tx: &mut Tx, task: &Task, thread: &str, now: i64) -> Result<()> {
    sqlx::query(
        "INSERT INTO task_runs (id, user_id, task_id, thread_id, started_at) \
         VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(ordered_id())
    .bind(task.user.0)
    .bind(&task.id)
    .bind(thread)
    .bind(now)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Oldest first.
pub async fn open(store: &Store, user: UserId) -> Result<Vec<OpenRun>> {
    let runs = sqlx::query_as(
        "SELECT id, task_id, thread_id FROM task_runs WHERE user_id = $1 AND status IS NULL \
         ORDER BY id",
    )
    .bind(user.0)
    .fetch_all(store.reader())
    .await?;
    Ok(runs)
}

/// Returns whether it was still open.
pub async fn close(tx: &mut Tx, id: i64, ending: &Ending) -> Result<bool> {
    let status: &str = ending.status.into();
    let closed = sqlx::query(
        "UPDATE task_runs SET status = $2, error = $3, tokens = $4, micro_dollars = $5 \
         WHERE id = $1 AND status IS NULL",
    )
    .bind(id)
    .bind(status)
    .bind(ending.error.as_deref())
    .bind(ending.cost.tokens)
    .bind(ending.cost.micro_dollars)
    .execute(&mut **tx)
    .await?;
    Ok(closed.rows_affected() > 0)
}

/// The caller checks whose task it is.
pub async fn history(store: &Store, task: &str) -> Result<History> {
    let rows: Vec<RunRow> = sqlx::query_as(
        "SELECT thread_id, started_at, status, error, tokens, micro_dollars FROM task_runs \
         WHERE task_id = $1 ORDER BY id DESC LIMIT $2",
    )
    .bind(task)
    .bind(RUNS_LISTED)
    .fetch_all(store.reader())
    .await?;
    let totals: Totals = sqlx::query_as(
        "SELECT COUNT(*) AS runs, CAST(COALESCE(SUM(tokens), 0) AS BIGINT) AS tokens, \
         CAST(SUM(micro_dollars) AS BIGINT) AS micro_dollars FROM task_runs WHERE task_id = $1",
    )
    .bind(task)
    .fetch_one(store.reader())
    .await?;
    let latest = rows.into_iter().map(|row| TaskRun {
        thread: row.thread_id,
        started_at: row.started_at,
        status: row.status.and_then(|status| status.parse().ok()),
        error: row.error,
        cost: row.cost,
    });
    Ok(History {
        latest: latest.collect(),
        count: totals.runs,
        cost: totals.cost,
    })
}
