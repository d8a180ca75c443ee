//! What each column's header says and what its cells hold.

use std::collections::HashMap;

use super::codes::{code_sense, is_nothing, is_null};
use super::grid::Record;
use super::header::{Header, Initials};
use crate::currency::Currency;
use crate::direction::Direction;
use crate::number::{Number, is_nonzero};
use crate::text::{count_digits, fold};
use crate::words::VALUES;
use crate::words::sense::*;
use crate::{Decimal, date};

/// A column with more different values than this holds free text, not codes.
const MAX_CODES: usize = 30;
const LONGEST_CODE: usize = 40;
const SHORTEST_SERIAL: usize = 9;

/// One column, measured on a sample of its table's transactions.
#[derive(Default)]
pub struct Profile {
    pub index: usize,
    /// What its header means.
    pub header: Sense,
    /// Its header, folded.
    pub name: String,
    pub header_currency: Option<Currency>,
    pub header_initials: Initials,
    pub heads_merchant_codes: bool,

    /// The size of the sample.
    pub rows: usize,
    /// How many different values it has.
    pub distinct: usize,
    /// The letters in all cells that are neither dates nor numbers.
    pub letters: usize,

    // The rest are counts of cells.
    pub filled: usize,
    pub dates: usize,
    pub with_digits: usize,
    pub numbers: usize,
    /// Numbers with a sign, a mark or a currency.
    pub money_like: usize,
    /// Runs of digits too long to be likely amounts.
    serials: usize,
    pub nonzero: usize,
    pub negatives: usize,
    /// Cells with more letters than digits.
    pub texts: usize,
    pub currencies: usize,
    pub in_codes: usize,
    pub out_codes: usize,
    pub statuses: usize,
    /// Cells that only give a direction or a kind of payment.
    pub payment_kinds: usize,
}

