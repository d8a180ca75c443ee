//! What can go wrong.

use crate::sandbox::QueryError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("query sandbox error: {0}")]
    Sandbox(#[from] rusqlite::Error),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        match self {
            Self::Ledger(error) => error.is_internal(),
            Self::Query(_) => false,
            Self::Sandbox(_) | Self::Task(_) => true,
        }
    }
}
