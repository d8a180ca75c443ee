//! How much memory a running query has taken.
//!
//! SQLite's own limit is for the whole process, and its counters need `unsafe`. But a query runs on
//! one thread, and Linux counts the fresh pages that each thread touches.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::sync::LazyLock;

/// Places in `/proc/thread-self/stat`, counted from the field after the thread's name.
const MINOR_FAULTS_FIELD: usize = 7;
const RESIDENT_PAGES_FIELD: usize = 21;
const USUAL_PAGE_BYTES: u64 = 4096;

static PAGE_BYTES: LazyLock<u64> = LazyLock::new(|| page_bytes().unwrap_or(USUAL_PAGE_BYTES));

#[derive(Clone, Copy)]
pub(super) struct Pages {
    touched_by_thread: u64,
    held_by_process: u64,
}

impl Pages {
    /// `None` on other systems.
    pub fn now() -> Option<Self> {
        let stat = fs::read_to_string("/proc/thread-self/stat").ok()?;
        let (_name, fields) = stat.rsplit_once(") ")?;
        let field = |index| fields.split(' ').nth(index)?.parse().ok();
        Some(Self {
            touched_by_thread: field(MINOR_FAULTS_FIELD)?,
            held_by_process: field(RESIDENT_PAGES_FIELD)?,
        })
    }

    /// The thread's count includes pages that it gave back, and the process's includes other
    /// threads' work. So the lesser is taken.
    pub fn bytes_since(self, earlier: Self) -> u64 {
        let touched = self
            .touched_by_thread
            .saturating_sub(earlier.touched_by_thread);
        let grown = self.held_by_process.saturating_sub(earlier.held_by_process);
        touched.min(grown) * *PAGE_BYTES
    }
}

fn page_bytes() -> Option<u64> {
    let mappings = BufReader::new(File::open("/proc/self/smaps").ok()?);
    mappings.lines().map_while(Result::ok).find_map(|line| {
        let size = line.strip_prefix("KernelPageSize:")?.strip_suffix("kB")?;
        Some(size.trim().parse::<u64>().ok()? << 10)
    })
}
