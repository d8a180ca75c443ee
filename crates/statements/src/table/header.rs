//! What the name at the top of a column says.

use crate::DateOrder;
use crate::currency::Currency;
use crate::direction::Direction;
use crate::text::fold;
use crate::words::HEADERS;
use crate::words::sense::*;

/// How headers in English, French and German spell out the order of a date.
const DATE_PATTERNS: [(&str, DateOrder); 5] = [
    ("yymmdd", DateOrder::Ymd),
    ("mmdd", DateOrder::Mdy),
    ("ddmm", DateOrder::Dmy),
    ("jjmmaa", DateOrder::Dmy),
    ("ttmm", DateOrder::Dmy),
];

pub struct Header {
    pub sense: Sense,
    pub currency: Option<Currency>,
}

impl Header {
    pub fn of(name: &str) -> Self {
        let currency = Currency::mentioned(name).or_else(|| Currency::named(name));
        let mut sense = HEADERS.sense(name);
        if currency.is_some() {
            // "In (EUR)" means what "In" does.
            let before_bracket = name.split('(').next().unwrap_or(name);
            sense |= HEADERS.sense(before_bracket);
            // A bare "EUR" heads the amounts.
            if sense.is_empty() {
                sense = VALUE;
            }
        }
        let is_account_currency =
            sense.any(CURRENCY) && sense.any(ACCOUNT | CARD) && !sense.any(OTHER);
        if is_account_currency {
            sense |= BILLED;
        }
        Self { sense, currency }
    }
}

/// Whether these names are enough to know that they head a table of transactions.
pub fn names_date_and_money(names: &[String]) -> bool {
    let senses: Vec<Sense> = names.iter().map(|name| Header::of(name).sense).collect();
    let is_money = |sense: &Sense| sense.any(AMOUNT | IN | OUT | VALUE | TOTAL) && !sense.any(DATE);
    senses.iter().any(|sense| sense.any(DATE)) && senses.iter().any(is_money)
}

/// The order that a name such as "Date (dd/mm/yyyy)" states.
pub fn stated_date_order(names: &[String]) -> Option<DateOrder> {
    for name in names {
        let letters = fold(name).replace(' ', "");
        for (pattern, order) in DATE_PATTERNS {
            if letters.contains(pattern) {
                return Some(order);
            }
        }
    }
    None
}

/// The first letters of a header's words for in and out: "C" is money out under "Cargo/Abono".
#[derive(Default)]
pub struct Initials(Vec<(char, Direction)>);

impl Initials {
    pub fn of(name: &str) -> Self {
        let folded = fold(name);
        // Turkish and Spanish headers may be just the initials.
        let words = match folded.as_str() {
            "b a" => "borc alacak",
            "c a" => "cargo abono",
            words => words,
        };
        let initial = |word: &str| Some((word.chars().next()?, HEADERS.sense(word).direction()?));
        Self(words.split(' ').filter_map(initial).collect())
    }

    /// What a cell of one letter means, if just one word starts with it.
    pub fn direction(&self, cell: &str) -> Option<Direction> {
        let letter = cell.parse::<char>().ok()?.to_ascii_lowercase();
        let mut matching = self.0.iter().filter(|(initial, _)| *initial == letter);
        let &(_, direction) = matching.next()?;
        matching.next().is_none().then_some(direction)
    }
}
