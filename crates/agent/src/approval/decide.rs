//! Carries out the user's decision on a card. This is the only place where a gated tool's change
//! is made: `gate.apply` hands the payload that was stored with the card back to its tool.
//!
//! One transaction marks the card as decided, makes the change and gives the call its result. Only
//! a pending card can be marked, so a change happens once across double clicks, restarts and
//! servers. When no card of the reply is left, the loop runs again and the model reads the results.

use std::sync::Arc;

use store::{Store, Tx};

use crate::approval::record::ApprovalStatus;
use crate::approval::request::{GatedCall, Request};
use crate::error::{Error, Result};
use crate::run::runner::Runner;
use crate::storage::approvals;
use crate::thread::event::Status;
use crate::thread::follow::Cursor;
use crate::thread::threads::Threads;
use crate::thread::writer::ThreadWriter;
use crate::tool::context::ToolContext;
use crate::tool::definition::{ApplyError, Gate};
use crate::tool::host_tools::HostTools;
use crate::tool::output::{Output, ToolError, result_json};

const MAX_REASON_CHARS: usize = 2000;

#[derive(Debug, Clone)]
pub enum Decision {
    Approve,
    Deny { reason: Option<String> },
}

/// Where to follow a thread from, after a decision in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resumed {
    pub thread: String,
    pub cursor: Cursor,
}

pub struct Decider {
    pub store: Store,
    pub tools: Arc<HostTools>,
    pub threads: Arc<Threads>,
    pub runner: Arc<Runner>,
}

/// The card that is being decided.
struct Pending {
    id: String,
    thread: Option<String>,
    call: GatedCall,
    context: ToolContext,
}

/// A decision that is not committed yet. Dropping it leaves the card pending.
struct Deciding {
    tx: Tx,
    /// `None` for a card from outside any thread.
    thread: Option<ThreadWriter>,
}

impl Decider {
    pub async fn decide(
        &self,
        mut context: ToolContext,
        id: &str,
        decision: Decision,
    ) -> Result<Option<Resumed>> {
        let stored = approvals::find_call(&self.store, context.user.id, id).await?;
        let stored = stored.ok_or(Error::NotFound("approval"))?;
        if stored.status != ApprovalStatus::Pending {
            return Err(Error::AlreadyDecided);
        }
        context.today = stored.call.today;
        context.in_thread = stored.thread.is_some();
        let card = Pending {
            id: id.to_owned(),
            thread: stored.thread,
            call: stored.call,
            context,
        };

        match decision {
            Decision::Approve => self.approve(card, stored.payload).await,
            Decision::Deny { reason } => {
                self.refuse(card, ApprovalStatus::Denied, denial(reason)?)
                    .await
            }
        }
    }

    async fn approve(&self, card: Pending, payload: Vec<u8>) -> Result<Option<Resumed>> {
        let Some(gate) = self.tools.find_gate(&card.context, &card.call).await else {
            let gone = ToolError::plain("unknown_tool", "That tool no longer exists.");
            return self.refuse(card, ApprovalStatus::Failed, gone).await;
        };
        // The skill that brought the tool was edited, so the card may not say what the tool would now do.
        if gate.bundled_in != card.call.bundled_in {
            return self.preview_again(card, &gate).await;
        }

        // Before the transaction, which the work ahead in the queue may need.
        let turn = gate.wait_for_turn(&card.context).await;
        let mut deciding = self.begin(&card, ApprovalStatus::Approved).await?;
        match gate.apply(&mut deciding.tx, &card.context, payload).await {
            Ok(output) => self.answer(deciding, card, Ok(output)).await,
            Err(ApplyError::Refused(error)) => {
                deciding.tx.rollback().await?;
                self.refuse(card, ApprovalStatus::Failed, error).await
            }
            Err(ApplyError::Stale) => {
                deciding.tx.rollback().await?;
                drop(turn);
                self.preview_again(card, &gate).await
            }
            Err(ApplyError::Database(error)) => Err(error.into()),
        }
    }

    /// Changes nothing, and tells the model why.
    async fn refuse(
        &self,
        card: Pending,
        status: ApprovalStatus,
        error: ToolError,
    ) -> Result<Option<Resumed>> {
        let deciding = self.begin(&card, status).await?;
        self.answer(deciding, card, Err(error)).await
    }

