//! Splitting text into words.

use ledger::text::fold;

const OPENING_MARKS: [char; 4] = ['"', '“', '‘', '\''];
const CLOSING_MARKS: [char; 9] = ['.', ',', '?', '!', ':', '"', '”', '’', '\''];

pub struct Word<'a> {
    pub typed: &'a str,
    /// In lower case, without apostrophes, which people leave out.
    pub key: String,
}

pub fn split(text: &str) -> impl Iterator<Item = Word<'_>> {
    text.split_whitespace()
        .map(|word| word.trim_start_matches(OPENING_MARKS))
        .map(|word| word.trim_end_matches(CLOSING_MARKS))
        .filter(|word| !word.is_empty())
        .map(|typed| Word {
            typed,
            key: fold(typed).replace(['’', '\''], ""),
        })
}

pub fn as_typed(words: &[Word]) -> String {
    let typed: Vec<&str> = words.iter().map(|word| word.typed).collect();
    typed.join(" ")
}
