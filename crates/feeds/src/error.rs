//! What can go wrong. No message holds a secret or an address, which may hold one.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user must do something, and the message says what.
    #[error("{0}")]
    Refused(String),
    /// It may pass by itself.
    #[error("{0}")]
    Unavailable(String),
    #[error(
        "{provider} allows {limit} requests a day, and they are used up. Try again in {}.",
        ledger::text::counted(*.hours, "hour", "hours")
    )]
    OverQuota {
        provider: &'static str,
        limit: usize,
        hours: usize,
    },
    #[error("There is no such connection.")]
    NotFound,
    #[error("The connection was changed elsewhere at the same time. Try again.")]
    Changed,
    #[error(transparent)]
    Importer(#[from] importer::Error),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
}

impl From<ledger::Error> for Error {
    fn from(error: ledger::Error) -> Self {
        Self::Importer(error.into())
    }
}

impl Error {
    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::Refused(message.into())
    }

    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        match self {
            Self::Importer(error) => error.is_internal(),
            Self::Database(_) => true,
            _ => false,
        }
    }

    fn is_overtaken(&self) -> bool {
        match self {
            Self::Importer(error) => error.is_stale(),
            Self::Changed => true,
            _ => false,
        }
    }
}

/// Does `work` again while other changes get in first.
pub(crate) async fn retrying<T, Work>(work: impl Fn() -> Work) -> Result<T>
where
    Work: Future<Output = Result<T>>,
{
    const MAX_ATTEMPTS: usize = 8;
    for _ in 1..MAX_ATTEMPTS {
        match work().await {
            Err(error) if error.is_overtaken() => {}
            result => return result,
        }
    }
    work().await
}
