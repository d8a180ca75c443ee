//! Leases, which are kept in the `threads` table.
//!
//! A lease is the right to append to a thread, and has one holder at a time across all servers.
//! A run renews its lease with a heartbeat. If its server dies, the lease runs out, and whoever
//! takes it next closes the run.

use sqlx::FromRow;
use store::{Store, Tx, UserId, ordered_id};

use crate::error::{Error, Result};

/// How long after its last heartbeat a run counts as dead.
pub const LEASE_MS: i64 = 5000;
/// A server whose own clock is this far behind leaves the others' leases alone.
const TOLERATED_SKEW_MS: i64 = 120_000;

#[derive(Clone)]
pub struct Lease {
    pub user: UserId,
    pub thread: String,
    /// Tells this holder from every other.
    pub run_id: i64,
}

/// The text of an unfinished reply, as the latest heartbeat saved it.
#[derive(FromRow)]
pub struct UnfinishedReply {
    draft: String,
    draft_seq: i64,
}

impl UnfinishedReply {
    /// The text, if it belongs to the event that will have this index. Otherwise it is out of date.
    pub fn text_for(&self, next_index: usize) -> &str {
        if self.draft_seq == next_index as i64 {
            &self.draft
        } else {
            ""
        }
    }
}

pub struct Taken {
    pub lease: Lease,
    /// What the previous holder left.
    pub draft: UnfinishedReply,
}

/// Takes the thread's lease if it is free or has run out.
///
/// `live_run_id` is the thread's run in this process, if it has one. That run is alive even if a
/// long write has delayed its heartbeat.
pub async fn take(
    tx: &mut Tx,
    user: UserId,
    thread: &str,
    live_run_id: Option<i64>,
    now: i64,
) -> Result<Taken> {
    let run_id = ordered_id();
    let mut drafts: Vec<UnfinishedReply> = sqlx::query_as(
        "UPDATE threads SET run_id = $3, lease_until = $4, stop_requested = 0 \
         WHERE id = $1 AND user_id = $2 \
         AND (run_id IS NULL OR (lease_until < $5 AND run_id <> $6)) \
         RETURNING draft, draft_seq",
    )
    .bind(thread)
    .bind(user.0)
    .bind(run_id)
    .bind(now + LEASE_MS)
    .bind(now)
    .bind(live_run_id.unwrap_or(0))
    .fetch_all(&mut **tx)
    .await?;
    if let Some(draft) = drafts.pop() {
        let lease = Lease {
            user,
            thread: thread.to_owned(),
            run_id,
        };
        return Ok(Taken { lease, draft });
    }

    let found = sqlx::query("SELECT id FROM threads WHERE id = $1 AND user_id = $2")
        .bind(thread)
        .bind(user.0)
        .fetch_optional(&mut **tx)
        .await?;
    match found {
        Some(_) => Err(Error::Busy),
        None => Err(Error::NotFound("chat")),
    }
}

impl Lease {
    /// Checks that the lease is still held, so that nobody can take it before `tx` ends.
    pub async fn keep(&self, tx: &mut Tx) -> Result<()> {
        self.pass_to(tx, Some(self.run_id)).await
    }

    /// Checks that the lease is still held, and gives it up when `tx` commits.
    pub async fn release(&self, tx: &mut Tx) -> Result<()> {
        self.pass_to(tx, None).await
    }

    async fn pass_to(&self, tx: &mut Tx, holder: Option<i64>) -> Result<()> {
        let updated =
            sqlx::query("UPDATE threads SET run_id = $3, draft = '' WHERE id = $1 AND run_id = $2")
                .bind(&self.thread)
                .bind(self.run_id)
                .bind(holder)
                .execute(&mut **tx)
                .await?;
        if updated.rows_affected() == 0 {
            return Err(Error::Busy);
        }
        Ok(())
    }

    /// Extends the lease, and saves the draft of the event that will have the index `next_index`.
    pub async fn renew(
        &self,
        tx: &mut Tx,
        draft: &str,
        next_index: usize,
        now: i64,
    ) -> Result<Renewal> {
        let stop_requested: Vec<i64> = sqlx::query_scalar(
            "UPDATE threads SET lease_until = $3, draft = $4, draft_seq = $5 \
             WHERE id = $1 AND run_id = $2 RETURNING stop_requested",
        )
        .bind(&self.thread)
        .bind(self.run_id)
        .bind(now + LEASE_MS)
        // PostgreSQL cannot store a NUL in text.
        .bind(draft.replace('\0', " "))
        .bind(next_index as i64)
        .fetch_all(&mut **tx)
        .await?;
        Ok(match stop_requested.first() {
            None => Renewal::Lost,
            Some(0) => Renewal::Renewed,
            Some(_) => Renewal::StopRequested,
        })
    }
}

pub enum Renewal {
    Renewed,
    /// The user asked another server to stop the run.
    StopRequested,
    /// The thread was deleted, or someone else has the lease.
    Lost,
}

/// Leaves word for the holder, whose next heartbeat finds it.
pub async fn request_stop(store: &Store, thread: &str) -> Result<()> {
    sqlx::query("UPDATE threads SET stop_requested = 1 WHERE id = $1")
        .bind(thread)
        .execute(store.writer())
        .await?;
    Ok(())
}

/// Shortens each lease that was timed by a clock that ran ahead of ours. It is not ended, because
/// its holder may be alive. If so, the next heartbeat renews it.
pub async fn shorten_overlong(store: &Store) -> Result<()> {
    let now = store.clock().now_ms();
    sqlx::query(
        "UPDATE threads SET lease_until = $1 WHERE run_id IS NOT NULL AND lease_until > $2",
    )
    .bind(now + LEASE_MS)
    .bind(now + LEASE_MS + TOLERATED_SKEW_MS)
    .execute(store.writer())
    .await?;
    Ok(())
}

pub async fn expire_all(store: &Store) -> Result<()> {
    sqlx::query("UPDATE threads SET lease_until = 0 WHERE run_id IS NOT NULL")
        .execute(store.writer())
        .await?;
    Ok(())
}

/// For a database that has just been restored. A run that was in the backup may still be going,
/// further on than its restored log, and must write no more.
pub async fn disown_runs(tx: &mut Tx) -> Result<()> {
    sqlx::query("UPDATE threads SET run_id = -1, lease_until = 0 WHERE run_id IS NOT NULL")
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Ends the user's runs on every server, and withdraws the cards that wait for them. For when what
/// their tools work on is about to be another thing. No run of theirs starts until `tx` ends.
pub async fn withdraw_work(tx: &mut Tx, user: UserId) -> Result<()> {
    sqlx::query(
        "UPDATE threads SET run_id = CASE WHEN run_id IS NOT NULL THEN -1 END, lease_until = 0 \
         WHERE user_id = $1",
    )
    .bind(user.0)
    .execute(&mut **tx)
    .await?;
    super::approvals::withdraw_all_pending(tx, user).await
}
