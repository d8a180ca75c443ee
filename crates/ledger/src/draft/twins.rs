//! Finds the rows that were imported into both of two accounts.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::ids::{AccountId, TransactionId};
use crate::rows::{Day, Import, ImportedLine};

pub(super) struct Twins {
    /// The first account's rows that have no twin yet, by their day and flow.
    waiting: HashMap<(Day, i64), VecDeque<TransactionId>>,
    /// Overlapping downloads each have a line for a row, and it counts once.
    seen: HashSet<TransactionId>,
}

impl Twins {
    pub fn among(imports: &[Import], first_account: AccountId) -> Self {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        let mut seen = HashSet::new();
        let parts = imports
            .iter()
            .flat_map(|import| import.parts_in(first_account));
        for line in parts.flat_map(|part| &part.lines) {
            if seen.insert(line.transaction_id) {
                let rows = waiting.entry((line.day, line.flow)).or_default();
                rows.push_back(line.transaction_id);
            }
        }
        Self { waiting, seen }
    }

    /// For a line of the second account: its twin's row, and then its own.
    pub fn take(&mut self, line: &ImportedLine) -> Option<(TransactionId, TransactionId)> {
        if !self.seen.insert(line.transaction_id) {
            return None;
        }
        let twin = self.waiting.get_mut(&(line.day, line.flow))?.pop_front()?;
        Some((twin, line.transaction_id))
    }
}
