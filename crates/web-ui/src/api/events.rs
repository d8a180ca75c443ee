//! A thread's updates as server-sent events.

use std::collections::BTreeMap;
use std::convert::Infallible;

use agent::{Cursor, Event, Update};
use async_stream::stream;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use finance_tools::figures::Figure;
use futures::{Stream, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use store::UserId;
use utoipa::IntoResponses;
use utoipa::openapi::{self, Content, RefOr, ResponseBuilder};

use crate::{App, Error};

/// An event's id is its place in the log times this, plus how far into that place it reaches:
/// the bytes of text so far, or a number from `AFTER_TEXT` on. So a client can resume mid-sentence.
const IDS_PER_PLACE: usize = 1_000_000;
const AFTER_TEXT: usize = 900_000;

/// Describes a stream in the OpenAPI document.
pub struct Events;

impl IntoResponses for Events {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let response = ResponseBuilder::new()
            .description(
                "Server-sent events, each with a name and JSON data. A run ends with `done`.",
            )
            .content("text/event-stream", Content::default());
        BTreeMap::from([("200".into(), response.build().into())])
    }
}

pub enum Span {
    /// One run, or as far as its next pause.
    Run(Cursor),
    /// Everything after an event id.
    After(usize),
}

pub fn event_stream(events: impl Stream<Item = sse::Event> + Send + 'static) -> Response {
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // nginx would otherwise hold events back in its buffer.
    ([("x-accel-buffering", "no")], events).into_response()
}

fn event(name: &str, data: Value) -> sse::Event {
    sse::Event::default().event(name).data(data.to_string())
}

/// For a decision that resumes nothing.
pub fn finished() -> Response {
    event_stream(futures::stream::iter([event(
        "done",
        json!({ "status": "finished" }),
    )]))
}

pub fn follow(app: &App, user: UserId, thread: &str, span: Span) -> Response {
    let (cursor, seen, one_run) = match span {
        Span::Run(cursor) => (cursor, 0, true),
        Span::After(id) => (
            Cursor {
                place: id / IDS_PER_PLACE,
                text: id % IDS_PER_PLACE,
            },
            id,
            false,
        ),
    };
    let mut batches = Box::pin(app.agent.follow(user, thread, cursor));
    event_stream(stream! {
        while let Some(batch) = batches.next().await {
            let updates = match batch {
                Ok(updates) => updates,
                Err(error) => {
                    yield event("error", json!({ "message": Error::from(error).message }));
                    yield event("done", json!({ "status": "failed" }));
                    return;
                }
            };
            for update in updates {
                match update {
                    Update::Text { delta, after } => {
                        yield event("text", json!({ "delta": delta })).id((after.place * IDS_PER_PLACE + after.text).to_string());
                    }
                    Update::Event { place, event: logged } => {
                        for (id, (name, data)) in (place * IDS_PER_PLACE + AFTER_TEXT..).zip(describe(&logged)) {
                            if id > seen {
                                yield event(name, data).id(id.to_string());
                            }
                        }
                        if one_run && matches!(*logged, Event::Done { .. }) {
                            return;
                        }
                    }
                }
            }
        }
    })
}

fn describe(event: &Event) -> Vec<(&'static str, Value)> {
    let only = match event {
        Event::Reply(reply) => {
            let calls = reply.calls().map(|call| {
                (
                    "tool_call",
                    json!({ "id": call.id, "name": call.name, "arguments": call.arguments }),
                )
            });
            let figures = reply
                .review
                .as_ref()
                .and_then(|review| Vec::<Figure>::deserialize(review).ok())
                .unwrap_or_default();
            let figures: Vec<Value> = figures
                .iter()
                .map(|figure| json!({ "text": figure.text, "traced": figure.source.is_some() }))
                .collect();
            let is_answer = reply.calls().next().is_none();
            let figures = (is_answer || !figures.is_empty())
                .then(|| ("figures", json!({ "figures": figures })));
            return figures.into_iter().chain(calls).collect();
        }
        Event::User { text, files, .. } => (
            "user",
            json!({ "text": text, "files": files.iter().map(|file| &file.id).collect::<Vec<_>>() }),
        ),
        Event::Result(result) => (
            "tool_result",
            json!({ "id": result.id, "name": result.name, "ok": result.ok }),
        ),
        Event::Approval { id, summary, .. } => {
            ("approval", json!({ "id": id, "summary": summary }))
        }
        Event::Artifact { id, .. } => ("artifact", json!({ "id": id })),
        Event::Skill { name, active, .. } => ("skill", json!({ "name": name, "active": active })),
        Event::Trimmed { turns_before, .. } => (
            "trimmed",
            json!({ "message": crate::chat::trim_notice(*turns_before) }),
        ),
        Event::Error { message } => ("error", json!({ "message": message })),
        Event::Done { status } => ("done", json!({ "status": status })),
        Event::Retried => return Vec::new(),
    };
    vec![only]
}
