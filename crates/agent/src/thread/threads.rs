//! Creating, listing, reading, claiming and deleting threads.

use std::sync::Arc;

use store::{Store, Tx, UserId};

use crate::error::{Error, Result};
use crate::host::Host;
use crate::storage::threads::{ThreadState, ThreadSummary};
use crate::storage::{events, leases, threads};
use crate::thread::event::{Attachment, Event, Status};
use crate::thread::live::LiveRuns;
use crate::thread::log::Log;
use crate::thread::writer::ThreadWriter;
use crate::tool::output::ToolError;

const MAX_TITLE_CHARS: usize = 60;
const INTERRUPTED: &str = "The server stopped before this answer was finished. \
    Nothing was changed without your approval.";

pub struct Thread {
    pub title: String,
    pub is_unread: bool,
    pub log: Log,
}

pub struct Threads {
    pub store: Store,
    pub host: Arc<dyn Host>,
    pub live_runs: Arc<LiveRuns>,
}

impl Threads {
    pub async fn create(&self, user: UserId) -> Result<String> {
        threads::create(&self.store, user).await
    }

    pub async fn list(
        &self,
        user: UserId,
        search: &str,
        limit: usize,
    ) -> Result<Vec<ThreadSummary>> {
        let search = searchable(search.trim());
        if search.is_empty() {
            return threads::list(&self.store, user, Some(limit)).await;
        }
        // Matched here because the two databases fold case differently.
        let matches = |text: &str| searchable(text).contains(&search);
        let mentioning = events::threads_saying(&self.store, user, matches).await?;
        let mut found = threads::list(&self.store, user, None).await?;
        found.retain(|thread| mentioning.contains(&thread.id) || matches(&thread.title));
        found.truncate(limit);
        Ok(found)
    }

    pub async fn read(&self, user: UserId, id: &str) -> Result<Thread> {
        let state = self.state(user, id).await?;
        let events = events::read(self.store.reader(), id, 0).await?;
        Ok(Thread {
            title: state.title,
            is_unread: state.unread != 0,
            log: Log::new(events),
        })
    }

    /// Reads the thread's row, first closing a run whose server has died.
    pub async fn state(&self, user: UserId, id: &str) -> Result<ThreadState> {
        loop {
            let state = threads::state(&self.store, user, id).await?;
            let has_run_out = state.lease_until < self.store.clock().now_ms();
            let is_running_here = state.run_id == self.live_run_id(user, id);
            let is_abandoned = state.run_id.is_some() && has_run_out && !is_running_here;
            if !is_abandoned {
                return Ok(state);
            }
            match self.claim(user, id).await {
                Ok((tx, mut thread)) => thread.commit(tx).await?,
                // Someone else was quicker to close it.
                Err(Error::Busy) => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Begins a transaction in which only the caller can append to the thread. It is `Busy` while
    /// a run lasts. What a crashed run left open is closed.
    pub async fn claim(&self, user: UserId, id: &str) -> Result<(Tx, ThreadWriter)> {
        // Most of the log is read before the lock is taken.
        let mut events = events::read(self.store.reader(), id, 0).await?;
        let mut tx = self.store.begin().await?;
        let clock = self.store.clock().clone();
        let live_run_id = self.live_run_id(user, id);
        let taken = leases::take(&mut tx, user, id, live_run_id, clock.now_ms()).await?;
        events.extend(events::read(&mut *tx, id, events.len()).await?);

        let mut thread = ThreadWriter::new(taken.lease, clock, Log::new(events));
        let has_crashed = thread.log().is_running();
        if has_crashed {
            let shown = taken.draft.text_for(thread.log().len());
            thread.keep_partial_reply(shown.to_owned(), &*self.host);
            thread.close_open_calls(ToolError::interrupted());
            thread.append(Event::Error {
                is_stuck: false,
                message: INTERRUPTED.into(),
            });
            thread.end(Status::Failed);
        }
        Ok((tx, thread))
    }

    fn live_run_id(&self, user: UserId, id: &str) -> Option<i64> {
        self.live_runs.find(user, id).map(|run| run.id())
    }

    /// Moves the thread to the top of the list. Its first message gives it a title.
    pub async fn note_message(
        &self,
        tx: &mut Tx,
        id: &str,
        text: &str,
        files: &[Attachment],
    ) -> Result<()> {
        let title = match files.first() {
            Some(file) if text.is_empty() => title_from(&file.name),
            _ => title_from(text),
        };
        threads::touch(tx, id, &title, self.store.clock().now_ms()).await
    }

    pub async fn ask_other_server_to_stop(&self, id: &str) -> Result<()> {
        leases::request_stop(&self.store, id).await
    }

    pub async fn rename(&self, user: UserId, id: &str, title: &str) -> Result<()> {
        let title = title_from(title);
        if title.is_empty() {
            return Err(Error::Refused("A title cannot be empty.".into()));
        }
        threads::rename(&self.store, user, id, &title).await
    }

    pub async fn delete(&self, user: UserId, id: &str) -> Result<()> {
        threads::delete(&self.store, user, id).await?;
        if let Some(run) = self.live_runs.find(user, id) {
            run.stop();
        }
        Ok(())
    }
}

/// The opening words, on one line.
pub fn title_from(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    if line.chars().count() <= MAX_TITLE_CHARS {
        return line;
    }
    let start: String = line.chars().take(MAX_TITLE_CHARS).collect();
    match start.rsplit_once(' ') {
        Some((whole_words, _cut_word)) => format!("{whole_words}…"),
        None => format!("{start}…"),
    }
}

/// In lower case, and without Markdown's marks for emphasis and code, which the user does not see.
fn searchable(text: &str) -> String {
    text.to_lowercase().replace(['*', '_', '`'], "")
}
