//! Following a thread over server-sent events, from where a client left off.

use std::collections::BTreeMap;

use agent::{Cursor, Event, Status, Update};
use async_stream::stream;
use axum::http::HeaderMap;
use axum::response::{Response, sse};
use futures::{StreamExt, stream};
use store::UserId;
use utoipa::IntoResponses;
use utoipa::openapi::{self, Content, RefOr, ResponseBuilder};

use super::events::ApiEvent;
use crate::reply::event_stream;
use crate::{App, Error, Result};

const IDS_PER_EVENT: usize = 1_000_000;
const AFTER_TEXT: usize = 900_000;

/// An event's index in the log times `IDS_PER_EVENT`, plus how far into that event it reaches: the
/// bytes of text so far, or a number from `AFTER_TEXT` on. So a client can resume mid-sentence.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct EventId(usize);

impl EventId {
    /// The client's `Last-Event-ID`. With none, it has seen nothing.
    pub fn last_seen(headers: &HeaderMap) -> Result<Self> {
        let Some(header) = headers.get("last-event-id") else {
            return Ok(Self::default());
        };
        match header.to_str().unwrap_or_default().trim().parse() {
            Ok(id) => Ok(Self(id)),
            Err(_) => Err(Error::bad_request(
                "Last-Event-ID must be the id of an event.",
            )),
        }
    }

    fn of_text(end: Cursor) -> Self {
        Self(end.index * IDS_PER_EVENT + end.text)
    }

    /// One logged event can become several, which `part` tells apart.
    fn of_logged(index: usize, part: usize) -> Self {
        Self(index * IDS_PER_EVENT + AFTER_TEXT + part)
    }

    fn cursor(self) -> Cursor {
        Cursor {
            index: self.0 / IDS_PER_EVENT,
            text: self.0 % IDS_PER_EVENT,
        }
    }

    fn label(self, event: &ApiEvent) -> sse::Event {
        event.to_sse().id(self.0.to_string())
    }
}

/// How much of a thread to stream.
#[derive(Clone, Copy)]
pub enum Span {
    /// One run, or as far as its next pause.
    Run(Cursor),
    /// Everything after an event.
    After(EventId),
}

impl Span {
    fn start(self) -> Cursor {
        match self {
            Self::Run(start) => start,
            Self::After(seen) => seen.cursor(),
        }
    }

    fn includes(self, id: EventId) -> bool {
        match self {
            Self::Run(_) => true,
            Self::After(seen) => id > seen,
        }
    }

    fn ends_with(self, update: &Update) -> bool {
        match (self, update) {
            (Self::Run(_), Update::Event { event, .. }) => matches!(**event, Event::Done { .. }),
            _ => false,
        }
    }
}

pub fn follow(app: &App, user: UserId, thread: &str, span: Span) -> Response {
    let mut batches = Box::pin(app.agent.follow(user, thread, span.start()));
    event_stream(stream! {
        while let Some(batch) = batches.next().await {
            let updates = match batch {
                Ok(updates) => updates,
                Err(error) => {
                    let message = &Error::from(error).message;
                    yield ApiEvent::Error { message }.to_sse();
                    yield done(Status::Failed);
                    return;
                }
            };
            for update in updates {
                for event in events_in(&update, span) {
                    yield event;
                }
                if span.ends_with(&update) {
                    return;
                }
            }
        }
    })
}

/// For a decision that resumes nothing.
pub fn finished() -> Response {
    event_stream(stream::iter([done(Status::Finished)]))
}

fn done(status: Status) -> sse::Event {
    ApiEvent::Done { status }.to_sse()
}

fn events_in(update: &Update, span: Span) -> Vec<sse::Event> {
    match update {
        Update::Text { delta, after } => {
            vec![EventId::of_text(*after).label(&ApiEvent::Text { delta })]
        }
        Update::Event { index, event } => {
            let mut events = Vec::new();
            for (part, event) in ApiEvent::describing(event).iter().enumerate() {
                let id = EventId::of_logged(*index, part);
                if span.includes(id) {
                    events.push(id.label(event));
                }
            }
            events
        }
    }
}

/// Describes a stream in the OpenAPI document.
pub struct Events;

impl IntoResponses for Events {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let description =
            "Server-sent events, each with a name and JSON data. A run ends with `done`.";
        let response = ResponseBuilder::new()
            .description(description)
            .content("text/event-stream", Content::default());
        BTreeMap::from([("200".into(), response.build().into())])
    }
}
