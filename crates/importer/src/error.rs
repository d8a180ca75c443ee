//! Why a file cannot be imported. Each message for the user says what to do.

use ledger::Currency;
use pdf_text::PdfError;
use statements::{Decimal, ReadError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("{0} Nothing was imported.")]
    Pdf(#[from] PdfError),
    #[error("The file's currency {code:?} is not one that Bursar knows. Nothing was imported.")]
    UnknownCurrency { code: String },
    #[error(
        "Line {line}: {amount} is no amount in {currency}, which has {} decimals (if the file is in \
         another currency, say which). Nothing was imported. Correct or remove that line and try again.",
        currency.exponent()
    )]
    TooManyDecimals {
        line: u32,
        amount: Decimal,
        currency: Currency,
    },
    #[error(
        "The file holds more than {limit} accounts. Nothing was imported. Check which column is \
         read as the account, or download one account at a time."
    )]
    TooManyAccounts { limit: usize },
    #[error(
        "This file is already in {account}, with its dates, amounts or accounts read another way. \
         Nothing was imported. Undo that import first."
    )]
    ImportedDifferently { account: String },
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        match self {
            Self::Ledger(error) => error.is_internal(),
            Self::Task(_) => true,
            Self::Unreadable(_)
            | Self::Pdf(_)
            | Self::UnknownCurrency { .. }
            | Self::TooManyDecimals { .. }
            | Self::TooManyAccounts { .. }
            | Self::ImportedDifferently { .. } => false,
        }
    }

    /// Whether the ledger changed after the preview.
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Ledger(ledger::Error::Stale { .. }))
    }

    pub fn wants_password(&self) -> bool {
        matches!(
            self,
            Self::Pdf(PdfError::NeedsPassword | PdfError::WrongPassword)
        )
    }

    /// Whether naming the file's currency, or its currency column, may let it in.
    pub fn is_about_currency(&self) -> bool {
        matches!(
            self,
            Self::UnknownCurrency { .. }
                | Self::TooManyDecimals { .. }
                | Self::Unreadable(
                    ReadError::UnknownCurrency { .. } | ReadError::UnclearAmount { .. }
                )
        )
    }
}
