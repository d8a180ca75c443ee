//! The page's projection of the log: one user message and everything that followed it.

use agent::{ApprovalStatus, Attachment, Event, Exchange, Log, Status};
use askama::Template;
use finance_tools::figures::Figure;
use serde::Deserialize;
use store::User;

use super::chart::ChartView;
use super::markdown;
use super::steps::{Activity, Step};
use crate::approvals::CardView;
use crate::{App, Result};

#[derive(Template)]
#[template(path = "chat/turn.html")]
pub struct Turn {
    pub place: usize,
    thread: String,
    text: String,
    files: Vec<Attachment>,
    blocks: Vec<Block>,
    /// The ids of the cards that await a decision.
    pending: Vec<String>,
    is_running: bool,
    can_retry: bool,
}

enum Block {
    /// HTML.
    Answer(String),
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
        let ends = starts.iter().skip(1).copied().chain([log.events().len()]);
        let mut turns = Vec::new();
        for places in starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| start..end)
            .collect::<Vec<_>>()
        {
            turns.push(Self::build(app, user, thread, log, places).await?);
        }
        Ok(turns)
    }

    async fn build(
        app: &App,
        user: &User,
        thread: &str,
        log: &Log,
        places: std::ops::Range<usize>,
    ) -> Result<Self> {
        let is_last = places.end == log.events().len();
        let mut turn = Self {
            place: places.start,
            thread: thread.to_owned(),
            text: String::new(),
            files: Vec::new(),
            blocks: Vec::new(),
            pending: Vec::new(),
            is_running: is_last && log.status().is_none(),
            can_retry: is_last && matches!(log.status(), Some(Status::Failed | Status::Stopped)),
        };
        let exchanges = log.exchanges(places.clone());
        // A retry takes the place of whatever the failed attempt left after this many blocks.
        let mut settled = 0;
        for place in places {
            let event = &*log.events()[place];
            match event {
                Event::User { text, files, .. } => {
                    (turn.text, turn.files) = (text.clone(), files.clone())
                }
                Event::Reply(reply) => {
                    let text = reply.text();
                    if !text.trim().is_empty() {
                        let figures = reply
                            .review
                            .as_ref()
                            .and_then(|review| Vec::<Figure>::deserialize(review).ok());
                        turn.blocks.push(Block::Answer(markdown::render(
                            &text,
                            &figures.unwrap_or_default(),
                            thread,
                        )));
                    }
                    exchanges
                        .iter()
                        // A card speaks for its own call.
                        .filter(|exchange| exchange.reply == place && exchange.approval.is_none())
                        .for_each(|exchange| turn.add_step(exchange));
                }
                Event::Artifact { id, .. } => turn
                    .blocks
                    .push(Block::Chart(ChartView::load(app, user.id, id).await?)),
                Event::Approval { id, .. } => {
                    let card =
                        CardView::new(app, user, app.agent.approval(user.id, id).await?).await?;
                    turn.pending.extend(
                        (card.approval.status == ApprovalStatus::Pending).then(|| id.clone()),
                    );
                    turn.blocks.push(Block::Card(card));
                }
                Event::Trimmed { turns_before, .. } => {
                    turn.blocks.push(Block::Notice(trim_notice(*turns_before)))
                }
                Event::Error { message } => turn.blocks.push(Block::Error(message.clone())),
                Event::Done {
                    status: Status::Stopped,
                } => turn.blocks.push(Block::Notice("Stopped.")),
                Event::Retried => turn.blocks.truncate(settled),
                Event::Result(_) | Event::Skill { .. } | Event::Done { .. } => {}
            }
            let is_partial = matches!(event, Event::Reply(reply) if reply.partial);
            if !is_partial
                && !matches!(
                    event,
                    Event::Error { .. } | Event::Done { .. } | Event::Result(_)
                )
            {
                settled = turn.blocks.len();
            }
        }
        Ok(turn)
    }

    /// Steps with nothing said between them fold into one line.
    fn add_step(&mut self, exchange: &Exchange) {
        match self.blocks.last_mut() {
            Some(Block::Activity(activity)) => activity.steps.push(Step::new(exchange)),
            _ => self.blocks.push(Block::Activity(Activity {
                steps: vec![Step::new(exchange)],
            })),
        }
    }
}
