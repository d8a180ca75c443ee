//! A thread's events in order, and what can be worked out from them.

use std::ops::Range;
use std::sync::Arc;

use crate::thread::event::{Attachment, Call, Event, Status, ToolResult, Usage};

/// Events are only ever appended, so an event's index names it for good.
#[derive(Debug, Default, Clone)]
pub struct Log {
    events: Vec<Arc<Event>>,
}

/// A tool call with whatever has come of it so far.
#[derive(Debug)]
pub struct Exchange<'a> {
    /// The index in the log of the reply that made the call.
    pub reply: usize,
    /// The call's position in that reply.
    pub index: usize,
    pub call: Call<'a>,
    pub result: Option<&'a ToolResult>,
    /// The latest card shown for the call.
    pub approval: Option<&'a str>,
    pub artifact: Option<&'a str>,
}

impl Exchange<'_> {
    pub(crate) fn has_failed(&self) -> bool {
        self.result.is_some_and(|result| !result.ok)
    }
}

#[derive(Debug)]
pub struct ActiveSkill<'a> {
    pub name: &'a str,
    /// The index of the event that activated it.
    pub(crate) since: usize,
}

impl Log {
    pub(crate) fn new(events: Vec<Arc<Event>>) -> Self {
        Self { events }
    }

    pub fn events(&self) -> &[Arc<Event>] {
        &self.events
    }

    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub fn push(&mut self, event: Arc<Event>) {
        self.events.push(event);
    }

    /// Only for events that were never stored.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.events.truncate(len);
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.iter().map(Arc::as_ref)
    }

    /// The indexes of the user's messages.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|&index| matches!(*self.events[index], Event::User { .. }))
    }

    /// The index of the user's latest message.
    pub fn turn_start(&self) -> usize {
        self.turns().next_back().unwrap_or(0)
    }

    /// The indexes of each turn's events.
    pub fn turns_newest_first(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = self.len();
        self.turns().rev().map(move |start| {
            let turn = start..end;
            end = start;
            turn
        })
    }

    /// Newest first, without those that the user took back.
    pub fn standing_turns(&self) -> impl Iterator<Item = Range<usize>> {
        self.turns_newest_first()
            .filter(|turn| !self.is_retracted(turn.clone()))
    }

    /// Whether the user took the turn back, to send its message in other words.
    pub fn is_retracted(&self, turn: Range<usize>) -> bool {
        let mut events = self.events[turn].iter();
        events.any(|event| matches!(**event, Event::Retracted))
    }

    /// A turn that changed something stays, with its receipt.
    pub fn may_edit_latest_message(&self) -> bool {
        let has_changed_something = self.turn_exchanges().iter().any(|exchange| {
            exchange.approval.is_some() && exchange.result.is_some_and(|result| result.ok)
        });
        !self.is_running() && !has_changed_something && self.turns().next().is_some()
    }

    pub fn latest_message(&self) -> &str {
        match self.events.get(self.turn_start()).map(Arc::as_ref) {
            Some(Event::User { text, .. }) => text,
            _ => "",
        }
    }

    /// The files of the user's latest message.
    pub fn latest_attachments(&self) -> &[Attachment] {
        match self.events.get(self.turn_start()).map(Arc::as_ref) {
            Some(Event::User { files, .. }) => files,
            _ => &[],
        }
    }

    /// The tool calls made at these indexes.
    pub fn exchanges(&self, indexes: Range<usize>) -> Vec<Exchange<'_>> {
        let mut exchanges: Vec<Exchange> = Vec::new();
        // Where the calls of the latest reply begin in `exchanges`.
        let mut first_call = 0;
        for index in indexes {
            match &*self.events[index] {
                Event::Reply(reply) => {
                    first_call = exchanges.len();
                    exchanges.extend(reply.calls().map(|call| Exchange {
                        reply: index,
                        index: call.index,
                        call,
                        result: None,
                        approval: None,
                        artifact: None,
                    }));
                }
                Event::Result(result) => {
                    if let Some(exchange) = exchanges.get_mut(first_call + result.call) {
                        exchange.result = Some(result);
                    }
                }
                Event::Approval { id, call, .. } => {
                    if let Some(exchange) = exchanges.get_mut(first_call + call) {
                        exchange.approval = Some(id);
                    }
                }
                Event::Artifact { id, call } => {
                    if let Some(exchange) = exchanges.get_mut(first_call + call) {
                        exchange.artifact = Some(id);
                    }
                }
                _ => {}
            }
        }
        exchanges
    }

    /// The tool calls made since the user's latest message.
    pub fn turn_exchanges(&self) -> Vec<Exchange<'_>> {
        self.exchanges(self.turn_start()..self.len())
    }

    /// The calls that have no result yet. Only the latest reply can have any.
    pub(crate) fn open_calls(&self) -> Vec<Call<'_>> {
        self.turn_exchanges()
            .into_iter()
            .filter(|exchange| exchange.result.is_none())
            .map(|exchange| exchange.call)
            .collect()
    }

    pub(crate) fn has_open_calls(&self) -> bool {
        !self.open_calls().is_empty()
    }

    /// In the order in which they were activated.
    pub fn active_skills(&self) -> Vec<ActiveSkill<'_>> {
        let mut skills: Vec<ActiveSkill<'_>> = Vec::new();
        for (index, event) in self.iter().enumerate() {
            let Event::Skill { name, active, .. } = event else {
                continue;
            };
            if !active {
                skills.retain(|skill| skill.name != name);
            } else if skills.iter().all(|skill| skill.name != name) {
                skills.push(ActiveSkill { name, since: index });
            }
        }
        skills
    }

    pub(crate) fn is_active(&self, skill: &str) -> bool {
        self.active_skills()
            .iter()
            .any(|active| active.name == skill)
    }

    /// Whether the skill was ever activated or deactivated here.
    pub(crate) fn mentions_skill(&self, skill: &str) -> bool {
        self.iter()
            .any(|event| matches!(event, Event::Skill { name, .. } if name == skill))
    }

    /// How the latest run ended; `None` while it lasts.
    pub fn status(&self) -> Option<Status> {
        // The user can switch skills between runs, and that starts none.
        let latest = self
            .iter()
            .rfind(|event| !matches!(event, Event::Skill { .. }));
        match latest {
            None => Some(Status::Finished),
            Some(Event::Done { status }) => Some(*status),
            Some(_) => None,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.status().is_none()
    }

    pub fn usage(&self) -> Usage {
        let replies = self.iter().filter_map(|event| match event {
            Event::Reply(reply) => Some(reply.usage),
            _ => None,
        });
        replies.sum()
    }
}
