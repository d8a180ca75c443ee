//! The right to append to a thread. One holder at a time, across servers.

use std::sync::Arc;

use store::{Cell, Tx, UserId, insert_rows, ordered_id};

use crate::approvals::withdraw_pending;
use crate::live::LEASE_MS;
use crate::log::read_events;
use crate::{Agent, Error, Event, Log, Output, Reply, Result, Status, ToolError, ToolResult};

const INTERRUPTED: &str = "The server stopped before this answer was finished. Nothing was changed without your approval.";

pub(crate) struct Lease {
    pub run: i64,
    pub user: UserId,
    pub thread: String,
    pub log: Log,
    /// How much of `log` is in the database.
    pub stored: usize,
}

impl Agent {
    /// Takes the lease inside a new transaction, and closes what a crashed holder left open.
    pub(crate) async fn claim(&self, user: UserId, thread: &str) -> Result<(Tx, Lease)> {
        // Most of the log is read before the lock is taken.
        let mut events = read_events(self.store.reader(), thread, 0).await?;
        let (run, now) = (ordered_id(), self.store.clock().now_ms());
        let mut tx = self.store.begin().await?;
        // A run in this process is alive even if a long write delayed its heartbeat.
        let alive = self.runs.get(thread).map_or(0, |live| live.id);
        let drafts: Vec<(String, i64)> = sqlx::query_as(
            "UPDATE threads SET run_id = $3, lease_until = $4, stop_requested = 0 \
             WHERE id = $1 AND user_id = $2 AND (run_id IS NULL OR (lease_until < $5 AND run_id <> $6)) \
             RETURNING draft, draft_seq",
        )
        .bind(thread)
        .bind(user.0)
        .bind(run)
        .bind(self.store.clock().now_ms() + LEASE_MS)
        .bind(now)
        .bind(alive)
        .fetch_all(&mut *tx)
        .await?;
        let Some((draft, draft_place)) = drafts.into_iter().next() else {
            let exists = sqlx::query("SELECT id FROM threads WHERE id = $1 AND user_id = $2")
                .bind(thread)
                .bind(user.0);
            return Err(exists
                .fetch_optional(&mut *tx)
                .await?
                .map_or(Error::NotFound("chat"), |_| Error::Busy));
        };
        events.extend(read_events(&mut *tx, thread, events.len()).await?);

        let mut lease = Lease {
            run,
            user,
            thread: thread.to_owned(),
            stored: events.len(),
            log: Log(events),
        };
        if lease.log.status().is_none() {
            if draft_place as usize == lease.stored {
                self.keep_partial(&mut lease, draft);
            }
            lease
                .close_calls(
                    &mut tx,
                    ToolError::new("interrupted", "The server stopped. This call was not run."),
                )
                .await?;
            lease.push(Event::Error {
                message: INTERRUPTED.into(),
            });
            lease.push(Event::Done {
                status: Status::Failed,
            });
        }
        Ok((tx, lease))
    }

    /// Keeps what the user has already seen of an unfinished reply.
    pub(crate) fn keep_partial(&self, lease: &mut Lease, draft: String) {
        if !draft.is_empty() {
            let review = self.host.review(&lease.log, &draft);
            lease.push(Event::Reply(Box::new(Reply {
                partial: true,
                review,
                ..Reply::saying(draft)
            })));
        }
    }
}

impl Lease {
    pub fn push(&mut self, event: Event) {
        self.log.push(Arc::new(event));
    }

    /// Gives call number `call` of the latest reply its one result.
    pub fn answer(&mut self, call: usize, outcome: Result<Output, ToolError>) {
        let unanswered = self.log.unanswered();
        let Some(exchange) = unanswered.iter().find(|exchange| exchange.index == call) else {
            return;
        };
        let (id, name, ok) = (
            exchange.call.id.to_string(),
            exchange.call.name.to_owned(),
            outcome.is_ok(),
        );
        let json = outcome.map_or_else(ToolError::into_json, Output::into_json);
        let output = serde_json::value::to_raw_value(&json).expect("a JSON value can be written");
        self.push(Event::Result(ToolResult {
            call,
            id,
            name,
            ok,
            output,
        }));
    }

    /// Answers every open call with `reason`, and withdraws its card.
    pub async fn close_calls(&mut self, tx: &mut Tx, reason: ToolError) -> Result<()> {
        let open: Vec<usize> = self
            .log
            .unanswered()
            .iter()
            .map(|exchange| exchange.index)
            .collect();
        if !open.is_empty() {
            withdraw_pending(tx, &self.thread).await?;
        }
        for call in open {
            self.answer(call, Err(reason.clone()));
        }
        Ok(())
    }

    /// Stores the new events with whatever else `tx` holds. Once the run is done, lets go.
    pub async fn commit(&mut self, mut tx: Tx) -> Result<()> {
        let keep = self.log.status().is_none().then_some(self.run);
        let fence =
            sqlx::query("UPDATE threads SET run_id = $3, draft = '' WHERE id = $1 AND run_id = $2");
        if fence
            .bind(&self.thread)
            .bind(self.run)
            .bind(keep)
            .execute(&mut *tx)
            .await?
            .rows_affected()
            == 0
        {
            return Err(Error::Busy);
        }
        let mut rows: Vec<[Cell; 4]> = Vec::new();
        for (place, event) in self.log.0.iter().enumerate().skip(self.stored) {
            let body = serde_json::to_string(event)?;
            rows.push([
                self.thread.as_str().into(),
                (place as i64).into(),
                self.user.0.into(),
                body.into(),
            ]);
        }
        insert_rows(
            &mut tx,
            "events",
            &["thread_id", "seq", "user_id", "body"],
            rows,
        )
        .await?;
        tx.commit().await?;
        self.stored = self.log.0.len();
        Ok(())
    }
}
