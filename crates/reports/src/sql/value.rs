//! What is known of an expression's value.

use crate::unit::Unit;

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
}

impl Value {
    pub fn unit(self) -> Unit {
        match self {
            Self::Of(unit) => unit,
            _ => Unit::Typed,
        }
    }

    pub fn is_from_ledger(self) -> bool {
        matches!(self, Self::Of(_))
    }

    /// One or the other, as from `CASE`, `COALESCE` or `UNION`.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, value) | (value, Self::Nothing) => value,
            // Nobody could tell the calculated values from the ledger's, so none can be trusted.
            (Self::Calculated, _) | (_, Self::Calculated) => Self::Calculated,
            (Self::Of(_), _) | (_, Self::Of(_)) => Self::Of(self.unit().max(other.unit())),
            _ if self == other => self,
            _ => Self::Typed,
        }
    }

    /// Made of both, as by `+` or `||`.
    pub fn with(self, other: Self) -> Self {
        if self.is_from_ledger() || other.is_from_ledger() {
            Self::Of(self.unit().max(other.unit()))
        } else {
            Self::Calculated
        }
    }

    /// After a function that changes the value and keeps its unit.
    pub fn transformed(self) -> Self {
        match self {
            Self::Nothing | Self::Of(_) => self,
            _ => Self::Calculated,
        }
    }
}
