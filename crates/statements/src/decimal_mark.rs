//! Works out whether a file marks its decimals with a point or a comma.

use std::cmp::Ordering;

use crate::currency::Currency;
use crate::number::{Mark, Number, Shape};
use crate::{Decimal, ReadError};

/// Currencies that are usually written with a decimal point.
const WRITTEN_WITH_POINT: [&str; 6] = ["USD", "GBP", "CAD", "AUD", "NZD", "INR"];

/// What a file's amounts show about its decimal mark.
#[derive(Default)]
pub struct MarkEvidence {
    proving_point: usize,
    proving_comma: usize,
    /// Some amount other than zero has no decimals.
    has_whole: bool,
    first_unclear: Option<Unclear>,
}

/// An amount such as 1.250.
#[derive(Clone, Copy)]
struct Unclear {
    line: u32,
    mark: Mark,
    face_value: Decimal,
}

impl MarkEvidence {
    pub fn add(&mut self, number: &Number, line: u32) {
        let face_value = number.face_value;
        match number.shape {
            Shape::Whole => self.has_whole |= !face_value.is_zero(),
            Shape::Proves(Mark::Point) => self.proving_point += 1,
            Shape::Proves(Mark::Comma) => self.proving_comma += 1,
            Shape::Unclear(mark) => {
                self.first_unclear.get_or_insert(Unclear {
                    line,
                    mark,
                    face_value,
                });
            }
        }
    }

    /// The decimal mark that most amounts prove.
    pub fn proven(&self) -> Option<Mark> {
        match self.proving_point.cmp(&self.proving_comma) {
            Ordering::Greater => Some(Mark::Point),
            Ordering::Less => Some(Mark::Comma),
            Ordering::Equal => None,
        }
    }

    /// The decimal mark, given the currency that the file names and the one that the user chose.
    pub fn decimal_mark(
        &self,
        named: Option<Currency>,
        chosen: Option<Currency>,
    ) -> Result<Mark, ReadError> {
        // With no unclear amount, either mark gives the same values.
        let Some(unclear) = self.first_unclear else {
            return Ok(Mark::Point);
        };
        if let Some(proven) = self.proven() {
            return Ok(proven);
        }
        if named.or(chosen).is_some_and(Currency::has_three_decimals) {
            return Ok(if self.has_whole {
                Mark::Point
            } else {
                unclear.mark
            });
        }

        let chosen_may_group_with_point =
            chosen.is_some_and(|chosen| !WRITTEN_WITH_POINT.contains(&chosen.code()));
        let groups_thousands = unclear.mark == Mark::Comma
            || self.has_whole
            || named.is_some()
            || chosen_may_group_with_point;
        if groups_thousands {
            return Ok(unclear.mark.other());
        }
        Err(ReadError::UnclearAmount {
            line: unclear.line,
            as_decimal: unclear.face_value,
            as_thousands: unclear.face_value.times_1000(),
        })
    }
}
