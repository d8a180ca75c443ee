//! Why a file cannot be imported.

use statements::ReadError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// The file was read, but cannot be taken. The message says what to do.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        match self {
            Self::Unreadable(_) | Self::Refused(_) => false,
            Self::Ledger(error) => error.is_internal(),
            Self::Task(_) => true,
        }
    }

    /// Whether the ledger changed after the preview.
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Ledger(ledger::Error::Stale { .. }))
    }

    /// Whether naming the file's currency may let it in.
    pub fn is_about_currency(&self) -> bool {
        self.to_string().contains("currency")
    }
}

/// An [`Error::Refused`] from a format string.
macro_rules! refused {
    ($($message:tt)*) => { $crate::Error::Refused(format!($($message)*)) };
}
pub(crate) use refused;
