//! The only way to append to a thread. Events gather in memory, with the cards and artifacts that
//! they refer to, and [`ThreadWriter::commit`] stores them together.

use std::sync::Arc;

use store::{Clock, Tx};

use crate::approval::request::Request;
use crate::error::Result;
use crate::host::{Host, review};
use crate::storage::leases::Lease;
use crate::storage::{approvals, artifacts, events};
use crate::thread::event::{Event, Reply, Status, ToolResult};
use crate::thread::log::Log;
use crate::tool::artifact::StoredArtifact;
use crate::tool::output::{Output, ToolError, result_json};

pub struct ThreadWriter {
    lease: Lease,
    clock: Clock,
    log: Log,
    /// How many events of `log` are in the database.
    stored: usize,
    unsaved: Unsaved,
}

/// What the events that are not stored yet need in other tables.
#[derive(Default)]
struct Unsaved {
    withdraws_cards: bool,
    requests: Vec<Request>,
    artifacts: Vec<StoredArtifact>,
}

impl ThreadWriter {
    pub fn new(lease: Lease, clock: Clock, log: Log) -> Self {
        Self {
            lease,
            clock,
            stored: log.len(),
            log,
            unsaved: Unsaved::default(),
        }
    }

    pub fn id(&self) -> &str {
        &self.lease.thread
    }

    pub fn lease(&self) -> &Lease {
        &self.lease
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn append(&mut self, event: Event) {
        self.log.push(Arc::new(event));
    }

    pub fn end(&mut self, status: Status) {
        self.append(Event::Done { status });
    }

    /// Gives call number `call` of the latest reply its result, unless it has one.
    pub fn answer(&mut self, call: usize, result: Result<Output, ToolError>) {
        let open_calls = self.log.open_calls();
        let Some(open) = open_calls.iter().find(|open| open.index == call) else {
            return;
        };
        let artifact = result.as_ref().ok().and_then(Output::artifact).cloned();
        let result = ToolResult {
            call,
            id: open.id.to_string(),
            name: open.name.to_owned(),
            ok: result.is_ok(),
            output: serde_json::value::to_raw_value(&result_json(result))
                .expect("a JSON value can be written"),
        };
        self.append(Event::Result(result));

        if let Some(artifact) = artifact {
            let id = artifact.id.clone();
            self.append(Event::Artifact { id, call });
            self.unsaved.artifacts.push(artifact);
        }
    }

    /// Puts a card before the user. Its call stays open until they decide.
    pub fn ask_for_approval(&mut self, request: Request) {
        self.append(Event::Approval {
            id: request.id.clone(),
            call: request.call.index,
            summary: request.proposal.card.summary.clone(),
        });
        self.unsaved.requests.push(request);
    }

    /// Answers every open call with `reason`, and withdraws its card.
    pub fn close_open_calls(&mut self, reason: ToolError) {
        let open: Vec<usize> = self
            .log
            .open_calls()
            .iter()
            .map(|call| call.index)
            .collect();
        for call in open {
            self.answer(call, Err(reason.clone()));
            self.unsaved.withdraws_cards = true;
        }
    }

    /// Does nothing if it is active. With a `call`, that call's result carries its instructions.
    pub fn activate_skill(&mut self, name: &str, call: Option<usize>) {
        if !self.log.is_active(name) {
            self.append(Event::Skill {
                name: name.to_owned(),
                active: true,
                call,
            });
        }
    }

    /// Recorded even if the skill is not active, to overrule "always on".
    pub fn deactivate_skill(&mut self, name: &str) {
        self.append(Event::Skill {
            name: name.to_owned(),
            active: false,
            call: None,
        });
    }

    /// Keeps what the user has already seen of an unfinished reply.
    pub fn keep_partial_reply(&mut self, text: String, host: &dyn Host) {
        if text.is_empty() {
            return;
        }
        let verdict = review(host, &self.log, &text);
        let mut reply = Reply::saying(text);
        reply.partial = true;
        reply.review = verdict;
        self.append(Event::Reply(Box::new(reply)));
    }

    pub fn discard_unsaved(&mut self) {
        self.log.truncate(self.stored);
        self.unsaved = Unsaved::default();
    }

    /// Stores what is new, with whatever else `tx` holds. The lease is kept only if a run is to
    /// go on. If it has been lost, nothing is stored and the error is `Busy`.
    pub async fn commit(&mut self, mut tx: Tx) -> Result<()> {
        if self.log.is_running() {
            self.lease.keep(&mut tx).await?;
        } else {
            self.lease.release(&mut tx).await?;
        }

        let Lease { user, thread, .. } = &self.lease;
        for request in &self.unsaved.requests {
            approvals::insert(&mut tx, *user, Some(thread), request, self.clock.now_ms()).await?;
        }
        if self.unsaved.withdraws_cards {
            approvals::withdraw_pending(&mut tx, thread).await?;
        }
        for artifact in &self.unsaved.artifacts {
            artifacts::insert(&mut *tx, *user, Some(thread), artifact).await?;
        }
        let new_events = &self.log.events()[self.stored..];
        events::append(&mut tx, *user, thread, self.stored, new_events).await?;
        tx.commit().await?;

        self.stored = self.log.len();
        self.unsaved = Unsaved::default();
        Ok(())
    }
}
