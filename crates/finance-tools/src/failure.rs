//! The ledger's errors as tool results.

use agent::ToolError;

/// Lets `?` take both a ledger's error and a tool's.
pub(crate) struct Failure(pub ToolError);

impl From<ToolError> for Failure {
    fn from(error: ToolError) -> Self {
        Self(error)
    }
}

impl From<ledger::Error> for Failure {
    fn from(error: ledger::Error) -> Self {
        Self(tool_error(error))
    }
}

pub(crate) fn tool_error(error: ledger::Error) -> ToolError {
    match error {
        ledger::Error::Query(error) => ToolError::new(error.code(), error),
        error if error.is_internal() => ToolError::internal(error),
        error => invalid(error),
    }
}

/// `message` says what to send instead.
pub(crate) fn invalid(message: impl ToString) -> ToolError {
    ToolError::new("invalid_arguments", message)
}
