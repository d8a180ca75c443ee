//! The Type field of a transaction's form.

use ledger::{Currency, Locale, Money, Transaction, TransactionType};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Error, Result};

/// A type and a direction together, so that an amount needs no sign.
#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Movement {
    Expense,
    Refund,
    Income,
    IncomeReturned,
    TransferOut,
    TransferIn,
}

impl Movement {
    pub fn from_field(value: &str) -> Result<Self> {
        value.parse().map_err(|_| Error::refused("Choose a type."))
    }

    pub fn of(row: &Transaction) -> Self {
        match row.kind {
            TransactionType::Expense if row.flow > 0 => Self::Refund,
            TransactionType::Expense => Self::Expense,
            TransactionType::Income if row.flow < 0 => Self::IncomeReturned,
            TransactionType::Income => Self::Income,
            TransactionType::Transfer if row.flow > 0 => Self::TransferIn,
            TransactionType::Transfer => Self::TransferOut,
        }
    }

    pub fn value(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Expense => "Expense",
            Self::Refund => "Refund",
            Self::Income => "Income",
            Self::IncomeReturned => "Income paid back",
            Self::TransferOut => "Transfer out",
            Self::TransferIn => "Transfer in",
        }
    }

    pub fn kind(self) -> TransactionType {
        match self {
            Self::Expense | Self::Refund => TransactionType::Expense,
            Self::Income | Self::IncomeReturned => TransactionType::Income,
            Self::TransferOut | Self::TransferIn => TransactionType::Transfer,
        }
    }

    /// Reads an amount that was typed with no sign, and gives it the sign that a draft expects.
    pub fn amount(self, typed: &str, currency: Currency, locale: &Locale) -> Result<Money> {
        let size = Money::parse_in(typed, currency, locale)?;
        if size.minor < 0 {
            return Err(Error::refused(
                "Write the amount without a sign. The type says which way the money went.",
            ));
        }
        Ok(match self {
            Self::Expense | Self::Income | Self::TransferIn => size,
            Self::Refund | Self::IncomeReturned | Self::TransferOut => -size,
        })
    }
}
