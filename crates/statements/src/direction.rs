//! Money in or money out.

use crate::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

impl Direction {
    /// The direction of an amount whose sign is settled. Zero counts as money in.
    pub fn of(amount: Decimal) -> Self {
        if amount.is_negative() {
            Self::Out
        } else {
            Self::In
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }

    /// The amount of a payment of `size` in this direction.
    pub fn signed(self, size: Decimal) -> Decimal {
        match self {
            Self::In => size,
            Self::Out => -size,
        }
    }
}
