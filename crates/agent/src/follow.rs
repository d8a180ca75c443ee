//! Streams a thread from any point: stored events, then a run in this process or on another server.

use std::sync::Arc;
use std::time::Duration;

use async_stream::try_stream;
use futures::Stream;
use store::UserId;

use crate::live::HEARTBEAT;
use crate::log::read_events;
use crate::{Agent, Event, Log, Result};

/// After the first words, text is gathered for this long. One write for each token costs more
/// than all the rest of a turn.
const TEXT_PAUSE: Duration = Duration::from_millis(25);

/// How much of a thread a follower has.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    /// The place of the next event.
    pub place: usize,
    /// How many bytes of that event's text have been seen.
    pub text: usize,
}

impl Cursor {
    pub fn at(place: usize) -> Self {
        Self { place, text: 0 }
    }

    fn take_text(&mut self, text: &str) -> Option<Update> {
        let delta = text
            .get(self.text..)
            .filter(|delta| !delta.is_empty())?
            .to_owned();
        self.text = text.len();
        Some(Update::Text {
            delta,
            after: *self,
        })
    }

    /// Moves past `events`, which start at this place, and the draft that follows them.
    fn advance(&mut self, events: &[Arc<Event>], draft: &str) -> Vec<Update> {
        let mut updates = Vec::new();
        for event in events {
            if let Event::Reply(reply) = &**event {
                updates.extend(self.take_text(&reply.streamed_text()));
            }
            updates.push(Update::Event {
                place: self.place,
                event: event.clone(),
            });
            *self = Self::at(self.place + 1);
        }
        updates.extend(self.take_text(draft));
        updates
    }
}

#[derive(Debug)]
pub enum Update {
    /// More of a reply. All of its text arrives this way, before its event.
    Text {
        delta: String,
        after: Cursor,
    },
    Event {
        place: usize,
        event: Arc<Event>,
    },
}

impl Agent {
    /// Everything after `cursor`, in batches, until no run is left to wait for.
    pub fn follow(
        &self,
        user: UserId,
        thread: &str,
        mut cursor: Cursor,
    ) -> impl Stream<Item = Result<Vec<Update>>> + Send + use<> {
        let (agent, thread) = (self.clone(), thread.to_owned());
        try_stream! {
            loop {
                if let Some(live) = agent.runs.get(&thread).filter(|live| live.user == user) {
                    let (mut progress, mut stored) = (live.progress.subscribe(), live.stored.subscribe());
                    loop {
                        stored.mark_unchanged();
                        let (updates, ended) = {
                            let now = progress.borrow_and_update();
                            let unseen = now.events.get(cursor.place..);
                            (unseen.map(|events| cursor.advance(events, &now.draft)).unwrap_or_default(), now.ended)
                        };
                        if !updates.is_empty() {
                            yield updates;
                        }
                        if cursor.text > 0 && !ended {
                            let _ = tokio::time::timeout(TEXT_PAUSE, stored.changed()).await;
                        }
                        if ended || progress.changed().await.is_err() {
                            break;
                        }
                    }
                }
                let head = agent.head(user, &thread).await?;
                let events = read_events(agent.store.reader(), &thread, cursor.place).await?;
                let draft_is_next = head.running && cursor.place + events.len() == head.draft_place;
                let updates = cursor.advance(&events, if draft_is_next { &head.draft } else { "" });
                if !updates.is_empty() {
                    yield updates;
                }
                // A run may have begun between the two reads.
                if !head.running && Log(events).status().is_some() {
                    break;
                }
                if agent.runs.get(&thread).is_none() {
                    tokio::time::sleep(HEARTBEAT / 2).await;
                }
            }
        }
    }
}
