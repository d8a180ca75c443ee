//! What can go wrong.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::query::MAX_VALUE_BYTES;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const ONLY_SELECT: &str =
    "Only one SELECT statement can run here, and only on the ledger's tables. Nothing was changed.";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("query sandbox error: {0}")]
    Sandbox(#[from] rusqlite::Error),
    #[error("a query's child process failed: {0}")]
    Child(std::io::Error),
    #[error("cannot find the open questions: {0}")]
    Questions(Box<dyn std::error::Error + Send + Sync>),
    #[error("a background task failed: {0}")]
    Task(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether to log this and show the user a general message instead.
    pub fn is_internal(&self) -> bool {
        match self {
            Self::Ledger(error) => error.is_internal(),
            Self::Query(_) => false,
            Self::Sandbox(_) | Self::Child(_) | Self::Questions(_) | Self::Task(_) => true,
        }
    }
}

/// Why a query gave no result, written for whoever wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum QueryError {
    #[error("{ONLY_SELECT}")]
    NotOneSelect,
    /// It would write, or read something other than the query tables.
    #[error("{ONLY_SELECT} The tables are: {schema}.")]
    NotAllowed { schema: String },
    #[error("{0}")]
    Refused(String),
    #[error("A value in the query is over {} KiB. Select less text.", MAX_VALUE_BYTES >> 10)]
    ValueTooLong,
    #[error("The query failed: {message}. The tables are: {schema}.")]
    Failed {
        message: String,
        schema: String,
        /// It has syntax or a function that SQLite lacks.
        is_other_dialect: bool,
    },
    #[error(
        "Some rows are in {currency}, and no exchange rate is known for them. Add a rate for \
         {currency}, or filter on rate_missing = 0 and say that those rows are left out."
    )]
    RateMissing { currency: String },
    #[error("The query ran for more than {0:?} and was stopped. Filter it further or simplify it.")]
    TimedOut(Duration),
    #[error(
        "The query needed too much memory and was stopped. Sort, group or join fewer rows, or \
         select less text."
    )]
    TooMuchMemory,
    #[error("The query was stopped.")]
    Cancelled,
}

impl QueryError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotOneSelect
            | Self::NotAllowed { .. }
            | Self::Refused(_)
            | Self::ValueTooLong => "query_refused",
            Self::Failed { .. } => "query_failed",
            Self::RateMissing { .. } => "rate_missing",
            Self::TimedOut(_) => "query_timeout",
            Self::TooMuchMemory => "query_too_large",
            Self::Cancelled => "query_cancelled",
        }
    }
}
