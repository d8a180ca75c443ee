//! The gate. A decision, the change it allows and the tool's result commit together, once.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use store::{Tx, User, UserId, random_id};

use crate::lease::Lease;
use crate::{
    Agent, ApplyError, Call, Card, Cursor, Error, Event, Output, Proposal, Result, Status,
    ToolContext, ToolError,
};

const MAX_REASON_CHARS: usize = 2000;
const MAX_PENDING_OUTSIDE_THREADS: i64 = 50;

#[derive(Debug, Clone)]
pub enum Decision {
    Approve,
    Deny { reason: Option<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ApprovalStatus {
    Pending,
    Approved,
    Denied,
    /// By a new message, a stop or a crash.
    Withdrawn,
    /// What it would change has changed since, so it was previewed again.
    Stale,
    /// Approved, but the change was refused.
    Failed,
}

impl ApprovalStatus {
    const ALL: [Self; 6] = [
        Self::Pending,
        Self::Approved,
        Self::Denied,
        Self::Withdrawn,
        Self::Stale,
        Self::Failed,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Denied => "denied",
            Self::Withdrawn => "withdrawn",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug)]
pub struct Approval {
    pub id: String,
    pub thread: Option<String>,
    pub card: Card,
    pub status: ApprovalStatus,
    /// The tool's result, once decided.
    pub receipt: Option<Value>,
    pub created_at: i64,
}

/// Enough of a call to preview it again.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredCall {
    index: usize,
    tool: String,
    arguments: Map<String, Value>,
    today: Date,
}

impl StoredCall {
    pub fn new(call: &Call, index: usize, context: &ToolContext) -> Self {
        Self {
            index,
            tool: call.name.to_owned(),
            arguments: call.arguments.clone(),
            today: context.today,
        }
    }
}

/// A decision that is being carried out.
struct Deciding<'a> {
    id: &'a str,
    thread: Option<String>,
    call: StoredCall,
    context: ToolContext,
}

macro_rules! select_approvals {
    ($filter:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, thread_id, card, status, receipt, created_at FROM approvals WHERE user_id = $1 AND ",
            $filter,
            " ORDER BY created_at"
        ))
    };
}

type ApprovalRow = (String, Option<String>, String, String, Option<String>, i64);

fn from_row((id, thread, card, status, receipt, created_at): ApprovalRow) -> Result<Approval> {
    let status = ApprovalStatus::ALL
        .into_iter()
        .find(|known| known.as_str() == status)
        .unwrap_or(ApprovalStatus::Failed);
    let receipt = receipt.as_deref().map(serde_json::from_str).transpose()?;
    Ok(Approval {
        id,
        thread,
        card: serde_json::from_str(&card)?,
        status,
        receipt,
        created_at,
    })
}

impl Agent {
    pub async fn approval(&self, user: UserId, id: &str) -> Result<Approval> {
        let row = select_approvals!("id = $2")
            .bind(user.0)
            .bind(id)
            .fetch_optional(self.store.reader())
            .await?;
        from_row(row.ok_or(Error::NotFound("approval"))?)
    }

    pub async fn thread_approvals(&self, user: UserId, thread: &str) -> Result<Vec<Approval>> {
        let rows = select_approvals!("thread_id = $2")
            .bind(user.0)
            .bind(thread)
            .fetch_all(self.store.reader())
            .await?;
        rows.into_iter().map(from_row).collect()
    }

    pub async fn pending_approvals(&self, user: UserId) -> Result<Vec<Approval>> {
        let rows = select_approvals!("status = 'pending'")
            .bind(user.0)
            .fetch_all(self.store.reader())
            .await?;
        rows.into_iter().map(from_row).collect()
    }

    pub async fn pending_approval_count(&self, user: UserId) -> Result<i64> {
        let count = sqlx::query_scalar(
            "SELECT COUNT(*) FROM approvals WHERE user_id = $1 AND status = 'pending'",
        );
        Ok(count.bind(user.0).fetch_one(self.store.reader()).await?)
    }

