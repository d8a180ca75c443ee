//! Seeing through the banks, wallets and processors that put their own words before a merchant's.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::Category;
use crate::words::{key, list_lines};

const MAX_PREFIX_WORDS: usize = 6;
/// A shorter number can start a name, as in "76 Garage".
const MIN_CODE_DIGITS: usize = 4;
/// The merchant follows these, wherever they stand.
const INTRODUCTIONS: [&str; 6] = [
    " issued by ",
    "ihr einkauf bei ",
    "orig co name:",
    " presso ",
    "/name/",
    "naam: ",
];
/// What follows these is the town, or the payment's details.
const ENDINGS: [&str; 11] = [
    "//",
    "/marf/",
    "/remi/",
    "/eref/",
    " machtiging:",
    " omschrijving:",
    " orig id:",
    ",pas",
    " value date",
    " sagt danke",
    " des:",
];

static PREFIXES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let lines = list_lines(include_str!("../data/prefixes.txt"));
    lines
        .flat_map(|(_, entries)| entries.split(' '))
        .map(key)
        .collect()
});

/// Each processor's mark, with the one trade that it serves, if any.
static PROCESSORS: LazyLock<HashMap<String, Option<Category>>> = LazyLock::new(|| {
    let mut processors = HashMap::new();
    for (heading, marks) in list_lines(include_str!("../data/processors.txt")) {
        let category = (heading != "None").then(|| Category::listed(heading));
        processors.extend(marks.split(' ').map(|mark| (key(mark), category)));
    }
    processors
});

pub struct Descriptor {
    /// From where the merchant's name is likely to start.
    pub text: String,
    /// The trade that its processor serves, as `TST*` does restaurants.
    pub processors_trade: Option<Category>,
}

pub fn read(text: &str) -> Descriptor {
    let mut processors_trade = None;
    let mut text = between_markers(text);
    while let Some((mark, merchant)) = text.split_once('*')
        && let Some(trade) = processor(mark)
        && has_name(merchant)
    {
        processors_trade = trade.or(processors_trade);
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
        words = without_codes(&words[length..]);
    }
    let mut words = words.to_vec();
    // Cleaning would end "Salary 11/2026 Copper Pot" at the number, before the name.
    if words.get(1).is_some_and(|word| is_month_and_year(word)) {
        words.remove(1);
    }
    Descriptor {
        // A store's number may touch its name.
        text: words.join(" ").replace('#', " #"),
        processors_trade,
    }
}

fn is_month_and_year(word: &str) -> bool {
    word.split_once(['/', '.']).is_some_and(|(month, year)| {
        matches!(month.parse::<u8>(), Ok(1..=12)) && matches!(year.parse::<u16>(), Ok(2000..2100))
    })
}

/// Without the dates and card numbers at the start, which stand between a bank's words.
fn without_codes<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let is_code = |word: &str| {
        let digits = word.chars().filter(char::is_ascii_digit).count();
        let is_number = word
            .chars()
            .all(|c| !c.is_alphabetic() || matches!(c, 'X' | 'x'));
        word == "-" || (is_number && digits >= MIN_CODE_DIGITS)
    };
    let count = words.iter().take_while(|word| is_code(word)).count();
    &words[count..]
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

fn processor(before_star: &str) -> Option<&'static Option<Category>> {
    let mark = before_star.split_whitespace().next_back()?;
    PROCESSORS.get(&key(mark))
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
