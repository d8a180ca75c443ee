//! Why a command was not carried out.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Also when it belongs to someone else.
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("An answer is still being written in this chat. Wait for it, or stop it.")]
    Busy,
    #[error("This request has already been decided.")]
    AlreadyDecided,
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("a stored record cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
}