/// A profile for each of `names`.
pub fn profiles(names: &[String], sample: &[Record<'_>]) -> Vec<Profile> {
    let mut profiles: Vec<Profile> = names
        .iter()
        .enumerate()
        .map(|(index, name)| Profile::new(index, name, sample))
        .collect();
    mark_foreign(&mut profiles);
    super::wallet::mark_funding_source(&mut profiles, sample);
    profiles
}

impl Profile {
    fn new(index: usize, name: &str, sample: &[Record<'_>]) -> Self {
        let Header { sense, currency } = Header::of(name);
        let mut profile = Self {
            index,
            header: sense,
            name: fold(name),
            header_currency: currency,
            heads_merchant_codes: super::merchant_codes::is_header(name),
            rows: sample.len(),
            ..Self::default()
        };
        let heads_directions = sense.all(IN | OUT);
        if heads_directions {
            profile.header_initials = Initials::of(name);
        }

        let mut occurrences: HashMap<&str, usize> = HashMap::new();
        for record in sample {
            let cell = record.cell(index);
            let is_empty = is_nothing(cell) || is_null(cell);
            if !is_empty || cell == "-" {
                *occurrences.entry(cell).or_default() += 1;
            }
        }
        let dash_is_direction = heads_directions || occurrences.contains_key("+");
        if !dash_is_direction {
            occurrences.remove("-");
        }
        profile.distinct = occurrences.len();
        for (cell, times) in occurrences {
            profile.count_cell(cell, times);
        }
        profile
    }

    fn count_cell(&mut self, cell: &str, times: usize) {
        self.filled += times;
        if cell.contains(char::is_numeric) {
            self.with_digits += times;
        }
        let is_date = if self.header.any(DATE) {
            date::parse_expected(cell).is_some() || date::parse_without_year(cell).is_some()
        } else {
            date::is_date(cell)
        };
        if is_date {
            self.dates += times;
        }
        // A cell such as 20260201 counts as both a date and a number.
        if let Some(number) = Number::parse(cell) {
            self.count_number(cell, number, times);
        } else if !is_date {
            self.count_text(cell, times);
        }
    }

    fn count_number(&mut self, cell: &str, number: Number, times: usize) {
        self.numbers += times;
        if number.looks_like_money {
            self.money_like += times;
        } else if cell.len() >= SHORTEST_SERIAL {
            self.serials += times;
        }
        if !number.face_value.is_zero() {
            self.nonzero += times;
        }
        if number.face_value.is_negative() {
            self.negatives += times;
        }
    }

    fn count_text(&mut self, cell: &str, times: usize) {
        let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
        self.letters += letters * times;
        if letters > count_digits(cell) {
            self.texts += times;
        }
        if self.distinct <= MAX_CODES && cell.len() <= LONGEST_CODE {
            self.count_code(cell, times);
        }
    }

    fn count_code(&mut self, cell: &str, times: usize) {
        if Currency::named(cell).is_some() {
            self.currencies += times;
        }
        let sense = code_sense(cell);
        match sense.direction() {
            Some(Direction::In) => self.in_codes += times,
            Some(Direction::Out) => self.out_codes += times,
            None => {}
        }
        if sense.any(PENDING | FAILED | BOOKED) {
            self.statuses += times;
        }
        let is_one_known_word = !sense.is_empty() && cell.bytes().all(|b| b.is_ascii_alphabetic());
        if is_one_known_word || VALUES.sense_if_all_known(cell).is_some() {
            self.payment_kinds += times;
        }
    }

    /// An amount from this column in whole units, if the header says that it counts cents.
    pub fn in_units(&self, value: Decimal) -> Decimal {
        if self.header.any(CENTS) {
            value.divided_by_100()
        } else {
            value
        }
    }

    /// Whether `count` is most of the filled cells.
    pub fn mostly(&self, count: usize) -> bool {
        count * 2 > self.filled
    }

    /// Whether at least nine cells in ten are filled.
    pub fn is_full(&self) -> bool {
        self.filled * 10 >= self.rows * 9
    }

    pub fn is_next_to(&self, other: &Self) -> bool {
        self.index.abs_diff(other.index) == 1
    }

    pub fn is_dates(&self) -> bool {
        self.dates > 0 && self.dates * 2 >= self.filled
    }

    /// Whether it has letters, and is not numbers, dates or currencies.
    pub fn is_text(&self) -> bool {
        self.letters > 0 && !self.mostly(self.numbers + self.dates + self.currencies)
    }

    /// Whether most cells have more letters than digits, as names do and account numbers do not.
    pub fn is_mostly_words(&self) -> bool {
        self.mostly(self.texts)
    }

    /// Whether it gives the principal, the interest or another `part` of a loan's payments.
    pub fn holds_part_of_payment(&self, part: Sense) -> bool {
        self.header.any(part) && !self.header.any(BALANCE) && self.numbers > 0
    }

    pub fn may_be_money(&self) -> bool {
        // An empty column counts too.
        let holds_numbers = self.numbers * 2 >= self.filled;
        // Amounts that cannot be read are better refused than passed over.
        let is_meant_as_amounts = self.header.any(AMOUNT | IN | OUT)
            && !self.header.any(TYPE)
            && self.with_digits == self.filled;
        let looks_like_dates_or_ids = self.is_dates() || self.mostly(self.serials);
        let is_named_as_money = self.header.any(AMOUNT | IN | OUT | BALANCE);
        let is_something_else =
            self.header.any(DATE) || (looks_like_dates_or_ids && !is_named_as_money);
        (holds_numbers || is_meant_as_amounts) && !is_something_else
    }

    /// How many rows have an amount here and none in `other`.
    pub fn gaps_filled_in(&self, other: &Self, sample: &[Record<'_>]) -> usize {
        let fills_gap = |record: &&Record<'_>| {
            is_nonzero(record.cell(self.index)) && !is_nonzero(record.cell(other.index))
        };
        sample.iter().filter(fills_gap).count()
    }

    /// Whether it has amounts, and only in rows where `other` has none.
    pub fn takes_turns_with(&self, other: &Self, sample: &[Record<'_>]) -> bool {
        self.nonzero > 0 && self.gaps_filled_in(other, sample) == self.nonzero
    }
}

/// Of two amounts that each have a currency beside them, the one whose currency changes is foreign.
fn mark_foreign(profiles: &mut [Profile]) {
    let currency_columns: Vec<usize> = (1..profiles.len())
        .filter(|&index| is_amount_and_currency(&profiles[index - 1], &profiles[index]))
        .collect();
    let has_home_currency = currency_columns
        .iter()
        .any(|&index| profiles[index].distinct == 1);
    for index in currency_columns {
        if has_home_currency && profiles[index].distinct != 1 {
            profiles[index - 1].header |= FOREIGN;
            profiles[index].header |= FOREIGN;
        }
    }
}

fn is_amount_and_currency(left: &Profile, right: &Profile) -> bool {
    let is_amount = left.header.any(AMOUNT) && !left.header.any(FEE | FOREIGN | BALANCE);
    let is_currency = right.mostly(right.currencies);
    is_amount && is_currency && left.is_full() && right.is_full()
}
