//! Decides when a running query must stop, and remembers why.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::caller::{Caller, Deadline};
use super::memory::Pages;
use crate::error::QueryError;

const MAX_QUERY_BYTES: u64 = 256 << 20;
/// Most queries end before the first measurement.
const BETWEEN_MEASUREMENTS: Duration = Duration::from_millis(5);

/// One for each connection, shared by its hooks and functions. Between queries it stops nothing.
#[derive(Clone, Default)]
pub(super) struct Watch(Arc<Mutex<Option<Running>>>);

struct Running {
    deadline: Deadline,
    caller: Arc<Caller>,
    measured_at: Instant,
    first_measurement: Option<Pages>,
    stopped_by: Option<QueryError>,
}

impl Watch {
    pub fn start(&self, max_time: Duration, caller: Arc<Caller>) {
        let now = Instant::now();
        let deadline = Deadline {
            started_at: now,
            max_time,
        };
        caller.set_deadline(Some(deadline));
        *self.running() = Some(Running {
            deadline,
            caller,
            measured_at: now,
            first_measurement: None,
            stopped_by: None,
        });
    }

    /// The deadline of a query that ran out of time stays, so that its caller waits for no more work.
    pub fn end(&self) {
        if let Some(running) = self.running().take()
            && !matches!(running.stopped_by, Some(QueryError::TimedOut(_)))
        {
            running.caller.set_deadline(None);
        }
    }

    /// Call it on the query's own thread.
    pub fn check_for_stop(&self) -> bool {
        let mut running = self.running();
        let Some(running) = running.as_mut() else {
            return false;
        };
        if running.stopped_by.is_none() {
            running.stopped_by = running.limit_reached();
        }
        running.stopped_by.is_some()
    }

    pub fn stop(&self, reason: QueryError) {
        if let Some(running) = self.running().as_mut() {
            running.stopped_by = Some(reason);
        }
    }

    pub fn stopped_by(&self) -> Option<QueryError> {
        self.running().as_ref()?.stopped_by.clone()
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Running {
    fn limit_reached(&mut self) -> Option<QueryError> {
        let now = Instant::now();
        let Deadline {
            started_at,
            max_time,
        } = self.deadline;
        if now - started_at > max_time {
            return Some(QueryError::TimedOut(max_time));
        }
        if self.caller.has_left() {
            return Some(QueryError::Cancelled);
        }
        if now - self.measured_at < BETWEEN_MEASUREMENTS {
            return None;
        }
        self.measured_at = now;
        let pages = Pages::now()?;
        let first = *self.first_measurement.get_or_insert(pages);
        (pages.bytes_since(first) > MAX_QUERY_BYTES).then_some(QueryError::TooMuchMemory)
    }
}
