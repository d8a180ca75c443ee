//! Seeing through the banks, wallets and processors that put their own words before a merchant's.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::words::{key, list_lines};

const MAX_PREFIX_WORDS: usize = 5;
/// The merchant follows these, wherever they stand.
const INTRODUCTIONS: [&str; 3] = [" issued by ", "ihr einkauf bei ", "orig co name:"];
/// What follows these is the town, or the payment's details.
const ENDINGS: [&str; 6] = [
    "//",
    " orig id:",
    ",pas",
    " value date",
    " sagt danke",
    " des:",
];

static PREFIXES: LazyLock<HashSet<String>> = LazyLock::new(|| listed("prefix"));
static PROCESSORS: LazyLock<HashSet<String>> = LazyLock::new(|| listed("processor"));

fn listed(wanted: &str) -> HashSet<String> {
    let lines = list_lines(include_str!("../data/prefixes.txt"));
    let wanted = lines.filter(|(heading, _)| *heading == wanted);
    wanted
        .flat_map(|(_, entries)| entries.split(' '))
        .map(key)
        .collect()
}

/// The text from where the merchant's name is likely to start.
pub fn from_merchant(text: &str) -> String {
    let mut text = between_markers(text);
    while let Some((mark, merchant)) = text.split_once('*')
        && is_processor(mark)
        && has_name(merchant)
    {
        // A till adds its branch after a dash.
        text = merchant
            .split(" - ")
            .next()
            .filter(|it| has_name(it))
            .unwrap_or(merchant);
    }
    let all: Vec<&str> = text
        .split([' ', '*'])
        .filter(|word| !word.is_empty())
        .collect();
    let mut words = &all[..];
    while let Some(length) = prefix_length(words) {
        words = &words[length..];
    }
    // A store's number may touch its name.
    words.join(" ").replace('#', " #")
}

fn between_markers(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    let after = |marker: &&str| lower.find(marker).map(|start| start + marker.len());
    let start = INTRODUCTIONS.iter().find_map(after).unwrap_or(0);
    let ends = ENDINGS
        .iter()
        .filter_map(|marker| lower[start..].find(marker));
    let end = ends.min().map_or(text.len(), |length| start + length);
    Some(&text[start..end])
        .filter(|it| has_name(it))
        .unwrap_or(text)
}

fn is_processor(before_star: &str) -> bool {
    let mark = before_star.split_whitespace().next_back();
    mark.is_some_and(|mark| PROCESSORS.contains(&key(mark)))
}

/// The longest prefix that leaves a name.
fn prefix_length(words: &[&str]) -> Option<usize> {
    let mut prefix = String::new();
    let mut longest = None;
    for (index, word) in words.iter().take(MAX_PREFIX_WORDS).enumerate() {
        prefix.push_str(&key(word));
        if PREFIXES.contains(&prefix) && words[index + 1..].iter().any(|word| has_name(word)) {
            longest = Some(index + 1);
        }
    }
    longest
}

fn has_name(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic()).count() > 1
}
