//! The names of the ledger's categories, accounts and payees.

use ledger::{AccountKind, Catalog, UNCATEGORIZED};

use super::cursor::Cursor;
use super::word::{Word, split};

const ACCOUNT_KINDS: [(&str, AccountKind); 3] = [
    ("credit card|card", AccountKind::Card),
    ("checking", AccountKind::Checking),
    ("savings", AccountKind::Savings),
];

pub fn take_category<'c>(words: &mut Cursor, catalog: &'c Catalog) -> Option<&'c str> {
    let names = catalog
        .categories
        .iter()
        .map(|category| category.name.as_str());
    let name = take_name(words, names.chain([UNCATEGORIZED]))?;
    words.take("category");
    Some(name)
}

/// By its name, or by a kind or a part of its name that no other account has.
pub fn take_account<'c>(words: &mut Cursor, catalog: &'c Catalog) -> Option<&'c str> {
    let names = || catalog.accounts.iter().map(|account| account.name.as_str());
    let name = take_name(words, names())
        .or_else(|| take_account_by_kind(words, catalog))
        .or_else(|| take_part_of_name(words, names()))?;
    words.take("account|card");
    Some(name)
}

fn take_account_by_kind<'c>(words: &mut Cursor, catalog: &'c Catalog) -> Option<&'c str> {
    words.attempt(|words| {
        let kind = words.choose(&ACCOUNT_KINDS)?;
        let accounts = catalog.accounts.iter();
        let account = only(accounts.filter(|account| account.kind == kind))?;
        Some(account.name.as_str())
    })
}

/// How well a name fits the next words. The greater is the better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit<'n> {
    length: usize,
    is_exact: bool,
    name: &'n str,
}

/// The longest of these names that comes next, be it in the singular or the plural.
pub fn take_name<'n>(words: &mut Cursor, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let best = names.filter_map(|name| fit(name, *words)).max()?;
    words.take_words(best.length);
    Some(best.name)
}

fn fit<'n>(name: &'n str, mut words: Cursor) -> Option<Fit<'n>> {
    let mut length = 0;
    let mut is_exact = true;
    for expected in split(name) {
        let found = words.take_word()?;
        if stem(&found.key) != stem(&expected.key) {
            return None;
        }
        length += 1;
        is_exact &= found.key == expected.key;
    }
    (length > 0).then_some(Fit {
        length,
        is_exact,
        name,
    })
}

/// The name that holds more of the next words than any other does.
pub fn take_part_of_name<'n>(
    words: &mut Cursor,
    names: impl Iterator<Item = &'n str>,
) -> Option<&'n str> {
    let lengths: Vec<(&str, usize)> = names
        .map(|name| (name, shared_length(name, *words)))
        .filter(|(_, length)| *length > 0)
        .collect();
    let longest = lengths.iter().map(|(_, length)| *length).max()?;
    let (name, _) = only(lengths.into_iter().filter(|(_, length)| *length == longest))?;
    words.take_words(longest);
    Some(name)
}

/// How many of the next words stand in a row, anywhere in `name`.
fn shared_length(name: &str, words: Cursor) -> usize {
    let name: Vec<Word> = split(name).collect();
    let shared_from = |start: usize| {
        let pairs = name[start..].iter().zip(words.rest());
        pairs.take_while(|(a, b)| a.key == b.key).count()
    };
    (0..name.len()).map(shared_from).max().unwrap_or(0)
}

/// Whether any word of the name is among these.
pub fn shares_word(name: &str, words: Cursor) -> bool {
    split(name).any(|part| {
        words
            .rest()
            .iter()
            .any(|it| stem(&it.key) == stem(&part.key))
    })
}

/// Makes "grocery" and "groceries" alike, and "&" and "and".
fn stem(word: &str) -> &str {
    if word == "&" {
        return "and";
    }
    ["ies", "y", "s"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word)
}

/// `None` unless there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
