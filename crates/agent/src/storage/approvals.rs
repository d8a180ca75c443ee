//! The `approvals` table.

use serde_json::Value;
use sqlx::FromRow;
use store::{Store, Tx, UserId};

use crate::approval::record::{Approval, ApprovalStatus};
use crate::approval::request::{GatedCall, Request};
use crate::error::{Error, Result};

/// In a thread, a new message withdraws the old cards. Outside one, only this bounds them.
const MAX_PENDING_OUTSIDE_THREADS: i64 = 50;

#[derive(FromRow)]
struct ApprovalRow {
    id: String,
    thread_id: Option<String>,
    card: String,
    status: String,
    receipt: Option<String>,
    created_at: i64,
}

impl ApprovalRow {
    fn parse(self) -> Result<Approval> {
        let receipt = self.receipt.as_deref().map(serde_json::from_str);
        Ok(Approval {
            id: self.id,
            thread: self.thread_id,
            card: serde_json::from_str(&self.card)?,
            status: parse_status(&self.status),
            result: receipt.transpose()?,
            created_at: self.created_at,
        })
    }
}

/// A card whose status is unknown must never count as pending or as done.
fn parse_status(status: &str) -> ApprovalStatus {
    status.parse().unwrap_or(ApprovalStatus::Failed)
}

pub async fn find(store: &Store, user: UserId, id: &str) -> Result<Option<Approval>> {
    let row: Option<ApprovalRow> = sqlx::query_as(
        "SELECT id, thread_id, card, status, receipt, created_at FROM approvals \
         WHERE user_id = $1 AND id = $2",
    )
    .bind(user.0)
    .bind(id)
    .fetch_optional(store.reader())
    .await?;
    row.map(ApprovalRow::parse).transpose()
}

pub async fn pending(store: &Store, user: UserId) -> Result<Vec<Approval>> {
    let rows: Vec<ApprovalRow> = sqlx::query_as(
        "SELECT id, thread_id, card, status, receipt, created_at FROM approvals \
         WHERE user_id = $1 AND status = 'pending' ORDER BY created_at",
    )
    .bind(user.0)
    .fetch_all(store.reader())
    .await?;
    rows.into_iter().map(ApprovalRow::parse).collect()
}

pub async fn count_pending(store: &Store, user: UserId) -> Result<i64> {
    let count = sqlx::query_scalar(
        "SELECT COUNT(*) FROM approvals WHERE user_id = $1 AND status = 'pending'",
    )
    .bind(user.0)
    .fetch_one(store.reader())
    .await?;
    Ok(count)
}

/// What it takes to decide a card.
pub struct StoredCall {
    pub thread: Option<String>,
    pub status: ApprovalStatus,
    pub call: GatedCall,
    pub payload: Vec<u8>,
}

#[derive(FromRow)]
struct CallRow {
    thread_id: Option<String>,
    status: String,
    call: String,
    payload: Vec<u8>,
}

pub async fn find_call(store: &Store, user: UserId, id: &str) -> Result<Option<StoredCall>> {
    let row: Option<CallRow> = sqlx::query_as(
        "SELECT thread_id, status, call, payload FROM approvals WHERE user_id = $1 AND id = $2",
    )
    .bind(user.0)
    .bind(id)
    .fetch_optional(store.reader())
    .await?;
    let Some(row) = row else {
        return Ok(None);
    };
    Ok(Some(StoredCall {
        thread: row.thread_id,
        status: parse_status(&row.status),
        call: serde_json::from_str(&row.call)?,
        payload: row.payload,
    }))
}

pub async fn insert(
    tx: &mut Tx,
    user: UserId,
    thread: Option<&str>,
    request: &Request,
    now: i64,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO approvals (id, user_id, thread_id, call, card, payload, status, created_at) \
         VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7)",
    )
    .bind(&request.id)
    .bind(user.0)
    .bind(thread)
    .bind(serde_json::to_string(&request.call)?)
    .bind(serde_json::to_string(&request.proposal.card)?)
    .bind(request.proposal.payload.as_slice())
    .bind(now)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn insert_outside_threads(
    tx: &mut Tx,
    user: UserId,
    request: &Request,
    now: i64,
) -> Result<()> {
    let pending: i64 = sqlx::query_scalar(
        "SELECT COUNT(*) FROM approvals \
         WHERE user_id = $1 AND status = 'pending' AND thread_id IS NULL",
    )
    .bind(user.0)
    .fetch_one(&mut **tx)
    .await?;
    if pending >= MAX_PENDING_OUTSIDE_THREADS {
        return Err(Error::Refused(format!(
            "{MAX_PENDING_OUTSIDE_THREADS} requests already await approval. Decide those first."
        )));
    }
    insert(tx, user, None, request, now).await
}

/// Fails unless the card is pending. The payload is emptied, since it can be large.
pub async fn mark_decided(tx: &mut Tx, id: &str, status: ApprovalStatus) -> Result<()> {
    let updated = sqlx::query(
        "UPDATE approvals SET status = $2, payload = $3 WHERE id = $1 AND status = 'pending'",
    )
    .bind(id)
    .bind(status.as_str())
    .bind(Vec::<u8>::new())
    .execute(&mut **tx)
    .await?;
    if updated.rows_affected() == 0 {
        return Err(Error::AlreadyDecided);
    }
    Ok(())
}

pub async fn set_receipt(tx: &mut Tx, id: &str, receipt: &Value) -> Result<()> {
    sqlx::query("UPDATE approvals SET receipt = $2 WHERE id = $1")
        .bind(id)
        .bind(receipt.to_string())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn withdraw_pending(tx: &mut Tx, thread: &str) -> Result<()> {
    sqlx::query(
        "UPDATE approvals SET status = $2, payload = $3 \
         WHERE thread_id = $1 AND status = 'pending'",
    )
    .bind(thread)
    .bind(ApprovalStatus::Withdrawn.as_str())
    .bind(Vec::<u8>::new())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn withdraw_all_pending(tx: &mut Tx, user: UserId) -> Result<()> {
    sqlx::query(
        "UPDATE approvals SET status = $2, payload = $3 WHERE user_id = $1 AND status = 'pending'",
    )
    .bind(user.0)
    .bind(ApprovalStatus::Withdrawn.as_str())
    .bind(Vec::<u8>::new())
    .execute(&mut **tx)
    .await?;
    Ok(())
}