    /// Decides one card. The run resumes once its last card is decided; follow it from the
    /// returned thread and cursor. A card made outside a thread returns neither.
    pub async fn decide(
        &self,
        user: &User,
        id: &str,
        decision: Decision,
    ) -> Result<Option<(String, Cursor)>> {
        let (thread, call, payload, status): (Option<String>, String, Vec<u8>, String) =
            sqlx::query_as("SELECT thread_id, call, payload, status FROM approvals WHERE id = $1 AND user_id = $2")
                .bind(id)
                .bind(user.id.0)
                .fetch_optional(self.store.reader())
                .await?
                .ok_or(Error::NotFound("approval"))?;
        if status != ApprovalStatus::Pending.as_str() {
            return Err(Error::AlreadyDecided);
        }
        let call: StoredCall = serde_json::from_str(&call)?;
        let context = ToolContext {
            today: call.today,
            in_thread: thread.is_some(),
            ..self.tool_context(user)
        };
        let deciding = Deciding {
            id,
            thread,
            call,
            context,
        };

        let (status, next) = match (decision, self.tools.gate(&deciding.call.tool)) {
            (Decision::Deny { reason }, _) => (ApprovalStatus::Denied, Err(denial(reason)?)),
            (Decision::Approve, None) => (
                ApprovalStatus::Failed,
                Err(ToolError::new(
                    "unknown_tool",
                    "That tool no longer exists.",
                )),
            ),
            (Decision::Approve, Some((tool, gate))) => {
                let (mut tx, lease) = self
                    .begin_decision(&deciding, ApprovalStatus::Approved)
                    .await?;
                let applied = gate.apply(&mut tx, &deciding.context, payload).await;
                match applied {
                    Ok(receipt) => {
                        return self
                            .finish_decision(tx, lease, deciding, Next::Answer(Ok(receipt)))
                            .await;
                    }
                    Err(ApplyError::Database(error)) => return Err(error.into()),
                    Err(ApplyError::Refused(error)) => {
                        tx.rollback().await?;
                        (ApprovalStatus::Failed, Err(error))
                    }
                    Err(ApplyError::Stale) => {
                        tx.rollback().await?;
                        let arguments = tool.tidy(deciding.call.arguments.clone());
                        (
                            ApprovalStatus::Stale,
                            gate.preview(&deciding.context, arguments).await,
                        )
                    }
                }
            }
        };
        let (tx, lease) = self.begin_decision(&deciding, status).await?;
        self.finish_decision(
            tx,
            lease,
            deciding,
            next.map_or_else(|error| Next::Answer(Err(error)), Next::AskAgain),
        )
        .await
    }

    async fn begin_decision(
        &self,
        deciding: &Deciding<'_>,
        status: ApprovalStatus,
    ) -> Result<(Tx, Option<Lease>)> {
        let (mut tx, lease) = match &deciding.thread {
            None => (self.store.begin().await?, None),
            Some(thread) => match self.claim(deciding.context.user.id, thread).await {
                Ok((tx, lease)) => (tx, Some(lease)),
                // A thread with a pending card has no run.
                Err(Error::Busy) => return Err(Error::AlreadyDecided),
                Err(error) => return Err(error),
            },
        };
        let update = sqlx::query(
            "UPDATE approvals SET status = $2, payload = $3 WHERE id = $1 AND status = 'pending'",
        );
        let updated = update
            .bind(deciding.id)
            .bind(status.as_str())
            .bind(Vec::<u8>::new())
            .execute(&mut *tx)
            .await?;
        if updated.rows_affected() == 0 {
            Err(Error::AlreadyDecided)
        } else {
            Ok((tx, lease))
        }
    }

