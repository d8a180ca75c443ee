//! Creating, listing, opening and deleting threads.

use serde_json::Value;
use store::{UserId, random_id};

use crate::log::read_events;
use crate::{Agent, Error, Log, Result};

const MAX_TITLE_CHARS: usize = 60;

pub struct ThreadSummary {
    pub id: String,
    pub title: String,
    pub updated_at: i64,
}

pub struct Thread {
    pub title: String,
    pub log: Log,
}

/// A thread's row, which holds the state of its run.
pub(crate) struct Head {
    pub title: String,
    pub running: bool,
    pub draft: String,
    /// The place in the log that the draft will have.
    pub draft_place: usize,
}

impl Agent {
    pub async fn create_thread(&self, user: UserId) -> Result<String> {
        let id = random_id::<8>();
        let insert =
            sqlx::query("INSERT INTO threads (id, user_id, updated_at) VALUES ($1, $2, $3)");
        insert
            .bind(&id)
            .bind(user.0)
            .bind(self.store.clock().now_ms())
            .execute(self.store.writer())
            .await?;
        Ok(id)
    }

    /// Threads with a message, newest first. `search` looks in titles and in the user's messages.
    pub async fn threads(
        &self,
        user: UserId,
        search: &str,
        limit: usize,
    ) -> Result<Vec<ThreadSummary>> {
        let search = search.trim().to_lowercase();
        let rows: Vec<(String, String, i64)> = sqlx::query_as(
            "SELECT id, title, updated_at FROM threads WHERE user_id = $1 AND title <> '' \
             ORDER BY updated_at DESC LIMIT $2",
        )
        .bind(user.0)
        .bind(if search.is_empty() {
            limit as i64
        } else {
            i64::MAX
        })
        .fetch_all(self.store.reader())
        .await?;
        let mut threads: Vec<_> = rows
            .into_iter()
            .map(|(id, title, updated_at)| ThreadSummary {
                id,
                title,
                updated_at,
            })
            .collect();
        if !search.is_empty() {
            let mentioning = self.threads_mentioning(user, &search).await?;
            threads.retain(|thread| {
                mentioning.contains(&thread.id) || thread.title.to_lowercase().contains(&search)
            });
            threads.truncate(limit);
        }
        Ok(threads)
    }

    /// Matched here because the two databases fold case differently.
    async fn threads_mentioning(
        &self,
        user: UserId,
        search: &str,
    ) -> Result<std::collections::HashSet<String>> {
        let messages: Vec<(String, String)> = sqlx::query_as(
            "SELECT thread_id, body FROM threads JOIN events ON thread_id = threads.id \
             WHERE threads.user_id = $1 AND body LIKE '{\"user\":%'",
        )
        .bind(user.0)
        .fetch_all(self.store.reader())
        .await?;
        let mentions = |body: &str| matches!(serde_json::from_str(body), Ok(crate::Event::User { text, .. }) if text.to_lowercase().contains(search));
        Ok(messages
            .into_iter()
            .filter(|(_, body)| mentions(body))
            .map(|(thread, _)| thread)
            .collect())
    }

    pub async fn thread(&self, user: UserId, id: &str) -> Result<Thread> {
        let title = self.thread_title(user, id).await?;
        Ok(Thread {
            title,
            log: Log(read_events(self.store.reader(), id, 0).await?),
        })
    }

    pub async fn thread_title(&self, user: UserId, id: &str) -> Result<String> {
        Ok(self.head(user, id).await?.title)
    }

    /// Reads the thread's row, first closing a run whose server has died.
    pub(crate) async fn head(&self, user: UserId, id: &str) -> Result<Head> {
        loop {
            let (title, run, lease_until, draft, place): (String, Option<i64>, i64, String, i64) = sqlx::query_as(
                "SELECT title, run_id, lease_until, draft, draft_seq FROM threads WHERE id = $1 AND user_id = $2",
            )
            .bind(id)
            .bind(user.0)
            .fetch_optional(self.store.reader())
            .await?
            .ok_or(Error::NotFound("chat"))?;
            if run.is_none()
                || lease_until >= self.store.clock().now_ms()
                || run == self.runs.get(id).map(|live| live.id)
            {
                return Ok(Head {
                    title,
                    running: run.is_some(),
                    draft,
                    draft_place: place as usize,
                });
            }
            match self.claim(user, id).await {
                Ok((tx, mut lease)) => lease.commit(tx).await?,
                Err(Error::Busy) => {}
                Err(error) => return Err(error),
            }
        }
    }

    pub async fn rename_thread(&self, user: UserId, id: &str, title: &str) -> Result<()> {
        let title = title_from(title);
        if title.is_empty() {
            return Err(Error::Refused("A title cannot be empty.".into()));
        }
        let update = sqlx::query("UPDATE threads SET title = $3 WHERE id = $1 AND user_id = $2");
        let updated = update
            .bind(id)
            .bind(user.0)
            .bind(title)
            .execute(self.store.writer())
            .await?;
        if updated.rows_affected() == 0 {
            Err(Error::NotFound("chat"))
        } else {
            Ok(())
        }
    }

    /// Changes that were approved in the thread stay.
    pub async fn delete_thread(&self, user: UserId, id: &str) -> Result<()> {
        let delete = sqlx::query("DELETE FROM threads WHERE id = $1 AND user_id = $2");
        if delete
            .bind(id)
            .bind(user.0)
            .execute(self.store.writer())
            .await?
            .rows_affected()
            == 0
        {
            return Err(Error::NotFound("chat"));
        }
        if let Some(live) = self.runs.get(id) {
            live.stop.cancel();
        }
        Ok(())
    }

    /// What a tool made for the user's eyes only.
    pub async fn artifact(&self, user: UserId, id: &str) -> Result<Value> {
        let select =
            sqlx::query_scalar("SELECT body FROM artifacts WHERE id = $1 AND user_id = $2");
        let body: Option<String> = select
            .bind(id)
            .bind(user.0)
            .fetch_optional(self.store.reader())
            .await?;
        Ok(serde_json::from_str(
            &body.ok_or(Error::NotFound("artifact"))?,
        )?)
    }
}

pub(crate) async fn insert_artifact(
    db: impl sqlx::AnyExecutor<'_>,
    user: UserId,
    thread: Option<&str>,
    body: &Value,
) -> Result<String> {
    let id = random_id::<8>();
    let insert =
        sqlx::query("INSERT INTO artifacts (id, user_id, thread_id, body) VALUES ($1, $2, $3, $4)");
    insert
        .bind(&id)
        .bind(user.0)
        .bind(thread)
        .bind(body.to_string())
        .execute(db)
        .await?;
    Ok(id)
}

/// The opening words, on one line.
pub(crate) fn title_from(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|w| !w.is_empty())
        .collect();
    let line = words.join(" ");
    match line.char_indices().nth(MAX_TITLE_CHARS) {
        None => line,
        Some((end, _)) => {
            format!(
                "{}…",
                line[..end]
                    .rsplit_once(' ')
                    .map_or(&line[..end], |(whole, _)| whole)
            )
        }
    }
}
