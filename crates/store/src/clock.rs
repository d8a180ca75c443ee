//! The one source of the date and time.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::{SignedDuration, Timestamp};

/// The system's time, unless it has been [set](Self::set). Clones share the setting.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    ahead_by_ms: Arc<AtomicI64>,
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        Timestamp::now() + SignedDuration::from_millis(self.ahead_by_ms.load(Ordering::Relaxed))
    }

    /// Milliseconds since 1970, as times are stored.
    pub fn now_ms(&self) -> i64 {
        self.now().as_millisecond()
    }

    /// Moves the clock to `now`, from where it runs on.
    pub fn set(&self, now: Timestamp) {
        let ahead_by_ms = now.as_millisecond() - Timestamp::now().as_millisecond();
        self.ahead_by_ms.store(ahead_by_ms, Ordering::Relaxed);
    }
}
