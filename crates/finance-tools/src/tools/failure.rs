//! Other crates' errors as tool results.

use agent::ToolError;
use reports::QueryError;

const INVALID: &str = "invalid_arguments";

/// Lets `?` take the errors of a tool, the ledger, a query and an import alike.
pub(crate) struct Failure(pub ToolError);

impl From<ToolError> for Failure {
    fn from(error: ToolError) -> Self {
        Self(error)
    }
}

impl From<Failure> for ToolError {
    fn from(Failure(error): Failure) -> Self {
        error
    }
}

impl From<ledger::Error> for Failure {
    fn from(error: ledger::Error) -> Self {
        if error.is_internal() {
            Self(ToolError::internal(error))
        } else {
            Self(refused(error))
        }
    }
}

impl From<reports::Error> for Failure {
    fn from(error: reports::Error) -> Self {
        match error {
            reports::Error::Ledger(error) => error.into(),
            reports::Error::Query(error) => Self(query_error(&error)),
            error => Self(ToolError::internal(error)),
        }
    }
}

impl From<importer::Error> for Failure {
    fn from(error: importer::Error) -> Self {
        if error.is_internal() {
            Self(ToolError::internal(error))
        } else {
            Self(refused(error))
        }
    }
}

pub(crate) fn tool_error(error: impl Into<Failure>) -> ToolError {
    let Failure(error) = error.into();
    error
}

/// `message` says what to send instead.
pub(crate) fn invalid(message: impl ToString) -> ToolError {
    ToolError::new(INVALID, message)
}

/// `reason` was written for the user.
fn refused(reason: impl ToString) -> ToolError {
    ToolError::plain(INVALID, reason)
}

fn query_error(error: &QueryError) -> ToolError {
    let for_user = match error {
        QueryError::Failed { message, .. } => format!("The query failed: {message}."),
        QueryError::RateMissing { currency } => format!(
            "Some rows are in {currency}, and no exchange rate is known for them. Add a rate for \
             {currency} in Settings."
        ),
        QueryError::TimedOut(_) => "The query took too long and was stopped.".into(),
        QueryError::TooMuchMemory => "The query needed too much memory and was stopped.".into(),
        QueryError::Cancelled => error.to_string(),
        _ => "The query was refused.".into(),
    };
    ToolError::new(error.code(), error).for_user(for_user)
}

/// `fact` says where the document is.
pub(crate) fn already_logged(fact: &str) -> ToolError {
    let message = format!("{fact} Tell the user, and do not record it with another tool.");
    ToolError::new("already_logged", message).for_user(fact)
}
