//! Tells amounts from the other numbers on a page.

use crate::Decimal;
use crate::currency::Currency;
use crate::date::parse_without_year;
use crate::direction::Direction;
use crate::number::{Mark, Number, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Amount {
    /// Never negative.
    pub size: Decimal,
    pub sign: Sign,
    pub currency: Option<Currency>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    None,
    Plus,
    /// A minus or brackets.
    Minus,
    /// A word such as `CR`.
    Word(Direction),
}

impl Amount {
    /// As a balance, with money owed negative. A card or a loan prints what is owed with no sign.
    pub fn as_balance(self, is_debt: bool) -> Decimal {
        match self.sign {
            Sign::Word(direction) => direction.signed(self.size),
            Sign::Minus => self.size.negated_if(!is_debt),
            Sign::None | Sign::Plus => self.size.negated_if(is_debt),
        }
    }
}

/// For a message: with two decimals, unless it has none or more.
pub fn in_words(amount: Decimal) -> String {
    let has_one_decimal = amount.to_minor(1).is_some() && amount.to_minor(0).is_none();
    format!("{amount}{}", if has_one_decimal { "0" } else { "" })
}

/// How a statement writes all its amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub decimal_mark: Mark,
    decimals: usize,
}

impl Notation {
    /// The notation of most of the numbers that show one.
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let shown: Vec<Self> = words.filter_map(Self::shown_by).collect();
        // Amounts such as 1.250 look whole, so fewer that prove their decimals outweigh them.
        let weight = |notation: &Self| {
            let count = shown.iter().filter(|&other| other == notation).count();
            count * if notation.decimals == 0 { 1 } else { 3 }
        };
        let all = [0, 3, 2].into_iter().flat_map(|decimals| {
            [Mark::Comma, Mark::Point].map(|decimal_mark| Self {
                decimal_mark,
                decimals,
            })
        });
        all.max_by_key(weight).expect("there are six notations")
    }

    fn shown_by(word: &str) -> Option<Self> {
        if is_dotted_day(word.trim_end_matches('.')) {
            return None;
        }
        let decimal_mark = match Number::parse(word)?.shape {
            Shape::Whole => return None,
            Shape::Proves(mark) => mark,
            Shape::Unclear(mark) => mark.other(),
        };
        Some(Self {
            decimal_mark,
            decimals: decimals(word, decimal_mark),
        })
    }

    /// Reads text that is written as this statement's amounts are.
    pub fn amount(self, text: &str) -> Option<Amount> {
        let number = Number::parse(text)?;
        let is_written_alike = decimals(text, self.decimal_mark) == self.decimals
            && number.shape != Shape::Proves(self.decimal_mark.other());
        (is_written_alike && number.looks_like_money).then(|| self.amount_of(number))
    }

    /// Reads any number, for a cell that stands in a column of amounts.
    pub fn amount_in_column(self, text: &str) -> Option<Amount> {
        Number::parse(text).map(|number| self.amount_of(number))
    }

    fn amount_of(self, number: Number) -> Amount {
        let value = number.value(self.decimal_mark);
        let sign = match number.direction {
            Some(direction) => Sign::Word(direction),
            None if value.is_negative() => Sign::Minus,
            None if number.has_plus => Sign::Plus,
            None => Sign::None,
        };
        Amount {
            size: value.abs(),
            sign,
            currency: number.currency,
        }
    }
}

/// As is 24.12, which may also be an amount.
pub fn is_dotted_day(word: &str) -> bool {
    word.len() == 5 && word.find('.') == Some(2) && parse_without_year(word).is_some()
}

/// How many digits follow the decimal mark.
fn decimals(text: &str, decimal_mark: Mark) -> usize {
    let symbol = match decimal_mark {
        Mark::Point => '.',
        Mark::Comma => ',',
    };
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let before_digits = number.trim_end_matches(|c: char| c.is_ascii_digit());
    if before_digits.ends_with(symbol) {
        number.len() - before_digits.len()
    } else {
        0
    }
}
