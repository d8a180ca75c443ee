//! The town, state and country that follow a merchant's name.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{key, list_lines};

const MAX_PLACE_WORDS: usize = 3;
/// A shorter town may end a word by chance.
const MIN_RUN_ON_LETTERS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Town,
    /// Of a state or a country.
    Code,
    Street,
    /// A legal form, or a word such as "store" that adds nothing to a brand.
    Filler,
    /// After it, a town is part of the name, as in "Museum of London".
    Joiner,
}

static KINDS: LazyLock<HashMap<String, Kind>> = LazyLock::new(|| {
    let mut kinds = HashMap::new();
    for (heading, entries) in list_lines(include_str!("../data/places.txt")) {
        let kind = match heading {
            "town" => Kind::Town,
            "code" => Kind::Code,
            "street" => Kind::Street,
            "joiner" => Kind::Joiner,
            _ => Kind::Filler,
        };
        kinds.extend(entries.split(' ').map(|entry| (key(entry), kind)));
    }
    kinds
});

pub fn is_street_word(word: &str) -> bool {
    KINDS.get(word) == Some(&Kind::Street)
}

/// Whether folded words start with a place or a filler, and so not with more of a name.
pub fn ends_name(words: &[String]) -> bool {
    (1..=words.len().min(MAX_PLACE_WORDS)).any(|length| {
        let kind = KINDS.get(&words[..length].concat());
        matches!(kind, Some(Kind::Town | Kind::Code | Kind::Filler))
    })
}

pub struct Name {
    pub text: String,
    /// It filled its field and ran on into the town, so its end may be missing.
    pub is_cut_short: bool,
}

/// "Copper Pot" for "Copper Pot Denver Co".
pub fn without_place(name: &str) -> Name {
    if let Some(text) = before_town(name) {
        // What follows a dash is the branch.
        let text = text.split(" - ").next().unwrap_or_default().to_owned();
        return Name {
            text,
            is_cut_short: false,
        };
    }
    let before_code = name.rsplit_once(' ').filter(|(_, last)| is_code(last));
    let cut_short = before_code.and_then(|(rest, _)| without_run_on_town(rest));
    Name {
        is_cut_short: cut_short.is_some(),
        text: cut_short.unwrap_or_else(|| name.to_owned()),
    }
}

fn before_town(name: &str) -> Option<String> {
    let all: Vec<&str> = name.split(' ').collect();
    let mut words = &all[..];
    while let [rest @ .., last] = words
        && rest.len() > 1
        && is_code(last)
    {
        words = rest;
    }
    let had_code = words.len() < all.len();
    // With no code after it, "Cafe Paris" is a name.
    let words_to_keep = if had_code { 1 } else { 2 };
    let tail = words
        .len()
        .saturating_sub(MAX_PLACE_WORDS)
        .max(words_to_keep)..words.len();
    for start in tail {
        let is_town = KINDS.get(&key(&words[start..].concat())) == Some(&Kind::Town);
        if is_town && KINDS.get(&key(words[start - 1])) != Some(&Kind::Joiner) {
            let name = words[..start].join(" ");
            return Some(name.trim_end_matches([',', '-', ' ']).to_owned());
        }
    }
    None
}

fn is_code(word: &str) -> bool {
    word.len() <= 3 && KINDS.get(&word.to_ascii_lowercase()) == Some(&Kind::Code)
}

fn without_run_on_town(name: &str) -> Option<String> {
    let starts = 1..=name.len().saturating_sub(MIN_RUN_ON_LETTERS);
    let mut splits = starts.filter_map(|start| name.split_at_checked(start));
    let (before, _) = splits.find(|(_, town)| KINDS.get(&key(town)) == Some(&Kind::Town))?;
    Some(before.trim_end_matches(['-', ' ']).to_owned())
}