    async fn finish_decision(
        &self,
        mut tx: Tx,
        lease: Option<Lease>,
        Deciding {
            id,
            thread,
            call,
            context,
        }: Deciding<'_>,
        next: Next,
    ) -> Result<Option<(String, Cursor)>> {
        let mut new_card = None;
        match &next {
            Next::Answer(result) => {
                let receipt = result
                    .clone()
                    .map_or_else(ToolError::into_json, Output::into_json)
                    .to_string();
                sqlx::query("UPDATE approvals SET receipt = $2 WHERE id = $1")
                    .bind(id)
                    .bind(receipt)
                    .execute(&mut *tx)
                    .await?;
            }
            Next::AskAgain(proposal) => {
                let id = insert_approval(
                    &mut tx,
                    context.user.id,
                    thread.as_deref(),
                    &call,
                    proposal,
                    self.store.clock().now_ms(),
                )
                .await?;
                new_card = Some(Event::Approval {
                    id,
                    call: call.index,
                    summary: proposal.card.summary.clone(),
                });
            }
        }
        let Some(mut lease) = lease else {
            tx.commit().await?;
            return Ok(None);
        };
        let resumed = (lease.thread.clone(), Cursor::at(lease.log.0.len()));
        lease.log.0.extend(new_card.map(Into::into));
        if let Next::Answer(result) = next {
            lease.answer(call.index, result);
        }
        if !lease.log.unanswered().is_empty() {
            lease.push(Event::Done {
                status: Status::Waiting,
            });
        }
        self.commit_and_run(tx, lease, &context.user, None).await?;
        Ok(Some(resumed))
    }
}

enum Next {
    Answer(Result<Output, ToolError>),
    AskAgain(Proposal),
}

fn denial(reason: Option<String>) -> Result<ToolError> {
    let denied = ToolError::new(
        "denied",
        "The user denied this. Nothing was changed. Do not propose it again unchanged.",
    );
    match reason.as_deref().map(str::trim) {
        None | Some("") => Ok(denied),
        Some(reason) if reason.chars().count() <= MAX_REASON_CHARS => {
            Ok(denied.with("reason", reason))
        }
        Some(_) => Err(Error::TooLarge(format!(
            "A reason can be {MAX_REASON_CHARS} characters at most."
        ))),
    }
}

pub(crate) async fn insert_approval(
    tx: &mut Tx,
    user: UserId,
    thread: Option<&str>,
    call: &StoredCall,
    proposal: &Proposal,
    now: i64,
) -> Result<String> {
    if thread.is_none() {
        let count = "SELECT COUNT(*) FROM approvals WHERE user_id = $1 AND status = 'pending' AND thread_id IS NULL";
        if sqlx::query_scalar::<_, i64>(count)
            .bind(user.0)
            .fetch_one(&mut **tx)
            .await?
            >= MAX_PENDING_OUTSIDE_THREADS
        {
            let message = format!(
                "{MAX_PENDING_OUTSIDE_THREADS} requests already await approval. Decide those first."
            );
            return Err(Error::Refused(message));
        }
    }
    let id = random_id::<8>();
    sqlx::query(
        "INSERT INTO approvals (id, user_id, thread_id, call, card, payload, status, created_at) \
         VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7)",
    )
    .bind(&id)
    .bind(user.0)
    .bind(thread)
    .bind(serde_json::to_string(call)?)
    .bind(serde_json::to_string(&proposal.card)?)
    .bind(proposal.payload.as_slice())
    .bind(now)
    .execute(&mut **tx)
    .await?;
    Ok(id)
}

pub(crate) async fn withdraw_pending(tx: &mut Tx, thread: &str) -> Result<()> {
    let update = sqlx::query(
        "UPDATE approvals SET status = $2, payload = $3 WHERE thread_id = $1 AND status = 'pending'",
    );
    update
        .bind(thread)
        .bind(ApprovalStatus::Withdrawn.as_str())
        .bind(Vec::<u8>::new())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
