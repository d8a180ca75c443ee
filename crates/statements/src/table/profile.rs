//! What each column's header says and what its cells hold.

use std::collections::HashMap;

use super::grid::Record;
use crate::Decimal;
use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::number::Number;
use crate::text::fold;
use crate::words::*;

/// A column with more different values than this holds free text, not codes.
const MAX_CODES: usize = 30;
/// A column with this few values, beside a description with several times as many, holds kinds.
const MAX_KINDS: usize = 8;
const TIMES_AS_VARIED: usize = 4;
const LONGEST_CODE: usize = 40;
const SHORTEST_SERIAL: usize = 9;

/// Counts of cells, by what they hold.
#[derive(Default)]
pub struct Profile {
    pub at: usize,
    pub sense: Sense,
    pub currency: Option<Currency>,
    /// The first letters of the header's words for in and out.
    initials: Vec<(char, Flow)>,
    pub rows: usize,
    pub filled: usize,
    pub distinct: usize,
    pub dates: usize,
    pub has_digits: usize,
    pub numbers: usize,
    pub money: usize,
    /// Runs of digits too long to be likely amounts.
    serials: usize,
    pub nonzero: usize,
    pub negatives: usize,
    pub currencies: usize,
    /// Cells with more letters than digits.
    pub texts: usize,
    pub letters: usize,
    pub ins: usize,
    pub outs: usize,
    pub statuses: usize,
    /// Cells that only give a direction or a kind of payment.
    pub kinds: usize,
}

/// Whether a cell stands for "nothing here".
pub fn is_nothing(cell: &str) -> bool {
    cell.len() <= 8
        && cell
            .chars()
            .all(|c| matches!(c, '-' | '–' | '—' | '.' | ' ' | '/' | '$' | '£' | '€'))
}

/// Whether a cell is what programs write in the unused one of two amount columns.
pub fn is_null(cell: &str) -> bool {
    ["n/a", "na", "nan", "null", "none", "nil"]
        .iter()
        .any(|null| null.eq_ignore_ascii_case(cell))
}

/// What a header says, and the currency that it names.
pub fn header_meaning(name: &str) -> (Sense, Option<Currency>) {
    let currency = Currency::mentioned(name).or_else(|| Currency::named(name));
    let mut sense = HEADERS.sense(name);
    // "In (EUR)" means what "In" does, and a bare "EUR" heads the amounts.
    if currency.is_some() {
        sense = sense | HEADERS.sense(name.split('(').next().unwrap_or(name));
        sense = if sense.is_empty() { VALUE } else { sense };
    }
    if sense.any(CURRENCY) && sense.any(ACCOUNT | CARD) && !sense.any(OTHER) {
        sense = sense | BILLED;
    }
    (sense, currency)
}

fn initials(header: &str) -> Vec<(char, Flow)> {
    let folded = fold(header);
    let spelled = match folded.as_str() {
        "b a" => "borc alacak",
        "c a" => "cargo abono",
        words => words,
    };
    let initial = |word: &str| word.chars().next().zip(HEADERS.sense(word).flow());
    spelled.split(' ').filter_map(initial).collect()
}

