//! A number in a text, and the words around it.

use std::ops::Range;

use super::numeral::{self, Numeral, SPACES};
use super::word_lists::is_in;

/// Stands in for each byte of Markdown's own syntax, so that places in the text stay the same.
pub(super) const MARKUP: char = '\u{1}';
/// How much of the text on each side of a number is looked at.
const CONTEXT_BYTES: usize = 48;

pub(super) const MONTHS: &str = "january february march april may june july august \
    september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec";
/// A number after one of these names something.
const LABELS: &str = "top last past next first version v section step page row line no number id \
    ref reference invoice order week day chapter ending item m am age aged";
pub(super) const HEDGES: &str =
    "about around roughly approximately approx nearly almost circa some ~ ≈";

pub(super) struct Mention<'a> {
    pub digits: Range<usize>,
    /// `None` for what only looks like a number.
    pub numeral: Option<Numeral>,
    pub before: &'a str,
    pub after: &'a str,
    /// The words before it in its sentence, nearest first, in lower case.
    pub words: Vec<String>,
    /// It names something, as in "page 3" or "March 3".
    pub is_label: bool,
    /// As in a day or an hour: "05.01".
    pub has_leading_zero: bool,
}

impl<'a> Mention<'a> {
    /// The digits at `start`. The text up to `taken` belongs to an earlier amount, so a currency
    /// mark there is not this one's.
    pub fn at(text: &'a str, start: usize, taken: usize) -> Self {
        let context_start = text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let context = &text[context_start..start];
        let words = words_before(context);
        let follows_label_word = words
            .first()
            .is_some_and(|word| is_in(LABELS, word) || is_in(MONTHS, word));
        let follows_it_directly = context
            .trim_end_matches(['.', ' ', MARKUP])
            .ends_with(char::is_alphabetic);
        let is_label = follows_label_word && follows_it_directly;
        let end = start + numeral::length(&text[start..], !is_label);
        let digits = &text[start..end];
        Self {
            digits: start..end,
            numeral: numeral::read(digits),
            before: &text[context_start.max(taken)..start],
            after: &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)],
            words,
            is_label,
            has_leading_zero: matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]),
        }
    }

    /// The `count` words before it.
    pub fn nearest_words(&self, count: usize) -> impl Iterator<Item = &str> {
        self.words.iter().take(count).map(String::as_str)
    }
}

/// A word or a currency sign.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// Where it ends, in the text that it was read from.
    pub end: usize,
}

/// What comes after at most one space.
pub(super) fn next_word(text: &str) -> Word<'_> {
    let rest = text.trim_start_matches(MARKUP);
    let rest = rest.strip_prefix(SPACES).unwrap_or(rest);
    let rest = rest.trim_start_matches(MARKUP);
    let letters = rest
        .find(|c: char| !c.is_alphabetic() || is_currency_sign(c))
        .unwrap_or(rest.len());
    let sign = rest[letters..]
        .chars()
        .next()
        .filter(|c| is_currency_sign(*c));
    let length = letters + sign.map_or(0, char::len_utf8);
    Word {
        text: &rest[..length],
        end: text.len() - rest.len() + length,
    }
}

fn is_currency_sign(c: char) -> bool {
    "$£¥¢฿￥円元원".contains(c) || ('₠'..='₿').contains(&c)
}

fn words_before(before: &str) -> Vec<String> {
    let clause = before.rsplit(['\n', '|', ';']).next().unwrap_or(before);
    let sentence = clause
        .rsplit(". ")
        .find(|part| !part.is_empty())
        .unwrap_or(clause);
    let sentence = sentence
        .replace('~', " ~ ")
        .replace('≈', " ≈ ")
        .to_lowercase();
    let words = sentence.rsplit(|c: char| !c.is_alphanumeric() && !"~≈".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
