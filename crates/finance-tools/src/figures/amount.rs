//! An amount of money as it is written, and which values it can stand for.

use std::ops::{Range, RangeInclusive};

use super::currencies::Currencies;

pub(super) const HALF_CENT: f64 = 0.005;
const HALF_MILL: f64 = 0.0005;
const FLOAT_NOISE: f64 = 1e-6;

#[derive(Debug, Clone)]
pub(super) struct Amount {
    pub range: Range<usize>,
    /// Without its sign: "spent $5" and "-$5" say the same.
    pub value: f64,
    /// The reading with three decimals, where there may be one.
    pub other_value: Option<f64>,
    /// Half of the last place written.
    pub tolerance: f64,
    pub currencies: Option<Currencies>,
    /// As in "you spent $5", and not "more than $5" or "a $5 fare".
    pub is_stated_as_fact: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Precision {
    ToTheCent,
    /// A value may be rounded to the last place written.
    AsWritten,
}

impl Amount {
    /// Each value that it may be read as.
    pub fn readings(&self) -> impl Iterator<Item = f64> + use<> {
        std::iter::once(self.value).chain(self.other_value)
    }

    pub fn fits(&self, value: f64, precision: Precision) -> bool {
        self.spans(precision).any(|span| span.contains(&value))
    }

    /// The values that fit each reading.
    pub fn spans(&self, precision: Precision) -> impl Iterator<Item = RangeInclusive<f64>> + use<> {
        let tolerance = match precision {
            Precision::ToTheCent => self.tolerance.min(HALF_CENT),
            Precision::AsWritten => self.tolerance,
        };
        let around = |written: f64, tolerance: f64| {
            written - tolerance - FLOAT_NOISE..=written + tolerance + FLOAT_NOISE
        };
        let other = self.other_value.map(|other| around(other, HALF_MILL));
        std::iter::once(around(self.value, tolerance)).chain(other)
    }
}
