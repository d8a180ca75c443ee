//! The page's projection of the log: one user message and everything that followed it.

use std::ops::Range;

use agent::{ApprovalStatus, Attachment, Event, Exchange, Log, Reply, Status};
use askama::Template;
use finance_tools::{figures, scope_in};
use store::User;

use super::chart::ChartView;
use super::markdown;
use super::steps::{Activity, Step};
use crate::approvals::CardView;
use crate::{App, Result};

#[derive(Template)]
#[template(path = "chat/turn.html")]
pub struct Turn {
    pub index: usize,
    thread: String,
    text: String,
    files: Vec<Attachment>,
    blocks: Vec<Block>,
    /// The ids of the cards that await a decision.
    pending: Vec<String>,
    is_running: bool,
    can_retry: bool,
    can_edit: bool,
    /// The page keeps its place, empty, so that a tab which shows it is put right.
    is_retracted: bool,
    /// The index of the reply that answers the message.
    answer: Option<usize>,
}

enum Block {
    Answer {
        reply: usize,
        html: String,
    },
    /// What the queries behind the answer covered.
    Scopes(Vec<String>),
    Activity(Activity),
    Chart(ChartView),
    Card(CardView),
    Notice(&'static str),
    Error(String),
}

pub fn trim_notice(turns_before: usize) -> &'static str {
    match turns_before {
        0 => "To fit its context window, the model no longer sees older query results.",
        _ => "To fit its context window, the model no longer sees the start of this chat.",
    }
}

impl Turn {
    /// The turns that start at `from` or later.
    pub async fn all(
        app: &App,
        user: &User,
        thread: &str,
        log: &Log,
        from: usize,
    ) -> Result<Vec<Self>> {
        let starts: Vec<usize> = log.turns().filter(|&start| start >= from).collect();
        let mut turns = Vec::new();
        for (number, &start) in starts.iter().enumerate() {
            let end = starts
                .get(number + 1)
                .copied()
                .unwrap_or(log.events().len());
            turns.push(Self::load(app, user, thread, log, start..end).await?);
        }
        Ok(turns)
    }

    async fn load(
        app: &App,
        user: &User,
        thread: &str,
        log: &Log,
        indexes: Range<usize>,
    ) -> Result<Self> {
        let mut turn = Self::empty(thread, log, &indexes);
        let exchanges = log.exchanges(indexes.clone());
        let mut blocks_kept_on_retry = 0;
        for index in indexes {
            let event = &*log.events()[index];
            match event {
                Event::User { text, files, .. } => {
                    turn.text = text.clone();
                    turn.files = files.clone();
                }
                Event::Reply(reply) if reply.is_sent_back() => {}
                Event::Reply(reply) => {
                    turn.add_answer(index, reply);
                    turn.add_steps(index, &exchanges);
                }
                Event::Artifact { id, .. } => {
                    let chart = ChartView::load(app, user.id, id).await?;
                    turn.blocks.extend(chart.map(Block::Chart));
                }
                Event::Approval { id, .. } => {
                    let approval = app.agent.approval(user.id, id).await?;
                    turn.add_card(CardView::new(app, user, approval).await?);
                }
                Event::Trimmed { turns_before, .. } => {
                    turn.blocks.push(Block::Notice(trim_notice(*turns_before)));
                }
                Event::Error { message, .. } => turn.blocks.push(Block::Error(message.clone())),
                Event::Done {
                    status: Status::Stopped,
                } => turn.blocks.push(Block::Notice("Stopped.")),
                Event::Retracted => turn.is_retracted = true,
                Event::Retried => turn.blocks.truncate(blocks_kept_on_retry),
                Event::Done {
                    status: Status::Finished,
                } => turn.add_scopes(&exchanges),
                Event::Result(_)
                | Event::Skill { .. }
                | Event::Note { .. }
                | Event::Done { .. } => {}
            }
            if survives_retry(event) {
                blocks_kept_on_retry = turn.blocks.len();
            }
        }
        Ok(turn)
    }

    fn empty(thread: &str, log: &Log, indexes: &Range<usize>) -> Self {
        let is_last = indexes.end == log.events().len();
        Self {
            index: indexes.start,
            thread: thread.to_owned(),
            text: String::new(),
            files: Vec::new(),
            blocks: Vec::new(),
            pending: Vec::new(),
            is_running: is_last && log.status().is_none(),
            can_retry: is_last && matches!(log.status(), Some(Status::Failed | Status::Stopped)),
            can_edit: is_last && log.may_edit_latest_message(),
            is_retracted: false,
            answer: None,
        }
    }

    fn add_answer(&mut self, index: usize, reply: &Reply) {
        let text = reply.text();
        if !text.trim().is_empty() {
            let place = markdown::Place {
                thread: &self.thread,
                reply: index,
            };
            let html = markdown::render(&text, &figures::stored(reply), place);
            self.blocks.push(Block::Answer { reply: index, html });
            self.answer = Some(index);
        }
    }

    fn add_scopes(&mut self, exchanges: &[Exchange]) {
        // The queries of a change only found its rows, and its card speaks for it.
        if exchanges.iter().any(|exchange| exchange.approval.is_some()) {
            return;
        }
        let mut scopes = Vec::new();
        for scope in exchanges.iter().filter_map(|it| scope_in(it.result?)) {
            if !scopes.contains(&scope) {
                scopes.push(scope);
            }
        }
        if !scopes.is_empty() {
            self.blocks.push(Block::Scopes(scopes));
        }
    }

    /// The calls of the reply at `index`, except those that have a card to speak for them.
    fn add_steps(&mut self, index: usize, exchanges: &[Exchange]) {
        for exchange in exchanges {
            if exchange.reply != index || exchange.approval.is_some() {
                continue;
            }
            let step = Step::new(exchange);
            if let Some(Block::Activity(activity)) = self.blocks.last_mut() {
                activity.steps.push(step);
            } else {
                let activity = Activity { steps: vec![step] };
                self.blocks.push(Block::Activity(activity));
            }
        }
    }

    fn add_card(&mut self, card: CardView) {
        if card.approval.status == ApprovalStatus::Pending {
            self.pending.push(card.approval.id.clone());
        }
        self.blocks.push(Block::Card(card));
    }
}

/// A retry replaces what the failed attempt left: half an answer, and how it ended.
fn survives_retry(event: &Event) -> bool {
    match event {
        Event::Reply(reply) => !reply.partial,
        Event::Error { .. } | Event::Done { .. } | Event::Result(_) => false,
        _ => true,
    }
}
