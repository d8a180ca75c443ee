//! The events that the API streams, as `docs/api.md` lists them.

use std::borrow::Cow;

use agent::{Event, Reply, Status};
use axum::response::sse;
use finance_tools::figures;
use serde::Serialize;
use serde_json::{Map, Value, json};
use strum::IntoStaticStr;

use crate::chat::trim_notice;

/// The variant is the event's name, and its fields are the data.
#[derive(Serialize, IntoStaticStr)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum ApiEvent<'a> {
    User {
        text: &'a str,
        files: Vec<&'a str>,
    },
    Text {
        delta: &'a str,
    },
    ToolCall {
        id: Cow<'a, str>,
        name: &'a str,
        arguments: &'a Map<String, Value>,
    },
    ToolResult {
        id: &'a str,
        name: &'a str,
        ok: bool,
    },
    Artifact {
        id: &'a str,
    },
    Approval {
        id: &'a str,
        summary: &'a str,
    },
    Figures {
        figures: Vec<ApiFigure>,
    },
    SentBack {},
    Retracted {},
    Skill {
        name: &'a str,
        active: bool,
    },
    Trimmed {
        message: &'a str,
    },
    Error {
        message: &'a str,
    },
    Done {
        status: Status,
    },
}

#[derive(Serialize)]
pub struct ApiFigure {
    text: String,
    traced: bool,
    kind: figures::Kind,
}

impl<'a> ApiEvent<'a> {
    /// What a client is told of one event in a thread's log.
    pub fn describing(logged: &'a Event) -> Vec<Self> {
        let event = match logged {
            Event::Reply(reply) if reply.is_sent_back() => Self::SentBack {},
            Event::Reply(reply) => return Self::describing_reply(reply),
            Event::Retracted => Self::Retracted {},
            Event::Retried | Event::Note { .. } => return Vec::new(),
            Event::User { text, files, .. } => Self::User {
                text,
                files: files.iter().map(|file| file.id.as_str()).collect(),
            },
            Event::Result(result) => Self::ToolResult {
                id: &result.id,
                name: &result.name,
                ok: result.ok,
            },
            Event::Approval { id, summary, .. } => Self::Approval { id, summary },
            Event::Artifact { id, .. } => Self::Artifact { id },
            Event::Skill { name, active, .. } => Self::Skill {
                name,
                active: *active,
            },
            Event::Trimmed { turns_before, .. } => Self::Trimmed {
                message: trim_notice(*turns_before),
            },
            Event::Error { message, .. } => Self::Error { message },
            Event::Done { status } => Self::Done { status: *status },
        };
        vec![event]
    }

    /// Its text has been streamed already, which leaves its figures and its calls.
    fn describing_reply(reply: &'a Reply) -> Vec<Self> {
        let figures: Vec<ApiFigure> = figures::stored(reply)
            .into_iter()
            .map(|figure| ApiFigure {
                traced: figure.source.is_some(),
                kind: figure.kind(),
                text: figure.text,
            })
            .collect();
        let mut events = Vec::new();
        let is_final_answer = reply.calls().next().is_none();
        if is_final_answer || !figures.is_empty() {
            events.push(Self::Figures { figures });
        }
        for call in reply.calls() {
            events.push(Self::ToolCall {
                id: call.id,
                name: call.name,
                arguments: call.arguments,
            });
        }
        events
    }

    pub fn to_sse(&self) -> sse::Event {
        let name: &str = self.into();
        sse::Event::default()
            .event(name)
            .data(json!(self).to_string())
    }
}
