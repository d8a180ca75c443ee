//! Other crates' errors as tool results.

use agent::ToolError;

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
            Self(invalid(error))
        }
    }
}

impl From<reports::Error> for Failure {
    fn from(error: reports::Error) -> Self {
        match error {
            reports::Error::Ledger(error) => error.into(),
            reports::Error::Query(error) => Self(ToolError::new(error.code(), error)),
            error => Self(ToolError::internal(error)),
        }
    }
}

impl From<importer::Error> for Failure {
    fn from(error: importer::Error) -> Self {
        if error.is_internal() {
            Self(ToolError::internal(error))
        } else {
            Self(invalid(error))
        }
    }
}

pub(crate) fn tool_error(error: impl Into<Failure>) -> ToolError {
    let Failure(error) = error.into();
    error
}

/// `message` says what to send instead.
pub(crate) fn invalid(message: impl ToString) -> ToolError {
    ToolError::new("invalid_arguments", message)
}
