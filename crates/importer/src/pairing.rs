//! Pairing the rows of two lists by amount and nearness in time. Duplicates, merges and transfers
//! are all found this way, in time that stays linear among thousands of identical rows.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use crate::record::Day;

pub(crate) use ledger::NEAR_DAYS;

/// How many rows of one amount are looked at on each side of a day.
const LOOK_AT: usize = 24;

/// What rows must share to be paired, the row's day, and its place in the caller's list.
pub(crate) type Entry<K> = (K, Day, usize);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub left: usize,
    pub right: usize,
    /// Neither row had another candidate.
    pub is_only: bool,
}

type Side = BTreeSet<(Day, usize)>;

/// The rows that share a key, for keys that both sides have.
fn groups<K: Hash + Eq>(
    left: impl IntoIterator<Item = Entry<K>>,
    right: impl IntoIterator<Item = Entry<K>>,
) -> Vec<(Side, Side)> {
    let mut rights: HashMap<K, Vec<(Day, usize)>> = HashMap::new();
    for (key, day, index) in right {
        rights.entry(key).or_default().push((day, index));
    }
    if rights.is_empty() {
        return Vec::new();
    }
    let mut groups: HashMap<K, (Side, Side)> = HashMap::new();
    for (key, day, index) in left {
        if let Some(right) = rights.get_mut(&key) {
            let group = groups
                .entry(key)
                .or_insert_with(|| (Side::new(), right.drain(..).collect()));
            group.0.insert((day, index));
        }
    }
    groups.into_values().collect()
}

fn around(side: &Side, day: Day, days: Day) -> impl Iterator<Item = (Day, usize)> {
    let later = side.range((day, 0)..(day + days + 1, 0)).take(LOOK_AT);
    later
        .chain(side.range((day - days, 0)..(day, 0)).rev().take(LOOK_AT))
        .copied()
}

/// Pairs rows at most `days` apart, the nearest first, each at most once. In `left`'s order.
pub(crate) fn nearest<K: Hash + Eq>(
    left: impl IntoIterator<Item = Entry<K>>,
    right: impl IntoIterator<Item = Entry<K>>,
    days: Day,
    allows: impl Fn(usize, usize) -> bool,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (lefts, rights) in groups(left, right) {
        let mut waiting: Vec<_> = lefts.iter().copied().collect();
        let mut free = rights.clone();
        for distance in 0..=days {
            waiting.retain(|&(day, left)| {
                let found = around(&free, day, distance)
                    .find(|&(other, right)| (other - day).abs() == distance && allows(left, right));
                let Some((other, right)) = found else {
                    return true;
                };
                free.remove(&(other, right));
                let is_only = !around(&rights, day, days)
                    .any(|(_, rival)| rival != right && allows(left, rival))
                    && !around(&lefts, other, days)
                        .any(|(_, rival)| rival != left && allows(rival, right));
                pairs.push(Pair {
                    left,
                    right,
                    is_only,
                });
                false
            });
        }
    }
    pairs.sort_by_key(|pair| pair.left);
    pairs
}

/// Pairs rows in date order where the left one is from `least` to `most` days later. With a daily
/// coffee that one file dates two days later, the nearest rows are not the same coffee.
pub(crate) fn in_order<K: Hash + Eq>(
    left: impl IntoIterator<Item = Entry<K>>,
    right: impl IntoIterator<Item = Entry<K>>,
    (least, most): (Day, Day),
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (lefts, rights) in groups(left, right) {
        let mut rights = rights.into_iter().peekable();
        for (day, left) in lefts {
            while rights.next_if(|(other, _)| day - other > most).is_some() {}
            if let Some((_, right)) = rights.next_if(|(other, _)| day - other >= least) {
                pairs.push(Pair {
                    left,
                    right,
                    is_only: false,
                });
            }
        }
    }
    pairs
}
