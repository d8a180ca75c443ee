//! The meanings that the word lists give to words. Each is a constant, and `|` makes a set of them.

use std::ops::{BitOr, BitOrAssign};

use crate::direction::Direction;

/// A set of meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sense(u128);

/// Gives each name a constant with a bit of its own, and lets the word lists use the name.
macro_rules! senses {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[expect(clippy::upper_case_acronyms, reason = "the names are those of the constants")]
        enum Bit { $($name),* }

        $($(#[$doc])* pub const $name: Sense = Sense(1 << Bit::$name as u64);)*

        impl Sense {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some($name),)*
                    _ => None,
                }
            }
        }
    };
}

senses! {
    // Dates
    DATE,
    /// Booked, as in "Posting date".
    POSTED,
    /// Beside `DATE` the value date, and alone an amount.
    VALUE,
    /// A date that is not the transaction's: due, expiry or export.
    DUE,
    YEAR,
    MONTH,
    DAY,

    // Money
    AMOUNT,
    /// After fees.
    NET,
    /// Before fees.
    GROSS,
    TOTAL,
    OUT,
    IN,
    /// Neither money in nor money out.
    NEITHER,
    BALANCE,
    FEE,
    /// Counted in hundredths.
    CENTS,
    /// A number that is not the amount: a rate, a quantity, a tax or a limit.
    MEASURE,
    /// Of exchange.
    RATE,
    CURRENCY,
    /// In the currency that was paid in.
    FOREIGN,
    /// In the account's currency.
    BILLED,

    // Loans, investments and wallets
    PRINCIPAL,
    INTEREST,
    ESCROW,
    /// Names or counts shares.
    SECURITY,
    /// What a wallet's payment was paid from.
    FUNDING,
    WALLET,

    // Parties and accounts
    PAYEE,
    PAYER,
    /// The other party's, as in "Counter account".
    OTHER,
    /// About the account's holder, such as a name or an address.
    HOLDER,
    /// Which of the people who share a card or an app made the payment.
    PERSON,
    /// The side that money leaves.
    SOURCE,
    /// The side that money reaches.
    TARGET,
    ACCOUNT,
    /// What only a bank account has, such as an IBAN or a cheque.
    BANK,
    CARD,

    // Texts and codes
    /// A description.
    TEXT,
    NOTE,
    CATEGORY,
    TYPE,
    /// How it was paid, which says nothing of to whom.
    METHOD,
    /// A transaction in several parts.
    SPLIT,
    NUMBER,
    ID,
    STATUS,
    PENDING,
    FAILED,
    BOOKED,
    YES,
    TRANSFER,
    /// Between currencies.
    EXCHANGE,
    /// A payment that pays off a card.
    REPAYMENT,

    // Rows that state a balance or a total
    OPENING,
    CLOSING,
    /// With the overdraft, and less what is pending.
    AVAILABLE,
    /// As in "New balance".
    NEW,
    /// A statement or an invoice. With `REPAYMENT`, words that only a card's statement uses.
    BILL,
    TURNOVER,
    /// A word that is known but adds nothing.
    FILLER,
}

impl Sense {
    pub const NONE: Self = Self(0);

    /// Whether it has at least one of these meanings.
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    /// Whether it has all of these meanings, and perhaps more.
    pub fn all(self, of: Self) -> bool {
        self.0 & of.0 == of.0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The direction, if exactly one is meant.
    pub fn direction(self) -> Option<Direction> {
        if self.all(IN | OUT) {
            None
        } else if self.any(IN) {
            Some(Direction::In)
        } else if self.any(OUT) {
            Some(Direction::Out)
        } else {
            None
        }
    }
}

impl BitOr for Sense {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Sense {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
