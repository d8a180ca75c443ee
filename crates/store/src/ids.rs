//! Ids are made here, not by the database, so that both databases behave alike.

use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::SystemTime;

/// An id greater than any this process made before. It fits a JavaScript number.
pub fn ordered_id() -> i64 {
    ordered_ids(1).start
}

/// `count` consecutive ids, from the system's time in microseconds.
pub fn ordered_ids(count: usize) -> Range<i64> {
    static NEXT: AtomicI64 = AtomicI64::new(0);
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    NEXT.fetch_max(since_1970.as_micros() as i64, Ordering::Relaxed);
    let first = NEXT.fetch_add(count as i64, Ordering::Relaxed);
    first..first + count as i64
}

/// `BYTES` unguessable bytes, as hex.
pub fn random_id<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system has a random source");
    hex::encode(bytes)
}
