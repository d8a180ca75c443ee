//! What can go wrong. Every message but a database's is written for the user.

use crate::QueryError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. The message says what to do.
    #[error("{0}")]
    Invalid(String),
    /// The ledger no longer is as the change set expects.
    #[error(
        "The ledger changed after this was previewed: {reason}. Nothing was saved. Preview it again."
    )]
    Stale {
        reason: String,
        /// The table and id of the row at fault, if known.
        row: Option<(&'static str, i64)>,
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
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("a stored change cannot be read: {0}")]
    Unreadable(String),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("query sandbox error: {0}")]
    Sandbox(#[from] rusqlite::Error),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        matches!(
            self,
            Self::Unreadable(_) | Self::Database(_) | Self::Sandbox(_) | Self::Task(_)
        )
    }
}

/// An [`Error::Invalid`] from a format string.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
