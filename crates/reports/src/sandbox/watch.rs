//! Decides when a running query must stop, and remembers why.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::caller::Caller;
use crate::error::QueryError;

/// One for each connection, shared by its hooks and functions. Between queries it stops nothing.
#[derive(Clone, Default)]
pub(super) struct Watch(Arc<Mutex<Option<Running>>>);

struct Running {
    caller: Arc<Caller>,
    stopped_by: Option<QueryError>,
}

impl Watch {
    pub fn start(&self, caller: Arc<Caller>) {
        *self.running() = Some(Running {
            caller,
            stopped_by: None,
        });
    }

    pub fn end(&self) {
        *self.running() = None;
    }

    pub fn check_for_stop(&self) -> bool {
        let mut running = self.running();
        let Some(running) = running.as_mut() else {
            return false;
        };
        if running.stopped_by.is_none() {
            running.stopped_by = running.caller.reason_to_stop();
        }
        running.stopped_by.is_some()
    }

    /// The first reason stands.
    pub fn stop(&self, reason: QueryError) {
        if let Some(running) = self.running().as_mut() {
            running.stopped_by.get_or_insert(reason);
        }
    }

    pub fn stopped_by(&self) -> Option<QueryError> {
        self.running().as_ref()?.stopped_by.clone()
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
