//! A word list. Each line is `SENSES: entries`, and letter case and accents do not matter.
//!
//! - `word` or `two_words` matches whole words, the longest phrase first.
//! - `*stem` matches inside a word. So does any entry in a script that joins its words.
//! - `=word` matches only when it is all the text.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::months::month;
use super::sense::Sense;
use crate::currency::Currency;
use crate::text::fold;

/// Headers of columns that each hold one part of a date.
pub static DATE_PARTS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("date_parts.txt")));
/// Column headers.
pub static HEADERS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("headers.txt")));
/// Labels of balances, totals and sections.
pub static LABELS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("labels.txt")));
/// Types of rows that move money between the holder's own wallets, pots and accounts.
pub static OWN_MONEY: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("own_money.txt")));
/// Banks' names for kinds of account, and the labels of titles that give one.
pub static PRODUCTS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("products.txt")));
/// Headings and summary boxes of printed statements.
pub static PRINTED: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("printed.txt")));
/// Cells that give a row's direction or status.
pub static VALUES: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("values.txt")));
/// Words in a description that suggest which way the money went.
pub static WORDING: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("wording.txt")));

const MAX_PHRASE_WORDS: usize = 5;
/// Longer text is prose, not a header or a label.
const LONGEST_TEXT: usize = 160;
/// Hebrew, Arabic and the scripts of Asia start here.
const FIRST_JOINING_LETTER: char = '\u{590}';

#[derive(Default)]
pub struct Vocabulary {
    whole_texts: HashMap<String, Sense>,
    phrases: HashMap<String, Sense>,
    /// For each word that starts a phrase, the most words in such a phrase.
    phrase_lengths: HashMap<String, usize>,
    /// By first letter, the longest first.
    stems: HashMap<char, Vec<Stem>>,
}

struct Stem {
    text: String,
    sense: Sense,
}

/// An entry that was found at the start of some text.
struct Match {
    bytes: usize,
    sense: Sense,
}

impl Vocabulary {
    fn new(list: &str) -> Self {
        let mut vocabulary = Self::default();
        for line in list.lines().filter(|line| !line.starts_with('#')) {
            let Some((names, entries)) = line.split_once(": ") else {
                continue;
            };
            let senses = names.split(' ').filter_map(Sense::named);
            let sense = senses.fold(Sense::NONE, |all, sense| all | sense);
            for entry in entries.split(' ') {
                vocabulary.add(entry, sense);
            }
        }
        for stems in vocabulary.stems.values_mut() {
            stems.sort_by_key(|stem| Reverse(stem.text.len()));
        }
        vocabulary
    }

    fn add(&mut self, entry: &str, sense: Sense) {
        let text = fold(entry);
        let is_stem =
            entry.starts_with(|c| c == '*' || c >= FIRST_JOINING_LETTER) && !entry.contains('_');
        if entry.starts_with('=') {
            *self.whole_texts.entry(text).or_default() |= sense;
        } else if is_stem {
            self.add_stem(text, sense);
        } else {
            self.add_phrase(text, sense);
        }
    }

    fn add_stem(&mut self, text: String, sense: Sense) {
        let first_letter = text.chars().next().unwrap_or(' ');
        let stems = self.stems.entry(first_letter).or_default();
        match stems.iter_mut().find(|stem| stem.text == text) {
            Some(stem) => stem.sense |= sense,
            None => stems.push(Stem { text, sense }),
        }
    }

    fn add_phrase(&mut self, text: String, sense: Sense) {
        let words = text.split(' ').count().min(MAX_PHRASE_WORDS);
        let first_word = first_words(&text, 1).to_owned();
        let longest = self.phrase_lengths.entry(first_word).or_default();
        *longest = words.max(*longest);
        *self.phrases.entry(text).or_default() |= sense;
    }

    /// Everything that the words of `text` mean.
    pub fn sense(&self, text: &str) -> Sense {
        let folded = fold(&text[..text.floor_char_boundary(LONGEST_TEXT)]);
        let mut sense = self.whole_texts.get(&folded).copied().unwrap_or_default();
        let mut rest = folded.as_str();
        let mut is_word_start = true;
        while let Some(letter) = rest.chars().next() {
            let found = if is_word_start {
                self.phrase_or_stem(rest)
            } else {
                self.stem(rest)
            };
            if let Some(found) = found {
                sense |= found.sense;
                rest = &rest[found.bytes..];
            } else {
                rest = &rest[letter.len_utf8()..];
            }
            is_word_start = letter == ' ';
        }
        sense
    }

    /// What `text` means, if it holds only listed words, numbers, months and currencies.
    pub fn sense_if_all_known(&self, text: &str) -> Option<Sense> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        let folded = fold(text);
        let mut rest = folded.as_str();
        let mut sense = Sense::NONE;
        while !rest.is_empty() {
            if let Some(found) = self.phrase_or_stem(rest) {
                sense |= found.sense;
                rest = rest[found.bytes..].trim_start();
                continue;
            }
            let word = first_words(rest, 1);
            let is_number = word.starts_with(|c: char| c.is_ascii_digit());
            // A month or a currency may follow a listed word, as in "Balance March", but not lead.
            let is_detail = !sense.is_empty() && is_month_or_currency(word);
            if !is_number && !is_detail {
                return None;
            }
            rest = rest[word.len()..].trim_start();
        }
        Some(sense)
    }

    fn phrase_or_stem(&self, text: &str) -> Option<Match> {
        self.phrase(text).or_else(|| self.stem(text))
    }

    /// The longest phrase that `text` starts with.
    fn phrase(&self, text: &str) -> Option<Match> {
        let longest = *self.phrase_lengths.get(first_words(text, 1))?;
        (1..=longest).rev().find_map(|words| {
            let phrase = first_words(text, words);
            Some(Match {
                bytes: phrase.len(),
                sense: *self.phrases.get(phrase)?,
            })
        })
    }

    /// The longest stem that `text` starts with.
    fn stem(&self, text: &str) -> Option<Match> {
        let stems = self.stems.get(&text.chars().next()?)?;
        let stem = stems.iter().find(|stem| text.starts_with(&stem.text))?;
        Some(Match {
            bytes: stem.text.len(),
            sense: stem.sense,
        })
    }
}

fn is_month_or_currency(word: &str) -> bool {
    month(word).is_some() || Currency::named(word).is_some()
}

fn first_words(text: &str, count: usize) -> &str {
    let mut spaces = text.bytes().enumerate().filter(|&(_, byte)| byte == b' ');
    spaces.nth(count - 1).map_or(text, |(end, _)| &text[..end])
}
