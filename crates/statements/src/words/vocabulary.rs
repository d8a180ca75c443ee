//! A word list. Each line is `SENSES: entries`, and letter case and accents do not matter.
//!
//! - `word` or `two_words` matches whole words, the longest phrase first.
//! - `*stem` matches inside a word. So does any entry in a script that joins its words.
//! - `=word` matches only when it is all the text.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{NAMES, Sense, month};
use crate::currency::Currency;
use crate::text::fold;

const LONGEST_PHRASE: usize = 5;
/// Longer text is prose, not a header or a label.
const LONGEST_TEXT: usize = 160;
/// Hebrew, Arabic and the scripts of Asia start here.
const FIRST_JOINING_LETTER: char = '\u{590}';

#[derive(Default)]
pub struct Vocabulary {
    whole: HashMap<String, Sense>,
    phrases: HashMap<String, Sense>,
    /// For each word that starts a phrase, the most words in such a phrase.
    reach: HashMap<String, usize>,
    /// By first letter, the longest first.
    stems: HashMap<char, Vec<(String, Sense)>>,
}

impl Vocabulary {
    pub fn new(list: &str) -> Self {
        let mut vocabulary = Self::default();
        let mut stems = HashMap::new();
        for (names, entries) in list
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(": "))
        {
            let named = NAMES
                .iter()
                .filter(|(name, _)| names.split(' ').any(|wanted| wanted == *name));
            let sense = named.fold(Sense::default(), |all, &(_, sense)| all | sense);
            for entry in entries.split(' ') {
                let folded = fold(entry);
                let map = if entry.starts_with('=') {
                    &mut vocabulary.whole
                } else if !entry.contains('_')
                    && entry.starts_with(|c| c == '*' || c >= FIRST_JOINING_LETTER)
                {
                    &mut stems
                } else {
                    let reach = vocabulary
                        .reach
                        .entry(first_words(&folded, 1).to_owned())
                        .or_default();
                    *reach = folded.split(' ').count().clamp(*reach, LONGEST_PHRASE);
                    &mut vocabulary.phrases
                };
                let known = map.entry(folded).or_default();
                *known = *known | sense;
            }
        }
        for (stem, sense) in stems {
            vocabulary
                .stems
                .entry(stem.chars().next().unwrap_or(' '))
                .or_default()
                .push((stem, sense));
        }
        vocabulary
            .stems
            .values_mut()
            .for_each(|stems| stems.sort_by_key(|(stem, _)| Reverse(stem.len())));
        vocabulary
    }

    /// Everything that the words of `text` mean.
    pub fn sense(&self, text: &str) -> Sense {
        let folded = fold(&text[..text.floor_char_boundary(LONGEST_TEXT)]);
        let mut sense = self.whole.get(&folded).copied().unwrap_or_default();
        let (mut rest, mut word_start) = (folded.as_str(), true);
        while let Some(letter) = rest.chars().next() {
            let found = word_start
                .then(|| self.phrase(rest))
                .flatten()
                .or_else(|| self.stem(rest));
            let (length, found) = found.unwrap_or((letter.len_utf8(), Sense::default()));
            (sense, rest, word_start) = (sense | found, &rest[length..], letter == ' ');
        }
        sense
    }

    /// What `text` means, if it holds only listed words, numbers, months and currencies.
    pub fn covering(&self, text: &str) -> Option<Sense> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        let folded = fold(text);
        let (mut rest, mut sense) = (folded.as_str(), Sense::default());
        while !rest.is_empty() {
            let word = first_words(rest, 1);
            let is_aside = || {
                word.starts_with(|c: char| c.is_ascii_digit())
                    || !sense.is_empty()
                        && (month(word).is_some() || Currency::named(word).is_some())
            };
            let known = self.phrase(rest).or_else(|| self.stem(rest));
            let (length, found) =
                known.or_else(|| is_aside().then_some((word.len(), Sense::default())))?;
            (sense, rest) = (sense | found, rest[length..].trim_start());
        }
        Some(sense)
    }

    fn phrase(&self, text: &str) -> Option<(usize, Sense)> {
        let mut phrases = (1..=*self.reach.get(first_words(text, 1))?)
            .rev()
            .map(|count| first_words(text, count));
        phrases.find_map(|phrase| Some((phrase.len(), *self.phrases.get(phrase)?)))
    }

    fn stem(&self, text: &str) -> Option<(usize, Sense)> {
        let stems = self.stems.get(&text.chars().next()?)?;
        stems
            .iter()
            .find(|(stem, _)| text.starts_with(stem))
            .map(|(stem, sense)| (stem.len(), *sense))
    }
}

fn first_words(text: &str, count: usize) -> &str {
    let mut spaces = text.bytes().enumerate().filter(|&(_, byte)| byte == b' ');
    spaces.nth(count - 1).map_or(text, |(end, _)| &text[..end])
}