    /// Replaces a card that is out of date with a new one, which needs an approval of its own.
    async fn preview_again(&self, card: Pending, gate: &Gate) -> Result<Option<Resumed>> {
        let previewed = gate.preview(&card.context, card.call.index, &card.call.arguments);
        match previewed.await {
            Ok(request) => {
                let deciding = self.begin(&card, ApprovalStatus::Stale).await?;
                self.ask_again(deciding, card, request).await
            }
            Err(error) => self.refuse(card, ApprovalStatus::Stale, error).await,
        }
    }

    /// Marks the card as decided, unless someone else has just done so. Claiming its thread keeps
    /// every other command out of it until the commit.
    async fn begin(&self, card: &Pending, status: ApprovalStatus) -> Result<Deciding> {
        let mut deciding = match &card.thread {
            None => Deciding {
                tx: self.store.begin().await?,
                thread: None,
            },
            Some(thread) => match self.threads.claim(card.context.user.id, thread).await {
                Ok((tx, thread)) => Deciding {
                    tx,
                    thread: Some(thread),
                },
                // A thread with a pending card has no run, so this card is no longer pending.
                Err(Error::Busy) => return Err(Error::AlreadyDecided),
                Err(error) => return Err(error),
            },
        };
        approvals::mark_decided(&mut deciding.tx, &card.id, status).await?;
        Ok(deciding)
    }

    /// Gives the call its result, which the card keeps as its receipt, and commits.
    async fn answer(
        &self,
        Deciding { mut tx, thread }: Deciding,
        card: Pending,
        result: Result<Output, ToolError>,
    ) -> Result<Option<Resumed>> {
        approvals::set_receipt(&mut tx, &card.id, &result_json(result.clone())).await?;
        let Some(mut thread) = thread else {
            tx.commit().await?;
            return Ok(None);
        };
        let cursor = Cursor::at(thread.log().len());
        thread.answer(card.call.index, result);
        self.resume(tx, thread, card.context, cursor).await
    }

    /// Puts a new card before the user, and commits.
    async fn ask_again(
        &self,
        Deciding { mut tx, thread }: Deciding,
        card: Pending,
        request: Request,
    ) -> Result<Option<Resumed>> {
        let Some(mut thread) = thread else {
            let now = self.store.clock().now_ms();
            approvals::insert_outside_threads(&mut tx, card.context.user.id, &request, now).await?;
            tx.commit().await?;
            return Ok(None);
        };
        let cursor = Cursor::at(thread.log().len());
        thread.ask_for_approval(request);
        self.resume(tx, thread, card.context, cursor).await
    }

    /// Commits. The thread goes on waiting if it has another card, and otherwise the loop runs.
    async fn resume(
        &self,
        tx: Tx,
        mut thread: ThreadWriter,
        context: ToolContext,
        cursor: Cursor,
    ) -> Result<Option<Resumed>> {
        if thread.log().has_open_calls() {
            thread.end(Status::Waiting);
        }
        let resumed = Resumed {
            thread: thread.id().to_owned(),
            cursor,
        };
        // The change was made as of the day of its call, but the run goes on today.
        let context = ToolContext {
            today: context.user.today(self.store.clock()),
            ..context
        };
        let synced_skills = None;
        self.runner
            .commit_and_run_if_due(tx, thread, context, synced_skills)
            .await?;
        Ok(Some(resumed))
    }
}

/// What the model is told of a denial.
fn denial(reason: Option<String>) -> Result<ToolError> {
    let denied = ToolError::new(
        "denied",
        "The user denied this. Nothing was changed. Do not propose it again unchanged.",
    )
    .for_user("You denied that, so nothing was changed.");
    let reason = reason.as_deref().unwrap_or_default().trim();
    if reason.is_empty() {
        return Ok(denied);
    }
    if reason.chars().count() > MAX_REASON_CHARS {
        return Err(Error::TooLarge(format!(
            "A reason can be {MAX_REASON_CHARS} characters at most."
        )));
    }
    Ok(denied.with("reason", reason))
}
