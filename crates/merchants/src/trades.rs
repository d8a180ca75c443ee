//! Words that name a trade.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Category;
use crate::places::is_street_word;
use crate::words::{key, list_lines, words};

const MAX_PHRASE_WORDS: usize = 3;
/// A shorter word may end another by chance.
const MIN_ENDING_LETTERS: usize = 4;

/// The category of the trade that a note or a name mentions.
pub fn trade_in(text: &str) -> Option<Category> {
    find(&words(text)).map(|trade| trade.category)
}

#[derive(Clone, Copy)]
pub struct Trade {
    pub category: Category,
    /// The word has other senses, so it counts only in a name, and never against a brand.
    pub is_weak: bool,
    /// Of several, the one from the earliest line of the list wins.
    line: usize,
}

pub fn find(words: &[String]) -> Option<Trade> {
    let trades = (0..words.len()).filter_map(|start| at_start(&words[start..]));
    trades.min_by_key(|trade| (trade.is_weak, trade.line))
}

pub fn at_start(words: &[String]) -> Option<Trade> {
    let is_address = words.get(1).is_some_and(|next| is_street_word(next));
    if is_address {
        return None;
    }
    let mut phrase = String::new();
    let mut longest = None;
    for word in words.iter().take(MAX_PHRASE_WORDS) {
        phrase.push_str(word);
        longest = TRADES.phrases.get(&phrase).or(longest);
    }
    longest.copied().or_else(|| by_ending(words.first()?))
}

/// As in "Stadtapotheke".
fn by_ending(word: &str) -> Option<Trade> {
    let starts = 1..=word.len().saturating_sub(MIN_ENDING_LETTERS);
    starts
        .filter_map(|start| word.get(start..))
        .find_map(|end| TRADES.endings.get(end).copied())
}

#[derive(Default)]
struct Trades {
    phrases: HashMap<String, Trade>,
    endings: HashMap<String, Trade>,
}

static TRADES: LazyLock<Trades> = LazyLock::new(|| {
    let mut trades = Trades::default();
    for (line, (category, phrases)) in list_lines(include_str!("../data/trades.txt")).enumerate() {
        for phrase in phrases.split(' ') {
            let trade = Trade {
                category: Category::listed(category),
                is_weak: phrase.ends_with('?'),
                line,
            };
            trades.phrases.insert(key(phrase), trade);
            if phrase.starts_with('-') {
                trades.endings.insert(key(phrase), trade);
            }
        }
    }
    trades
});
