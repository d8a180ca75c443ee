//! Streams a thread from any point: stored events, then a run in this process or on another server.

use std::sync::Arc;
use std::time::Duration;

use async_stream::try_stream;
use futures::Stream;
use store::UserId;

use crate::error::Result;
use crate::storage::events;
use crate::thread::event::Event;
use crate::thread::live::{HEARTBEAT, Progress};
use crate::thread::log::Log;
use crate::thread::threads::Threads;

/// After the first words, text is gathered for this long. One write for each token costs more
/// than all the rest of a turn.
const TEXT_PAUSE: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub enum Update {
    /// More of a reply. All of its text arrives this way, before its event.
    Text {
        delta: String,
        after: Cursor,
    },
    Event {
        index: usize,
        event: Arc<Event>,
    },
}

/// How much of a thread a follower has.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    /// The index of the next event.
    pub index: usize,
    /// How many bytes of that event's text have been seen.
    pub text: usize,
}

impl Cursor {
    pub fn at(index: usize) -> Self {
        Self { index, text: 0 }
    }

    /// Moves past `events`, which start at the cursor, and the draft that follows them.
    fn advance(&mut self, events: &[Arc<Event>], draft: &str) -> Vec<Update> {
        let mut updates = Vec::new();
        for event in events {
            if let Event::Reply(reply) = &**event {
                updates.extend(self.advance_through_text(&reply.streamed_text()));
            }
            updates.push(Update::Event {
                index: self.index,
                event: event.clone(),
            });
            *self = Self::at(self.index + 1);
        }
        updates.extend(self.advance_through_text(draft));
        updates
    }

    fn advance_through_text(&mut self, text: &str) -> Option<Update> {
        let unseen = text.get(self.text..)?;
        if unseen.is_empty() {
            return None;
        }
        self.text = text.len();
        Some(Update::Text {
            delta: unseen.to_owned(),
            after: *self,
        })
    }
}

/// What a follower lacked.
struct Batch {
    updates: Vec<Update>,
    has_run_ended: bool,
}

pub fn follow(
    threads: Arc<Threads>,
    user: UserId,
    thread: String,
    mut cursor: Cursor,
) -> impl Stream<Item = Result<Vec<Update>>> + Send {
    try_stream! {
        loop {
            // A run in this process is followed in memory, until it ends.
            if let Some(run) = threads.live_runs.find(user, &thread) {
                let mut progress = run.watch_progress();
                let mut stored = run.watch_stored();
                loop {
                    stored.mark_unchanged();
                    let batch = read_memory(&progress.borrow_and_update(), &mut cursor);
                    if !batch.updates.is_empty() {
                        yield batch.updates;
                    }
                    if batch.has_run_ended {
                        break;
                    }
                    let is_mid_reply = cursor.text > 0;
                    if is_mid_reply {
                        let _ = tokio::time::timeout(TEXT_PAUSE, stored.changed()).await;
                    }
                    if progress.changed().await.is_err() {
                        break;
                    }
                }
            }

            // Anything else comes from the database, which is polled while another server runs.
            let batch = read_database(&threads, user, &thread, &mut cursor).await?;
            if !batch.updates.is_empty() {
                yield batch.updates;
            }
            if batch.has_run_ended {
                break;
            }
            if threads.live_runs.find(user, &thread).is_none() {
                tokio::time::sleep(HEARTBEAT / 2).await;
            }
        }
    }
}

fn read_memory(progress: &Progress, cursor: &mut Cursor) -> Batch {
    let updates = match progress.events.get(cursor.index..) {
        Some(unseen) => cursor.advance(unseen, &progress.draft),
        None => Vec::new(),
    };
    Batch {
        updates,
        has_run_ended: progress.ended,
    }
}

async fn read_database(
    threads: &Threads,
    user: UserId,
    thread: &str,
    cursor: &mut Cursor,
) -> Result<Batch> {
    let state = threads.state(user, thread).await?;
    let unseen = events::read(threads.store.reader(), thread, cursor.index).await?;
    let was_running = state.run_id.is_some();
    let draft = if was_running {
        state.draft.text_for(cursor.index + unseen.len())
    } else {
        ""
    };
    let updates = cursor.advance(&unseen, draft);
    // A run may have begun between the two reads.
    let is_running = was_running || Log::new(unseen).is_running();
    Ok(Batch {
        updates,
        has_run_ended: !is_running,
    })
}
