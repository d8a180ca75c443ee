//! Finds the rows that were imported into both of two accounts.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::ids::{AccountId, TransactionId};
use crate::rows::{Day, Import, ImportedLine, NEAR_DAYS};

/// Fewer rows may agree by chance.
const MIN_PAIRS_OF_OVERLAP: usize = 3;

pub(super) struct Twins {
    /// The first account's row, by the second's.
    pub of: HashMap<TransactionId, TransactionId>,
    /// Most rows of the days that both cover are twins, so the two imported the same history.
    pub is_overlap: bool,
}

impl Twins {
    pub fn between(mut first: Side, mut second: Side) -> Self {
        let shared = first.count_within(&second).max(second.count_within(&first));
        let mut same_day = HashMap::new();
        for by_text in [true, false] {
            same_day.extend(take_pairs(&mut first, &mut second, 0, by_text));
        }
        // One source may date a payment when it is made, and the other when it is booked.
        let mut all = same_day.clone();
        for shift in (1..=NEAR_DAYS).flat_map(|days| [days, -days]) {
            all.extend(take_pairs(&mut first, &mut second, shift, false));
        }
        let is_overlap = all.len() >= MIN_PAIRS_OF_OVERLAP && all.len() * 2 > shared;
        Self {
            of: if is_overlap { all } else { same_day },
            is_overlap,
        }
    }
}

/// What was imported into one account.
pub(super) struct Side {
    /// One for each row that has no twin yet.
    lines: Vec<ImportedLine>,
    /// From each file's first row to its last.
    covered: HashSet<Day>,
}

impl Side {
    /// `rows` are those that the account still has.
    pub fn new(account: AccountId, mut rows: HashSet<TransactionId>, imports: &[Import]) -> Self {
        let parts = || imports.iter().flat_map(|import| import.parts_in(account));
        let lines = parts().flat_map(|part| part.lines.iter().copied());
        Self {
            // Overlapping downloads each have a line for a row, and it counts once.
            lines: lines
                .filter(|line| rows.remove(&line.transaction_id))
                .collect(),
            covered: parts().filter_map(|part| part.days()).flatten().collect(),
        }
    }

    fn count_within(&self, other: &Self) -> usize {
        let lines = self.lines.iter();
        lines.filter(|it| other.covered.contains(&it.day)).count()
    }
}

/// Takes out of both sides the lines of one amount, where the first's is `shift` days later.
fn take_pairs(
    first: &mut Side,
    second: &mut Side,
    shift: Day,
    by_text: bool,
) -> HashMap<TransactionId, TransactionId> {
    let key = |line: &ImportedLine, day: Day| (day, line.flow, by_text.then_some(line.text));
    let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
    for line in &first.lines {
        let rows = waiting.entry(key(line, line.day)).or_default();
        rows.push_back(line.transaction_id);
    }
    let mut pairs = HashMap::new();
    for line in &second.lines {
        let day = line.day + shift;
        // Where one statement only follows the other, an equal fare is another fare.
        let is_shared = first.covered.contains(&line.day) || second.covered.contains(&day);
        if is_shared
            && let Some(twin) = waiting
                .get_mut(&key(line, day))
                .and_then(VecDeque::pop_front)
        {
            pairs.insert(line.transaction_id, twin);
        }
    }
    let taken: HashSet<_> = pairs.iter().flat_map(|(own, twin)| [*own, *twin]).collect();
    for side in [first, second] {
        side.lines.retain(|it| !taken.contains(&it.transaction_id));
    }
    pairs
}
