//! What a running query shares with the task that waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::QueryError;

/// How long a query has to notice that its time is up, and to say so itself.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Caller {
    has_left: AtomicBool,
    deadline: Mutex<Option<Deadline>>,
}

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub started_at: Instant,
    pub max_time: Duration,
}

impl Deadline {
    pub fn after(max_time: Duration) -> Self {
        Self {
            started_at: Instant::now(),
            max_time,
        }
    }
}

impl Caller {
    pub fn leave(&self) {
        self.has_left.store(true, Ordering::Relaxed);
    }

    pub(super) fn has_left(&self) -> bool {
        self.has_left.load(Ordering::Relaxed)
    }

    pub(super) fn set_deadline(&self, deadline: Option<Deadline>) {
        *self.deadline() = deadline;
    }

    pub(super) fn time_left(&self) -> Duration {
        let left = |it: Deadline| it.max_time.saturating_sub(it.started_at.elapsed());
        self.deadline().map(left).unwrap_or_default()
    }

    pub(super) fn reason_to_stop(&self) -> Option<QueryError> {
        let timed_out = self.late_by_more_than(Duration::ZERO);
        timed_out.or_else(|| self.has_left().then_some(QueryError::Cancelled))
    }

    /// Why to wait no longer, if a query is well past its time. SQLite cannot interrupt a sort.
    pub fn overdue(&self) -> Option<QueryError> {
        self.late_by_more_than(GRACE)
    }

    fn late_by_more_than(&self, grace: Duration) -> Option<QueryError> {
        let deadline = (*self.deadline())?;
        let overrun = deadline
            .started_at
            .elapsed()
            .saturating_sub(deadline.max_time);
        (overrun > grace).then_some(QueryError::TimedOut(deadline.max_time))
    }

    fn deadline(&self) -> MutexGuard<'_, Option<Deadline>> {
        self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
