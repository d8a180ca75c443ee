//! Pairing the rows of two lists by amount and nearness in time. Duplicates, merges and transfers
//! are all found this way, in time that stays linear among thousands of identical rows.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::ops::RangeInclusive;

use ledger::Day;

/// How many rows with one key are looked at on each side of a day.
const MAX_NEIGHBOURS: usize = 24;

/// A row that is yet to be paired.
#[derive(Clone, Copy)]
pub(super) struct Candidate<K> {
    /// What two rows must share to be paired, such as their amount.
    pub key: K,
    pub day: Day,
    /// In the caller's list.
    pub index: usize,
}

/// An index into each of the caller's lists.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub left: usize,
    pub right: usize,
    /// Neither row could have been paired with another.
    pub is_only: bool,
}

/// Pairs rows at most `max_days` apart, each at most once: those of the same day first, then those
/// a day apart, and so on. `allows` takes a left and a right index. The pairs are in `left`'s order.
pub(super) fn nearest<K: Hash + Eq>(
    left: impl IntoIterator<Item = Candidate<K>>,
    right: impl IntoIterator<Item = Candidate<K>>,
    max_days: Day,
    allows: impl Fn(usize, usize) -> bool,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for group in groups(left, right) {
        let mut unpaired_lefts = Vec::from_iter(group.lefts.iter().copied());
        let mut unpaired_rights = group.rights.clone();
        for distance in 0..=max_days {
            unpaired_lefts.retain(|&left| {
                let found = around(&unpaired_rights, left.day, distance).find(|right| {
                    (right.day - left.day).abs() == distance && allows(left.index, right.index)
                });
                if let Some(right) = found {
                    unpaired_rights.remove(&right);
                    pairs.push(Pair {
                        left: left.index,
                        right: right.index,
                        is_only: !group.has_rival(left, right, max_days, &allows),
                    });
                }
                found.is_none()
            });
        }
    }
    pairs.sort_by_key(|pair| pair.left);
    pairs
}

/// Pairs rows in date order, where the left one is later by a number of days within `lags`. With a
/// daily coffee that one file dates two days later, the nearest rows are not the same coffee.
pub(super) fn in_order<K: Hash + Eq>(
    left: impl IntoIterator<Item = Candidate<K>>,
    right: impl IntoIterator<Item = Candidate<K>>,
    lags: RangeInclusive<Day>,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for group in groups(left, right) {
        let mut rights = group.rights.into_iter().peekable();
        for left in group.lefts {
            let is_too_early = |right: &DatedIndex| left.day - right.day > *lags.end();
            while rights.peek().is_some_and(is_too_early) {
                rights.next();
            }
            if let Some(right) = rights.next_if(|right| lags.contains(&(left.day - right.day))) {
                pairs.push(Pair {
                    left: left.index,
                    right: right.index,
                    is_only: false,
                });
            }
        }
    }
    pairs
}

/// Sorts by day.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DatedIndex {
    day: Day,
    index: usize,
}

/// The rows of both lists that have one key.
struct Group {
    lefts: BTreeSet<DatedIndex>,
    rights: BTreeSet<DatedIndex>,
}

impl Group {
    /// Whether either row could have been paired with a third.
    fn has_rival(
        &self,
        left: DatedIndex,
        right: DatedIndex,
        max_days: Day,
        allows: impl Fn(usize, usize) -> bool,
    ) -> bool {
        let mut other_rights =
            around(&self.rights, left.day, max_days).filter(|&other| other != right);
        let mut other_lefts =
            around(&self.lefts, right.day, max_days).filter(|&other| other != left);
        other_rights.any(|other| allows(left.index, other.index))
            || other_lefts.any(|other| allows(other.index, right.index))
    }
}

/// One for each key that both lists have.
fn groups<K: Hash + Eq>(
    left: impl IntoIterator<Item = Candidate<K>>,
    right: impl IntoIterator<Item = Candidate<K>>,
) -> Vec<Group> {
    let mut rights_by_key: HashMap<K, Vec<DatedIndex>> = HashMap::new();
    for Candidate { key, day, index } in right {
        let rights = rights_by_key.entry(key).or_default();
        rights.push(DatedIndex { day, index });
    }
    if rights_by_key.is_empty() {
        return Vec::new();
    }
    let mut groups: HashMap<K, Group> = HashMap::new();
    for Candidate { key, day, index } in left {
        if let Some(rights) = rights_by_key.get(&key) {
            let group = groups.entry(key).or_insert_with(|| Group {
                lefts: BTreeSet::new(),
                rights: rights.iter().copied().collect(),
            });
            group.lefts.insert(DatedIndex { day, index });
        }
    }
    groups.into_values().collect()
}

/// The rows from `day` to `max_days` later, then those up to `max_days` earlier.
fn around(
    rows: &BTreeSet<DatedIndex>,
    day: Day,
    max_days: Day,
) -> impl Iterator<Item = DatedIndex> {
    let start_of = |day| DatedIndex { day, index: 0 };
    let later = rows.range(start_of(day)..start_of(day + max_days + 1));
    let earlier = rows.range(start_of(day - max_days)..start_of(day)).rev();
    later
        .take(MAX_NEIGHBOURS)
        .chain(earlier.take(MAX_NEIGHBOURS))
        .copied()
}
