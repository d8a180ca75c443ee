//! What can go wrong.

use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("cannot use {path}: {source}")]
    File {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("DATABASE_URL must start with postgres://. Leave it unset to use SQLite.")]
    UnsupportedUrl,
    #[error(
        "This database was written by a newer Bursar (format {found}; this one knows {known}). \
         It was not touched. Upgrade Bursar to open it."
    )]
    TooNew { found: i64, known: i64 },
    #[error("PostgreSQL does not answer. Check that it is running, and its host and port.")]
    Unreachable,
    #[error(
        "This file is not a whole Bursar backup: it is damaged, cut short or of another kind. \
         Use a file that `bursar backup` wrote."
    )]
    NotABackup,
    #[error("A user name is 1 to 64 letters, digits, dots, hyphens, underscores or @.")]
    BadUserName,
    #[error("There is already a user called {0}.")]
    UserExists(String),
    #[error("Other people use this server, so one of them must become its owner.")]
    NeedsNewOwner,
    #[error("{0} is not the owner, and so cannot hand the server over.")]
    NotTheOwner(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

/// Whether the database reported this error code.
pub(crate) fn has_code(error: &sqlx::Error, code: &str) -> bool {
    let found = error.as_database_error().and_then(|error| error.code());
    found.is_some_and(|found| found == code)
}
