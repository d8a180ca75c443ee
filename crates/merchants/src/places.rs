//! The town, state and country that follow a merchant's name.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{key, list_lines, words};
use crate::{Region, trades};

const MAX_PLACE_WORDS: usize = 3;
/// Card networks have room for this many letters of a town.
const TOWN_FIELD_CHARS: usize = 13;
/// A shorter town may end a word by chance.
const MIN_RUN_ON_LETTERS: usize = 6;
/// Some languages write a street's name as one word.
const STREET_ENDINGS: [&str; 16] = [
    "strasse", "str", "platz", "gasse", "allee", "weg", "straat", "laan", "plein", "gracht",
    "gatan", "vagen", "gade", "vej", "veien", "katu",
];
/// Of an unknown town's words, only the last is certain. At least this many must be left of the name.
const MIN_WORDS_BEFORE_UNKNOWN_TOWN: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Town,
    /// Of a state or a country.
    Code,
    /// A code that is no word or title, and so surely follows a town.
    PlainCode,
    /// The first word of a town such as "Fort Collins".
    TownStart,
    /// The last word of a town such as "Cedar Park".
    TownEnd,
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
            "plain code" => Kind::PlainCode,
            "town start" => Kind::TownStart,
            "town end" => Kind::TownEnd,
            "street" => Kind::Street,
            "joiner" => Kind::Joiner,
            _ => Kind::Filler,
        };
        for entry in entries.split(' ') {
            kinds.insert(key(entry), kind);
            if kind == Kind::Town {
                let cut_short: String = entry.chars().take(TOWN_FIELD_CHARS).collect();
                kinds.insert(key(&cut_short), kind);
            }
        }
    }
    kinds
});

/// Whether a word of a name says nothing of its trade, as "Austin" and "Payment" do not.
pub fn is_place_or_filler(word: &str) -> bool {
    KINDS.contains_key(&key(word))
}

pub fn is_joiner(word: &str) -> bool {
    KINDS.get(&key(word)) == Some(&Kind::Joiner)
}

pub fn is_street_word(word: &str) -> bool {
    KINDS.get(word) == Some(&Kind::Street)
}

pub fn is_street_name(word: &str) -> bool {
    STREET_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// Whether folded words start with a place or a filler, and so not with more of a name.
pub fn ends_name(words: &[String]) -> bool {
    (1..=words.len().min(MAX_PLACE_WORDS)).any(|length| {
        let kind = KINDS.get(&words[..length].concat());
        matches!(
            kind,
            Some(Kind::Town | Kind::Code | Kind::PlainCode | Kind::Filler)
        )
    })
}

pub struct Name {
    pub text: String,
    /// It filled its field and ran on into the town, so its end may be missing.
    pub is_cut_short: bool,
}

/// "Copper Pot" for "Copper Pot Denver Co".
pub fn without_place(name: &str, region: Region) -> Name {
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
        text: cut_short
            .or_else(|| before_unknown_town(name, region))
            .unwrap_or_else(|| name.to_owned()),
    }
}

/// "Copper Pot" for "Copper Pot Cedar Park Tx".
fn before_unknown_town(name: &str, region: Region) -> Option<String> {
    let all: Vec<&str> = name.split(' ').collect();
    let [before @ .., previous, last, code] = &all[..] else {
        return None;
    };
    let kind_of = |word: &str| KINDS.get(&key(word)).copied();
    let names_trade = |word: &str| trades::find(&words(word), region).is_some();
    let follows_town = match kind_of(code) {
        Some(Kind::PlainCode) => true,
        // A name mostly ends with its trade, so what comes after that is a place.
        Some(Kind::Code) => names_trade(previous),
        _ => false,
    };
    if !follows_town || names_trade(last) {
        return None;
    }
    let is_two_words = kind_of(previous) == Some(Kind::TownStart)
        || (kind_of(last) == Some(Kind::TownEnd) && !names_trade(previous));
    let kept = &all[..before.len() + usize::from(!is_two_words)];
    let name = kept.join(" ");
    (kept.len() >= MIN_WORDS_BEFORE_UNKNOWN_TOWN)
        .then(|| name.trim_end_matches([',', '-', ' ']).to_owned())
}

fn before_town(name: &str) -> Option<String> {
    let all: Vec<&str> = name.split(' ').collect();
    let mut words = &all[..];
    while let [rest @ .., last] = words
        && rest.len() > 1
        && (is_code(last) || is_postal_district(last))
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
        if is_town(&words[start..].join(" ")) && !is_joiner(words[start - 1]) {
            let name = words[..start].join(" ");
            return Some(name.trim_end_matches([',', '-', ' ']).to_owned());
        }
    }
    None
}

/// A town that fills its field runs on into the state, as in "San FranciscoCA".
fn is_town(text: &str) -> bool {
    let is_listed = |town: &str| KINDS.get(&key(town)) == Some(&Kind::Town);
    let with_state = text.split_at_checked(TOWN_FIELD_CHARS);
    is_listed(text) || with_state.is_some_and(|(town, state)| is_listed(town) && is_code(state))
}

/// As "SW1" or "M4" after a British town.
fn is_postal_district(word: &str) -> bool {
    word.len() <= 4
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.contains(|c: char| c.is_ascii_digit())
}

fn is_code(word: &str) -> bool {
    let kind = || KINDS.get(&word.to_ascii_lowercase());
    word.len() <= 3 && matches!(kind(), Some(Kind::Code | Kind::PlainCode))
}

fn without_run_on_town(name: &str) -> Option<String> {
    let starts = 1..=name.len().saturating_sub(MIN_RUN_ON_LETTERS);
    let mut splits = starts.filter_map(|start| name.split_at_checked(start));
    let (before, _) = splits.find(|(_, town)| KINDS.get(&key(town)) == Some(&Kind::Town))?;
    Some(before.trim_end_matches(['-', ' ']).to_owned())
}
