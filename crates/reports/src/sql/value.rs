//! What is known of an expression's value.

use crate::unit::{Denomination, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    /// NULL or 0, which suit any unit.
    Nothing,
    /// This number, written in the query.
    Constant(f64),
    /// A text written in the query, or one of several numbers.
    Typed,
    /// Worked out from typed values alone, so it may equal none of them.
    Calculated,
    /// From the ledger.
    Of(Unit),
    /// Money over a typed number. `total / 12` is money, but `total / 500` may go on to be
    /// multiplied by 100, and is then a percentage.
    Quotient {
        denomination: Denomination,
        is_times_hundred: bool,
    },
}

impl Value {
    pub fn unit(self) -> Unit {
        match self {
            Self::Of(unit) => unit,
            Self::Quotient {
                is_times_hundred: true,
                ..
            } => Unit::Percentage,
            Self::Quotient { denomination, .. } => Unit::Money(denomination),
            _ => Unit::Typed,
        }
    }

    pub fn is_from_ledger(self) -> bool {
        matches!(self, Self::Of(_) | Self::Quotient { .. })
    }

    /// One or the other, as from `CASE`, `COALESCE` or `UNION`.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, value) | (value, Self::Nothing) => value,
            // Nobody could tell the calculated values from the ledger's, so none can be trusted.
            (Self::Calculated, _) | (_, Self::Calculated) => Self::Calculated,
            _ if self == other => self,
            _ if self.is_from_ledger() || other.is_from_ledger() => self.mixed_with(other),
            _ => Self::Typed,
        }
    }

    /// Made of both, as by `+` or `||`.
    pub fn with(self, other: Self) -> Self {
        match (self.is_from_ledger(), other.is_from_ledger()) {
            (true, true) => self.mixed_with(other),
            (true, false) => self,
            (false, true) => other,
            (false, false) => Self::Calculated,
        }
    }

    /// Of two units, the one that takes precedence.
    fn mixed_with(self, other: Self) -> Self {
        Self::Of(self.unit().max(other.unit()))
    }

    /// After a function that changes the value and keeps its unit.
    pub fn transformed(self) -> Self {
        match self {
            Self::Nothing | Self::Of(_) | Self::Quotient { .. } => self,
            _ => Self::Calculated,
        }
    }
}
