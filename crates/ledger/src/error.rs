//! What can go wrong. Every message but a database's is written for the user.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. The message says what to do.
    #[error("{0}")]
    Invalid(String),
    /// One side of a transfer between currencies has no amount.
    #[error("{account} is in {currency}. Give the amount there too.")]
    NeedsOtherAmount {
        account: String,
        currency: &'static str,
    },
    /// The ledger no longer is as the change set expects.
    #[error(
        "The ledger changed after this was previewed: {reason}. Nothing was saved. Preview it again."
    )]
    Stale {
        reason: String,
        /// The row in the way, if known.
        row: Option<RowKey>,
    },
    /// A later change stands in the way of an undo.
    #[error("{0}")]
    Conflict(String),
    #[error("There is no {noun} with the id {id}. It may have been deleted; look it up again.")]
    NoSuchRow { noun: &'static str, id: i64 },
    #[error("There is no such change.")]
    NoSuchChange,
    #[error("That change has already been undone.")]
    AlreadyUndone,
    #[error("There is nothing to undo.")]
    NothingToUndo,
    #[error("a stored change cannot be read: {0}")]
    Unreadable(String),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
}

/// Names a row of any table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowKey {
    pub(crate) table: &'static str,
    pub(crate) id: i64,
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        matches!(self, Self::Unreadable(_) | Self::Database(_))
    }

    pub fn stale(reason: impl Into<String>) -> Self {
        Self::Stale {
            reason: reason.into(),
            row: None,
        }
    }
}

/// An [`Error::Invalid`] from a format string.
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
