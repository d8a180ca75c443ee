//! A message as words, and a cursor that takes phrases and names off its front.

use ledger::text::fold;
use ledger::{Account, Catalog};

pub(super) use crate::figures::word_lists::is_in;

/// No phrase that is understood is longer. This bounds the work for a long message.
const MAX_WORDS: usize = 60;

pub(super) struct Word<'a> {
    pub typed: &'a str,
    /// In lower case, with plain apostrophes.
    pub key: String,
}

pub(super) struct Words<'a> {
    words: Vec<Word<'a>>,
    /// It began with "can you" or the like, so a question mark does not make it a question.
    pub is_request: bool,
}

impl<'a> Words<'a> {
    /// Leaves out courtesies, and the `/skill` commands that the agent has already acted on.
    pub fn new(text: &'a str) -> Self {
        let mut words: Vec<_> = split(text).skip_while(|w| w.key.starts_with('/')).collect();
        let mut rest = Cursor(&words);
        rest.take("hi|hello|hey|ok|okay|now|also|and");
        rest.take("please");
        let is_request = rest.take("can you|could you|would you|will you");
        rest.take("please");
        words.drain(..words.len() - rest.0.len());
        words.pop_if(|word| is_in("please thanks", &word.key));
        Self { words, is_request }
    }

    pub fn all(&self) -> Cursor<'_> {
        Cursor(&self.words)
    }
}

fn split(text: &str) -> impl Iterator<Item = Word<'_>> {
    let words = text.split_whitespace().map(|word| {
        let word = word.trim_start_matches(['"', '“', '‘', '\'']);
        word.trim_end_matches(['.', ',', '?', '!', ':', '"', '”', '’', '\''])
    });
    let word = |typed| Word {
        typed,
        key: fold(typed).replace('’', "'"),
    };
    words.filter(|word| !word.is_empty()).map(word)
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [Word<'a>]);

impl<'a> Cursor<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn is_too_long(self) -> bool {
        self.0.len() > MAX_WORDS
    }

    pub fn is_greeting(mut self) -> bool {
        self.take("help|what can you do|there|thank you");
        self.is_empty()
    }

    /// Empty at the end.
    pub fn peek(self) -> &'a str {
        self.0.first().map_or("", |word| &word.key)
    }

    pub fn skip(&mut self, count: usize) -> &'a [Word<'a>] {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        taken
    }

    /// The words in the longest of these phrases that comes next. `|` separates them.
    fn length_of(self, phrases: &str) -> usize {
        let length = |phrase: &str| {
            let count = phrase.split(' ').count();
            let next = self.0.iter().take(count).map(|word| word.key.as_str());
            next.eq(phrase.split(' ')).then_some(count)
        };
        phrases.split('|').filter_map(length).max().unwrap_or(0)
    }

    pub fn take(&mut self, phrases: &str) -> bool {
        !self.skip(self.length_of(phrases)).is_empty()
    }

    /// Takes the next word if it is in the list. `-` stands for none.
    pub fn preposition(&mut self, list: &str) -> &'a str {
        if is_in(list, self.peek()) {
            &self.skip(1)[0].key
        } else {
            "-"
        }
    }

    /// The meaning of the longest phrase that comes next.
    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let (phrases, meaning) = choices.iter().max_by_key(|(p, _)| self.length_of(p))?;
        self.take(phrases).then_some(*meaning)
    }

    /// Moves on only if `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// A count in digits or, up to twelve, in words.
    pub fn count(&mut self) -> Option<u16> {
        let names = "one two three four five six seven eight nine ten eleven twelve".split(' ');
        let named = names
            .zip(1..)
            .find(|(name, _)| *name == self.peek())
            .map(|(_, n)| n);
        let count = named
            .or_else(|| self.peek().parse().ok())
            .filter(|&n| n > 0)?;
        self.skip(1);
        Some(count)
    }

    /// The longest of these names that comes next; failing that, in the singular or the plural.
    pub fn name<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        let fit = |name: &'n str| {
            let (mut count, mut is_exact) = (0, true);
            for word in split(name) {
                let next = &self.0.get(count)?.key;
                (stem(next) == stem(&word.key)).then_some(())?;
                (count, is_exact) = (count + 1, is_exact && *next == word.key);
            }
            (count > 0).then_some((count, is_exact, name))
        };
        let (count, _, name) = names.into_iter().filter_map(fit).max()?;
        self.skip(count);
        Some(name)
    }

    /// The only one of these names that has the next words in it.
    pub fn part_of_name<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        let fit = |name: &'n str| {
            let words: Vec<_> = split(name).collect();
            let shared = |from: usize| {
                words[from..]
                    .iter()
                    .zip(self.0)
                    .take_while(|(a, b)| a.key == b.key)
                    .count()
            };
            (0..words.len())
                .map(shared)
                .max()
                .filter(|&n| n > 0)
                .map(|count| (count, name))
        };
        let mut fits: Vec<_> = names.into_iter().filter_map(fit).collect();
        fits.sort_unstable();
        let (count, name) = fits.pop()?;
        let is_only = fits.last().is_none_or(|(other, _)| *other < count);
        is_only.then(|| self.skip(count)).map(|_| name)
    }

    pub fn category<'c>(&mut self, catalog: &'c Catalog) -> Option<&'c str> {
        let names = catalog
            .categories
            .iter()
            .map(|category| category.name.as_str());
        self.name(names.chain([ledger::UNCATEGORIZED]))
            .inspect(|_| _ = self.take("category"))
    }

    /// By its name, or by a part of its name or a kind that no other account has.
    pub fn account<'c>(&mut self, catalog: &'c Catalog) -> Option<&'c str> {
        let names = || catalog.accounts.iter().map(|account| account.name.as_str());
        let by_kind = |words: &mut Self| {
            let kinds = [
                ("credit card|card", "card"),
                ("checking", "checking"),
                ("savings", "savings"),
            ];
            let kind = words.choose(&kinds)?;
            let is_kind = |account: &&Account| account.kind.as_str() == kind;
            let found: Vec<_> = catalog.accounts.iter().filter(is_kind).collect();
            (found.len() == 1).then(|| found[0].name.as_str())
        };
        let name = self.name(names()).or_else(|| self.attempt(by_kind));
        name.or_else(|| self.part_of_name(names()))
            .inspect(|_| _ = self.take("account|card"))
    }
}

/// Makes "grocery" and "groceries" alike.
fn stem(word: &str) -> &str {
    ["ies", "y", "s"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word)
}

pub(super) fn as_typed(words: &[Word]) -> String {
    words
        .iter()
        .map(|word| word.typed)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Fills a slot, and fails if it was full: two periods or two amounts are not understood.
pub(super) fn once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}
