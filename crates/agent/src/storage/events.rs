//! The `events` table: each thread's log, an event to a row, as JSON.

use std::collections::HashSet;
use std::sync::Arc;

use futures::TryStreamExt;
use sqlx::{AnyExecutor, FromRow};
use store::{Cell, Store, Tx, UserId, insert_rows};

use crate::error::Result;
use crate::thread::event::Event;

/// A thread's events from index `from` on. The caller checks whose thread it is.
pub async fn read(db: impl AnyExecutor<'_>, thread: &str, from: usize) -> Result<Vec<Arc<Event>>> {
    let bodies: Vec<String> = sqlx::query_scalar(
        "SELECT body FROM events WHERE thread_id = $1 AND seq >= $2 ORDER BY seq",
    )
    .bind(thread)
    .bind(from as i64)
    .fetch_all(db)
    .await?;
    let mut events = Vec::with_capacity(bodies.len());
    for body in &bodies {
        events.push(Arc::new(serde_json::from_str(body)?));
    }
    Ok(events)
}

/// Appends `events`, the first of which has the index `from`.
pub async fn append(
    tx: &mut Tx,
    user: UserId,
    thread: &str,
    from: usize,
    events: &[Arc<Event>],
) -> Result<()> {
    let mut rows: Vec<[Cell; 4]> = Vec::new();
    for (index, event) in (from as i64..).zip(events) {
        let body = serde_json::to_string(event)?;
        rows.push([thread.into(), index.into(), user.0.into(), body.into()]);
    }
    insert_rows(tx, "events", &["thread_id", "seq", "user_id", "body"], rows).await?;
    Ok(())
}

#[derive(FromRow)]
struct EventRow {
    thread_id: String,
    body: String,
}

/// The user's threads in which the text of a message or of an answer `matches`.
pub async fn threads_saying(
    store: &Store,
    user: UserId,
    matches: impl Fn(&str) -> bool,
) -> Result<HashSet<String>> {
    let mut rows = sqlx::query_as::<_, EventRow>(
        "SELECT thread_id, body FROM threads JOIN events ON thread_id = threads.id \
         WHERE threads.user_id = $1 AND (body LIKE '{\"user\":%' OR body LIKE '{\"reply\":%')",
    )
    .bind(user.0)
    .fetch(store.reader());
    let mut threads = HashSet::new();
    while let Some(row) = rows.try_next().await? {
        if threads.contains(&row.thread_id) {
            continue;
        }
        let text = match serde_json::from_str(&row.body) {
            Ok(Event::User { text, .. }) => text,
            Ok(Event::Reply(reply)) if !reply.is_sent_back() => reply.text(),
            _ => continue,
        };
        if matches(&text) {
            threads.insert(row.thread_id);
        }
    }
    Ok(threads)
}
