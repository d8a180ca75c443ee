//! What a search box matches: words anywhere in a row's text, or its amount.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::char::decompose_canonical;

use ledger::text::fold_char;
use ledger::{Currency, Locale, Money};

/// The alphabets that have accents or letter case, each character without either.
static PLAIN: LazyLock<Vec<char>> = LazyLock::new(|| {
    let plain = |c: char| {
        let mut base = None;
        decompose_canonical(c, |part| base = base.or(Some(part)));
        fold_char(base.unwrap_or(c))
    };
    ('\0'..'\u{2000}').map(plain).collect()
});

fn push_plain(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        return out[start..].make_ascii_lowercase();
    }
    let letters = text
        .chars()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    out.extend(letters.map(plain_char));
}

/// Without letter case or accent.
pub(super) fn plain_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        '’' => '\'',
        _ => PLAIN
            .get(c as usize)
            .copied()
            .unwrap_or_else(|| fold_char(c)),
    }
}

struct Word {
    typed: String,
    plain: String,
}

pub(super) struct Search<'a> {
    locale: &'a Locale,
    words: Vec<Word>,
    /// For each currency met so far, the minor units that each word stands for.
    amounts: Vec<(String, Vec<Range<i64>>)>,
    text: String,
}

impl<'a> Search<'a> {
    pub fn new(text: &str, home: Currency, locale: &'a Locale) -> Self {
        // "1 234,50 €" is one amount, not three words.
        let typed = match Money::parse_in(text, home, locale) {
            Ok(_) => vec![text.trim()],
            Err(_) => text.split_whitespace().collect(),
        };
        let word = |typed: &str| {
            let mut plain = String::new();
            push_plain(&mut plain, typed);
            Word {
                typed: typed.into(),
                plain,
            }
        };
        let words = typed.into_iter().map(word).collect();
        Self {
            locale,
            words,
            amounts: Vec::new(),
            text: String::new(),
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
    pub fn matches(&mut self, texts: [&str; 3], currency: &str, amounts: [i64; 2]) -> bool {
        self.text.clear();
        for text in texts {
            push_plain(&mut self.text, text);
            self.text.push('\n');
        }
        let at = self
            .amounts
            .iter()
            .position(|(code, _)| code == currency)
            .unwrap_or_else(|| {
                let range = |word: &Word| amount_range(&word.typed, currency, self.locale);
                let ranges = self
                    .words
                    .iter()
                    .map(|word| range(word).unwrap_or_default())
                    .collect();
                self.amounts.push((currency.into(), ranges));
                self.amounts.len() - 1
            });
        self.words
            .iter()
            .zip(&self.amounts[at].1)
            .all(|(word, range)| {
                amounts.iter().any(|minor| range.contains(&minor.abs()))
                    || self.text.contains(&word.plain)
            })
    }
}

/// Decimals not yet typed may be anything: `12` finds 12.00 to 12.99, and `12.3` finds 12.34.
fn amount_range(typed: &str, currency: &str, locale: &Locale) -> Option<Range<i64>> {
    let currency: Currency = currency.parse().ok()?;
    let least = Money::parse_in(typed, currency, locale).ok()?.minor.abs();
    let fraction = typed
        .rsplit_once(['.', ','])
        .map_or("", |(_, fraction)| fraction);
    let decimals = fraction.chars().take_while(char::is_ascii_digit).count() as u32;
    let open = currency
        .exponent()
        .checked_sub(decimals)
        .unwrap_or(currency.exponent());
    Some(least..least + 10_i64.pow(open))
}
