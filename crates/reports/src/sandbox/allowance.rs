//! How much a query may do in the server's own process. Past it, a child process takes over.
//!
//! SQLite cannot limit one connection's memory. But it can limit the length of a row, and keeping a
//! row for a sort, a group or a `WITH` table takes several steps. So a limit on steps, times one on
//! length, is a limit on memory. Both are counts, so a busy server decides as an idle one does.

/// The most that a query's text may come to, with its subqueries written out.
const MAX_WORDS: u64 = 2_000;
/// These two stop a compilation that grows in a way that its words did not show.
pub(super) const MAX_NAMES_RESOLVED: usize = 2_000;
pub(super) const MAX_INSTRUCTIONS: i32 = 10_000;
/// SQLite checks the length of these only once they are whole, so they run only in a child.
pub(super) const UNBOUNDED_FUNCTIONS: [&str; 4] = [
    "json_group_array",
    "json_group_object",
    "jsonb_group_array",
    "jsonb_group_object",
];

const LEAST_MEMORY_BYTES: usize = 256 << 20;
const MEMORY_BYTES_PER_TRANSACTION: usize = 1 << 10;

/// Make a value, make the row, insert it and loop.
const STEPS_TO_KEEP_A_ROW: usize = 4;
/// Enough to filter, group and sort the whole ledger.
const STEPS_PER_TRANSACTION: usize = 32;
/// Leaves a small ledger a million steps.
const FIRST_ROW_BYTES: usize = 1_000;
const ROW_GROWTH: usize = 8;
const MAX_ROW_BYTES: usize = 16 << 10;

/// What one query may hold, in either process.
pub(super) fn max_memory_bytes(transaction_count: usize) -> usize {
    LEAST_MEMORY_BYTES.max(transaction_count * MEMORY_BYTES_PER_TRANSACTION)
}

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// For a value too.
    pub row_bytes: usize,
    pub steps: usize,
}

impl Allowance {
    /// Those to try in turn, each with longer rows and fewer steps. None for a long query.
    pub fn all(words: u64, transaction_count: usize) -> impl Iterator<Item = Self> {
        let steps_times_bytes = max_memory_bytes(transaction_count) * STEPS_TO_KEEP_A_ROW;
        let steps_for_ledger = transaction_count.max(1) * STEPS_PER_TRANSACTION;
        let first = FIRST_ROW_BYTES.min(steps_times_bytes / steps_for_ledger);
        let first = Some(first).filter(|_| words <= MAX_WORDS);
        std::iter::successors(first, |row_bytes| Some(row_bytes * ROW_GROWTH))
            .take_while(|&row_bytes| row_bytes <= MAX_ROW_BYTES)
            .map(move |row_bytes| Self {
                row_bytes,
                steps: steps_times_bytes / row_bytes,
            })
    }
}
