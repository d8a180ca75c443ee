//! What a search box matches: words anywhere in a row's text, or its amount.

use std::ops::Range;

use ledger::{Currency, Locale, Money};

use crate::plain_text::push_plain;

struct Word {
    typed: String,
    plain: String,
}

/// The minor units that each word stands for in one currency.
struct Amounts {
    currency: String,
    by_word: Vec<Range<i64>>,
}

pub(super) struct Search<'a> {
    locale: &'a Locale,
    words: Vec<Word>,
    /// For each currency met so far.
    amounts: Vec<Amounts>,
    /// The latest row's text. It is kept to save an allocation for each row.
    row_text: String,
}

impl Word {
    fn new(typed: &str) -> Self {
        let mut plain = String::new();
        push_plain(&mut plain, typed);
        Self {
            typed: typed.to_owned(),
            plain,
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(text: &str, home: Currency, locale: &'a Locale) -> Self {
        // "1 234,50 €" is one amount, not three words.
        let words = if Money::parse_in(text, home, locale).is_ok() {
            vec![Word::new(text.trim())]
        } else {
            text.split_whitespace().map(Word::new).collect()
        };
        Self {
            locale,
            words,
            amounts: Vec::new(),
            row_text: String::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn has_digits(&self) -> bool {
        self.words
            .iter()
            .any(|word| word.typed.contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether each word is in one of the texts or is one of the amounts.
    pub fn matches(&mut self, texts: &[&str], currency: &str, amounts: &[i64]) -> bool {
        self.row_text.clear();
        for text in texts {
            push_plain(&mut self.row_text, text);
            self.row_text.push('\n');
        }
        let index = self.index_of_currency(currency);
        let ranges = &self.amounts[index].by_word;
        self.words.iter().zip(ranges).all(|(word, range)| {
            let is_the_amount = amounts.iter().any(|minor| range.contains(&minor.abs()));
            is_the_amount || self.row_text.contains(&word.plain)
        })
    }

    /// In `amounts`, to which it is added if new.
    fn index_of_currency(&mut self, currency: &str) -> usize {
        if let Some(index) = self.amounts.iter().position(|it| it.currency == currency) {
            return index;
        }
        let by_word = self
            .words
            .iter()
            .map(|word| amount_range(&word.typed, currency, self.locale).unwrap_or_default())
            .collect();
        self.amounts.push(Amounts {
            currency: currency.to_owned(),
            by_word,
        });
        self.amounts.len() - 1
    }
}

/// Decimals not yet typed may be anything: `12` finds 12.00 to 12.99, and `12.3` finds 12.34.
fn amount_range(typed: &str, currency: &str, locale: &Locale) -> Option<Range<i64>> {
    let currency: Currency = currency.parse().ok()?;
    let least = Money::parse_in(typed, currency, locale).ok()?.minor.abs();
    let fraction = typed
        .rsplit_once(['.', ','])
        .map_or("", |(_, fraction)| fraction);
    let typed_decimals = fraction.chars().take_while(char::is_ascii_digit).count() as u32;
    // More digits than the currency has decimals are a group of thousands.
    let open_decimals = currency
        .exponent()
        .checked_sub(typed_decimals)
        .unwrap_or(currency.exponent());
    Some(least..least + 10_i64.pow(open_decimals))
}
