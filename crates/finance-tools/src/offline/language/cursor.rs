//! A position in a message, from which words and phrases are taken.

use super::word::Word;

const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// Copy it to read ahead without moving. Phrases are given in lower case with `|` between them, as
/// in `"log|got paid"`.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [Word<'a>],
}

impl<'a> Cursor<'a> {
    pub fn new(words: &'a [Word<'a>]) -> Self {
        Self { rest: words }
    }

    pub fn rest(self) -> &'a [Word<'a>] {
        self.rest
    }

    /// How many words are left.
    pub fn len(self) -> usize {
        self.rest.len()
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    /// The next word in lower case. Empty at the end.
    pub fn peek(self) -> &'a str {
        self.rest.first().map_or("", |word| &word.key)
    }

    /// The cursor as it will be `count` words further on.
    pub fn after(mut self, count: usize) -> Self {
        self.take_words(count);
        self
    }

    /// Whether `read` would succeed here.
    pub fn starts_with<T>(mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        read(&mut self).is_some()
    }

    /// Moves on only if `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    pub fn take_word(&mut self) -> Option<&'a Word<'a>> {
        self.take_words(1).first()
    }

    /// Fewer, if the message ends first.
    pub fn take_words(&mut self, count: usize) -> &'a [Word<'a>] {
        let (taken, rest) = self.rest.split_at(count.min(self.len()));
        self.rest = rest;
        taken
    }

    /// Takes the longest of these phrases that comes next, and says whether there was one.
    pub fn take(&mut self, phrases: &str) -> bool {
        let length = self.longest_of(phrases);
        self.take_words(length);
        length > 0
    }

    /// Takes the longest phrase of all that comes next, and gives its meaning.
    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let (phrases, meaning) = choices
            .iter()
            .max_by_key(|(phrases, _)| self.longest_of(phrases))?;
        self.take(phrases).then_some(*meaning)
    }

    /// A number above zero, in digits or, up to twelve, in words.
    pub fn take_count(&mut self) -> Option<u16> {
        self.attempt(|words| {
            let word = &words.take_word()?.key;
            let count = match NUMBERS.iter().position(|name| name == word) {
                Some(index) => index as u16 + 1,
                None => word.parse().ok()?,
            };
            (count > 0).then_some(count)
        })
    }

    /// The length in words of the longest of these phrases that comes next, or 0.
    fn longest_of(self, phrases: &str) -> usize {
        let mut longest = 0;
        for phrase in phrases.split('|') {
            let length = phrase.split_whitespace().count();
            let next_words = self.rest.iter().take(length).map(|word| word.key.as_str());
            if next_words.eq(phrase.split_whitespace()) {
                longest = longest.max(length);
            }
        }
        longest
    }
}
