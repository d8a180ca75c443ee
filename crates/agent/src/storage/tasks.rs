//! The `tasks` table.

use jiff::civil::DateTime;
use sqlx::{AnyExecutor, FromRow};
use store::{Tx, UserId, random_id};

use crate::error::{Error, Result};
use crate::tasks::{Definition, Schedule, Task};

#[derive(FromRow)]
struct TaskRow {
    id: String,
    user_id: i64,
    prompt: String,
    schedule: String,
    due: Option<String>,
    failures: i64,
}

impl TaskRow {
    fn parse(self) -> Result<Task> {
        Ok(Task {
            id: self.id,
            user: UserId(self.user_id),
            definition: Definition {
                prompt: self.prompt,
                schedule: Schedule::parse(&self.schedule)?,
            },
            due: self.due.and_then(|due| due.parse().ok()),
            failures: self.failures,
        })
    }
}

/// Oldest first.
pub async fn of_user(db: impl AnyExecutor<'_>, user: UserId) -> Result<Vec<Task>> {
    let rows: Vec<TaskRow> = sqlx::query_as(
        "SELECT id, user_id, prompt, schedule, due, failures FROM tasks WHERE user_id = $1 \
         ORDER BY created_at, id",
    )
    .bind(user.0)
    .fetch_all(db)
    .await?;
    rows.into_iter().map(TaskRow::parse).collect()
}

pub async fn find(db: impl AnyExecutor<'_>, user: UserId, id: &str) -> Result<Task> {
    let row: Option<TaskRow> = sqlx::query_as(
        "SELECT id, user_id, prompt, schedule, due, failures FROM tasks \
         WHERE user_id = $1 AND id = $2",
    )
    .bind(user.0)
    .bind(id)
    .fetch_optional(db)
    .await?;
    row.ok_or(Error::NotFound("task"))?.parse()
}

/// Reads the task, which nobody else can then change before `tx` ends.
pub async fn lock(tx: &mut Tx, user: UserId, id: &str) -> Result<Task> {
    sqlx::query("UPDATE tasks SET failures = failures WHERE user_id = $1 AND id = $2")
        .bind(user.0)
        .bind(id)
        .execute(&mut **tx)
        .await?;
    find(&mut **tx, user, id).await
}

/// Locks all of the user's tasks, so that two requests cannot both take the last free place.
pub async fn lock_all(tx: &mut Tx, user: UserId) -> Result<()> {
    sqlx::query("UPDATE tasks SET failures = failures WHERE user_id = $1")
        .bind(user.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Returns its id.
pub async fn insert(
    tx: &mut Tx,
    user: UserId,
    definition: &Definition,
    due: DateTime,
    now: i64,
) -> Result<String> {
    let id = random_id::<8>();
    sqlx::query(
        "INSERT INTO tasks (id, user_id, prompt, schedule, due, created_at) \
         VALUES ($1, $2, $3, $4, $5, $6)",
    )
    .bind(&id)
    .bind(user.0)
    .bind(&definition.prompt)
    .bind(definition.schedule.line())
    .bind(due.to_string())
    .bind(now)
    .execute(&mut **tx)
    .await?;
    Ok(id)
}

/// Stores a task that came from [`lock`].
pub async fn update(tx: &mut Tx, task: &Task) -> Result<()> {
    sqlx::query(
        "UPDATE tasks SET prompt = $2, schedule = $3, due = $4, failures = $5 WHERE id = $1",
    )
    .bind(&task.id)
    .bind(&task.definition.prompt)
    .bind(task.definition.schedule.line())
    .bind(task.due.map(|due| due.to_string()))
    .bind(task.failures)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The record of its runs goes with it. Their threads stay.
pub async fn delete(tx: &mut Tx, user: UserId, id: &str) -> Result<()> {
    let deleted = sqlx::query("DELETE FROM tasks WHERE user_id = $1 AND id = $2")
        .bind(user.0)
        .bind(id)
        .execute(&mut **tx)
        .await?;
    if deleted.rows_affected() == 0 {
        return Err(Error::NotFound("task"));
    }
    Ok(())
}
