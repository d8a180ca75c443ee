//! Words that name a trade.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::people::{expects_surname, is_trade_and_surname};
use crate::places::{is_street_name, is_street_word};
use crate::words::{category_and_countries, key, keys, list_lines, words};
use crate::{Category, Region};

const MAX_PHRASE_WORDS: usize = 4;
/// A shorter stem may be part of a word by chance.
const MIN_STEM_LETTERS: usize = 4;
/// A longer run of letters is a code, and is not searched for stems.
const MAX_COMPOUND_LETTERS: usize = 40;
/// A long word is recognised without its last letters, as long as this many are left.
const MIN_CUT_LETTERS: usize = 7;
const MAX_MISSING_LETTERS: usize = 2;
/// How statements shorten the last word of a phrase, as in "Meat Mkt".
const SHORT_FORMS: [(&str, &str); 6] = [
    ("market", "mkt"),
    ("market", "mrkt"),
    ("center", "ctr"),
    ("centre", "ctr"),
    ("service", "svc"),
    ("services", "svcs"),
];

/// The category of the trade that a note or a name mentions, in words that mean it everywhere.
pub fn trade_in(text: &str) -> Option<Category> {
    find(&words(text), Region::default()).map(|trade| trade.category)
}

#[derive(Clone, Copy)]
pub struct Trade {
    pub category: Category,
    /// The word has other senses, so it counts only in a name, and never against a brand.
    pub is_weak: bool,
    /// Where the word has this sense. Empty for everywhere.
    countries: &'static str,
    /// Of several, the one from the earliest line of the list wins.
    line: usize,
}

impl Trade {
    /// The lowest wins.
    fn rank(&self) -> (bool, usize) {
        (self.is_weak, self.line)
    }
}

pub fn find(words: &[String], region: Region) -> Option<Trade> {
    let starts = (0..words.len()).filter(|&start| !is_surname(words, start, region));
    let trades = starts.filter_map(|start| at_start(&words[start..], region));
    trades.min_by_key(Trade::rank)
}

/// As in "John Barber", but not in "John Barber Shop".
fn is_surname(words: &[String], index: usize, region: Region) -> bool {
    let starts_phrase = || {
        let pair = words.get(index..index + 2);
        pair.is_some_and(|pair| TRADES.phrases.get(&pair.concat(), region).is_some())
    };
    is_trade_and_surname(&words[index]) && expects_surname(&words[..index]) && !starts_phrase()
}

pub fn at_start(words: &[String], region: Region) -> Option<Trade> {
    let first = words.first()?;
    let is_address = is_street_name(first) || words.get(1).is_some_and(|next| is_street_word(next));
    if is_address {
        return None;
    }
    let mut phrase = String::new();
    let mut longest = None;
    let mut cut_short = None;
    for word in words.iter().take(MAX_PHRASE_WORDS) {
        phrase.push_str(word);
        longest = TRADES.phrases.get(&phrase, region).or(longest);
        cut_short = TRADES.cut_phrases.get(&phrase, region).or(cut_short);
    }
    longest.or_else(|| by_stem(first, region)).or(cut_short)
}

/// As in "Stadtapotheke" and "Tandartspraktijk".
fn by_stem(word: &str, region: Region) -> Option<Trade> {
    if word.len() > MAX_COMPOUND_LETTERS {
        return None;
    }
    let starts = 1..=word.len().saturating_sub(MIN_STEM_LETTERS);
    let by_ending = starts
        .filter_map(|start| word.get(start..))
        .find_map(|ending| TRADES.endings.get(ending, region));
    let ends = (MIN_STEM_LETTERS..word.len()).rev();
    let by_beginning = ends
        .filter_map(|end| word.get(..end))
        .find_map(|beginning| TRADES.beginnings.get(beginning, region));
    by_ending
        .into_iter()
        .chain(by_beginning)
        .min_by_key(Trade::rank)
}

#[derive(Default)]
struct Trades {
    phrases: TradesByKey,
    beginnings: TradesByKey,
    endings: TradesByKey,
    cut_phrases: TradesByKey,
}

impl Trades {
    /// `listed` is a phrase with its marks.
    fn add(&mut self, listed: &str, trade: Trade) {
        let last_word = listed.rsplit('_').next().unwrap_or(listed);
        let letters = last_word.chars().filter(|c| c.is_alphabetic()).count();
        let may_be_missing = letters
            .saturating_sub(MIN_CUT_LETTERS)
            .min(MAX_MISSING_LETTERS);
        for (word, short) in SHORT_FORMS {
            if let Some(start) = listed.strip_suffix(word).filter(|it| it.ends_with('_')) {
                self.phrases.add(&(key(start) + short), trade);
            }
        }
        for key in keys(listed) {
            self.phrases.add(&key, trade);
            if listed.starts_with('-') {
                self.endings.add(&key, trade);
            }
            if listed.trim_end_matches('?').ends_with('-') {
                self.beginnings.add(&key, trade);
            }
            let lengths = key.len() - may_be_missing..key.len();
            for cut in lengths.filter_map(|length| key.get(..length)) {
                self.cut_phrases.add(cut, trade);
            }
        }
    }
}

#[derive(Default)]
struct TradesByKey(HashMap<String, Vec<Trade>>);

impl TradesByKey {
    fn add(&mut self, key: &str, trade: Trade) {
        self.0.entry(key.to_owned()).or_default().push(trade);
    }

    fn get(&self, key: &str, region: Region) -> Option<Trade> {
        let mut trades = self.0.get(key)?.iter().copied();
        trades.find(|trade| region.is_among(trade.countries))
    }
}

static TRADES: LazyLock<Trades> = LazyLock::new(|| {
    let mut trades = Trades::default();
    for (line, (heading, phrases)) in list_lines(include_str!("../data/trades.txt")).enumerate() {
        let (category, countries) = category_and_countries(heading);
        for phrase in phrases.split(' ') {
            let trade = Trade {
                category: Category::listed(category),
                is_weak: phrase.ends_with('?'),
                countries,
                line,
            };
            trades.add(phrase, trade);
        }
    }
    trades
});
