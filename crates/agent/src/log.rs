//! A thread's events in order, and what can be worked out from them.

use std::sync::Arc;

use sqlx::AnyExecutor;

use crate::{Call, Event, Result, Status, ToolResult, Usage};

/// An event's place in the log is its index.
#[derive(Debug, Default, Clone)]
pub struct Log(pub(crate) Vec<Arc<Event>>);

/// A tool call with whatever has come of it so far.
#[derive(Debug)]
pub struct Exchange<'a> {
    /// The place of the reply that made the call, and the call's position in it.
    pub reply: usize,
    pub index: usize,
    pub call: Call<'a>,
    pub result: Option<&'a ToolResult>,
    /// The latest card shown for the call.
    pub approval: Option<&'a str>,
    pub artifact: Option<&'a str>,
}

impl Log {
    pub fn events(&self) -> &[Arc<Event>] {
        &self.0
    }

    pub fn push(&mut self, event: Arc<Event>) {
        self.0.push(event);
    }

    /// The places of the user's messages.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.len()).filter(|&place| matches!(*self.0[place], Event::User { .. }))
    }

    /// The place of the user's latest message.
    pub fn turn_start(&self) -> usize {
        self.turns().next_back().unwrap_or(0)
    }

    /// The tool calls made at these places in the log.
    pub fn exchanges(&self, places: std::ops::Range<usize>) -> Vec<Exchange<'_>> {
        let mut exchanges: Vec<Exchange> = Vec::new();
        let mut batch = 0;
        for place in places {
            match &*self.0[place] {
                Event::Reply(reply) => {
                    batch = exchanges.len();
                    exchanges.extend(reply.calls().enumerate().map(|(index, call)| Exchange {
                        reply: place,
                        index,
                        call,
                        result: None,
                        approval: None,
                        artifact: None,
                    }));
                }
                Event::Result(result)
                    if let Some(exchange) = exchanges.get_mut(batch + result.call) =>
                {
                    exchange.result = Some(result);
                }
                Event::Approval { id, call, .. }
                    if let Some(exchange) = exchanges.get_mut(batch + call) =>
                {
                    exchange.approval = Some(id);
                }
                Event::Artifact { id, call }
                    if let Some(exchange) = exchanges.get_mut(batch + call) =>
                {
                    exchange.artifact = Some(id);
                }
                _ => {}
            }
        }
        exchanges
    }

    /// The tool calls made since the user's latest message.
    pub fn turn_exchanges(&self) -> Vec<Exchange<'_>> {
        self.exchanges(self.turn_start()..self.0.len())
    }

    pub(crate) fn unanswered(&self) -> Vec<Exchange<'_>> {
        self.turn_exchanges()
            .into_iter()
            .filter(|exchange| exchange.result.is_none())
            .collect()
    }

    /// Each active skill, with the place of the event that activated it, in that order.
    pub fn active_skills(&self) -> Vec<(&str, usize)> {
        let mut found: Vec<(&str, usize)> = Vec::new();
        for (place, event) in self.0.iter().enumerate() {
            match &**event {
                Event::Skill {
                    name,
                    active: false,
                    ..
                } => found.retain(|(other, _)| other != name),
                Event::Skill { name, .. } if found.iter().all(|(other, _)| other != name) => {
                    found.push((name, place))
                }
                _ => {}
            }
        }
        found
    }

    pub(crate) fn is_active(&self, skill: &str) -> bool {
        self.active_skills().iter().any(|(name, _)| *name == skill)
    }

    /// How the latest run ended; `None` while it lasts.
    pub fn status(&self) -> Option<Status> {
        match self
            .0
            .iter()
            .map(Arc::as_ref)
            .rfind(|event| !matches!(event, Event::Skill { .. }))
        {
            None => Some(Status::Finished),
            Some(Event::Done { status }) => Some(*status),
            Some(_) => None,
        }
    }

    pub fn usage(&self) -> Usage {
        let replies = self.0.iter().filter_map(|event| match &**event {
            Event::Reply(reply) => Some(reply.usage),
            _ => None,
        });
        replies.sum()
    }
}

/// A thread's events from place `from` on. The caller has checked whose thread it is.
pub(crate) async fn read_events(
    db: impl AnyExecutor<'_>,
    thread: &str,
    from: usize,
) -> Result<Vec<Arc<Event>>> {
    let bodies: Vec<String> = sqlx::query_scalar(
        "SELECT body FROM events WHERE thread_id = $1 AND seq >= $2 ORDER BY seq",
    )
    .bind(thread)
    .bind(from as i64)
    .fetch_all(db)
    .await?;
    bodies
        .iter()
        .map(|body| Ok(Arc::new(serde_json::from_str(body)?)))
        .collect()
}