impl Profile {
    pub fn new(at: usize, name: &str, records: &[Record<'_>]) -> Self {
        let (sense, currency) = header_meaning(name);
        let mut profile = Self {
            at,
            sense,
            currency,
            rows: records.len(),
            ..Self::default()
        };
        if sense.all(IN | OUT) {
            profile.initials = initials(name);
        }
        let mut counts = HashMap::<&str, usize>::new();
        for cell in records
            .iter()
            .map(|record| record.cell(at))
            .filter(|cell| !is_nothing(cell) && !is_null(cell) || *cell == "-")
        {
            *counts.entry(cell).or_default() += 1;
        }
        // A dash is a direction beside a plus, and otherwise an empty cell.
        if !counts.contains_key("+") && !sense.all(IN | OUT) {
            counts.remove("-");
        }
        profile.distinct = counts.len();
        counts
            .into_iter()
            .for_each(|(cell, count)| profile.count(cell, count));
        profile
    }

    fn count(&mut self, cell: &str, count: usize) {
        let times = |holds: bool| if holds { count } else { 0 };
        let date = if self.sense.any(DATE) {
            WrittenDate::parse_expected(cell).or_else(|| WrittenDate::in_leap_year(cell))
        } else {
            WrittenDate::parse(cell)
        };
        self.filled += count;
        self.has_digits += times(cell.contains(char::is_numeric));
        self.dates += times(date.is_some());
        if let Some(number) = Number::parse(cell) {
            self.numbers += count;
            self.money += times(number.looks_like_money);
            self.serials += times(!number.looks_like_money && cell.len() >= SHORTEST_SERIAL);
            self.nonzero += times(!number.ungrouped().is_zero());
            self.negatives += times(number.ungrouped().is_negative());
        } else if date.is_none() {
            let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
            self.texts += times(letters > cell.bytes().filter(u8::is_ascii_digit).count());
            self.letters += letters * count;
            if self.distinct <= MAX_CODES && cell.len() <= LONGEST_CODE {
                let sense = code_sense(cell);
                self.currencies += times(Currency::named(cell).is_some());
                self.ins += times(sense.flow() == Some(Flow::In));
                self.outs += times(sense.flow() == Some(Flow::Out));
                self.kinds += times(
                    VALUES.covering(cell).is_some()
                        || !sense.is_empty() && cell.bytes().all(|b| b.is_ascii_alphabetic()),
                );
                self.statuses += times(sense.any(PENDING | FAILED | BOOKED));
            }
        }
    }

    /// What a lone letter means under this header: "C" is money out under "Cargo/Abono".
    pub fn flow_of_initial(&self, cell: &str) -> Option<Flow> {
        let letter = cell.parse::<char>().ok()?.to_ascii_lowercase();
        let mut flows = self.initials.iter().filter(|initial| initial.0 == letter);
        flows
            .next()
            .filter(|_| flows.next().is_none())
            .map(|initial| initial.1)
    }

    /// An amount from this column in whole units, if the header says that it counts cents.
    pub fn in_units(&self, value: Decimal) -> Decimal {
        if self.sense.any(CENTS) {
            value.hundredth()
        } else {
            value
        }
    }

    /// Whether `count` is most of the filled cells.
    pub fn mostly(&self, count: usize) -> bool {
        count * 2 > self.filled
    }

    pub fn is_full(&self) -> bool {
        self.filled * 10 >= self.rows * 9
    }

    pub fn is_dates(&self) -> bool {
        self.dates > 0 && self.dates * 2 >= self.filled
    }

    /// Numbers, nothing at all, or what is meant as amounts and is better refused than passed over.
    pub fn may_be_money(&self) -> bool {
        let is_named = self.sense.any(AMOUNT | IN | OUT)
            && !self.sense.any(TYPE)
            && self.has_digits == self.filled;
        (is_named || self.numbers * 2 >= self.filled)
            && !self.sense.any(DATE)
            && (!self.is_dates() && !self.mostly(self.serials)
                || self.sense.any(AMOUNT | IN | OUT | BALANCE))
    }

    /// How many rows have an amount here and none in `other`.
    pub fn fills_gaps_of(&self, other: &Self, records: &[Record<'_>]) -> usize {
        let has_amount = |record: &Record<'_>, at| {
            Number::parse(record.cell(at)).is_some_and(|number| !number.ungrouped().is_zero())
        };
        records
            .iter()
            .filter(|row| has_amount(row, self.at) && !has_amount(row, other.at))
            .count()
    }

    /// Whether this column says how money moved, and `other` says more about with whom.
    pub fn says_less_than(&self, other: &Self) -> bool {
        let is_description = other.sense.any(TEXT | PAYEE);
        if !other.mostly(other.texts) || other.mostly(other.kinds) || other.filled * 2 < self.rows {
            false
        } else if self.mostly(self.kinds) {
            other.distinct > self.distinct || is_description && other.distinct == self.distinct
        } else {
            is_description
                && !self.sense.any(PAYEE)
                && (1..=MAX_KINDS).contains(&self.distinct)
                && other.distinct >= self.distinct * TIMES_AS_VARIED
        }
    }

    pub fn is_text(&self) -> bool {
        self.letters > 0 && !self.mostly(self.numbers + self.dates + self.currencies)
    }
}

/// What a cell in a direction, type or status column means.
pub fn code_sense(cell: &str) -> Sense {
    match cell {
        "+" => IN,
        "-" | "−" => OUT,
        "/" => NEITHER,
        _ => VALUES.sense(cell),
    }
}

/// Of two amounts that each have a currency beside them, the one whose currency changes is foreign.
pub fn mark_foreign(profiles: &mut [Profile]) {
    let is_priced = |&(amount, currency): &(usize, usize)| {
        let (amount, currency) = (&profiles[amount], &profiles[currency]);
        amount.sense.any(AMOUNT)
            && !amount.sense.any(FEE | FOREIGN | BALANCE)
            && amount.is_full()
            && currency.is_full()
            && currency.mostly(currency.currencies)
    };
    let pairs: Vec<_> = (1..profiles.len())
        .map(|at| (at - 1, at))
        .filter(is_priced)
        .collect();
    let (steady, changing): (Vec<_>, Vec<_>) = pairs
        .into_iter()
        .partition(|&(_, currency)| profiles[currency].distinct == 1);
    if !steady.is_empty() {
        for at in changing.into_iter().flat_map(<[usize; 2]>::from) {
            profiles[at].sense = profiles[at].sense | FOREIGN;
        }
    }
}
