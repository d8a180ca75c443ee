//! The names of the months. `months.txt` has a line for each.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::text::fold;

const ABBREVIATION_LETTERS: RangeInclusive<usize> = 3..=5;

/// The month, from 1 to 12, that a folded name or abbreviation stands for.
pub fn month(word: &str) -> Option<u32> {
    static MONTHS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
        let mut months = abbreviations();
        months.extend(full_names());
        // "mar" also starts the Finnish for November, which is never cut so short.
        months.insert("mar".to_owned(), 3);
        months
    });
    MONTHS.get(word).copied()
}

fn full_names() -> impl Iterator<Item = (String, u32)> {
    let lines = include_str!("months.txt").lines().zip(1..);
    lines.flat_map(|(line, month)| line.split(' ').map(move |name| (fold(name), month)))
}

/// The starts of names, less those that two months share.
fn abbreviations() -> HashMap<String, u32> {
    let mut months = HashMap::new();
    let mut shared = HashSet::new();
    for (name, month) in full_names() {
        for letters in ABBREVIATION_LETTERS.filter(|&letters| letters < name.chars().count()) {
            let start: String = name.chars().take(letters).collect();
            let earlier = months.insert(start.clone(), month);
            if earlier.is_some_and(|earlier| earlier != month) {
                shared.insert(start);
            }
        }
    }
    months.retain(|start, _| !shared.contains(start));
    months
}
