//! SQLite's errors, retold for whoever wrote the query.

use ledger::text::clip;
use rusqlite::ErrorCode;

use super::functions::NO_RATE;
use crate::error::QueryError;
use crate::sql::tokens::words;
use crate::tables::{QueryTable, query_tables, transactions};

const MAX_MESSAGE_CHARS: usize = 300;
const CURRENCY_CODE_CHARS: usize = 3;
/// SQLite has one error code for all that fails to compile, so only its words tell these apart.
const OTHER_DIALECT_MESSAGES: [&str; 2] = ["syntax error", "no such function"];

pub(super) fn explain(error: rusqlite::Error, sql: &str) -> QueryError {
    match error.sqlite_error_code() {
        Some(ErrorCode::TooBig) => QueryError::ValueTooLong,
        Some(ErrorCode::OutOfMemory) => QueryError::TooMuchMemory,
        Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => {
            QueryError::NotAllowed {
                schema: schema_for(sql),
            }
        }
        _ => failure(error, sql),
    }
}

fn failure(error: rusqlite::Error, sql: &str) -> QueryError {
    let message = match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    };
    if let Some(currency) = message.strip_prefix(NO_RATE) {
        return QueryError::RateMissing {
            currency: clip(currency, CURRENCY_CODE_CHARS),
        };
    }
    QueryError::Failed {
        is_other_dialect: OTHER_DIALECT_MESSAGES
            .iter()
            .any(|phrase| message.contains(phrase)),
        message: clip(&message, MAX_MESSAGE_CHARS),
        schema: schema_for(sql),
    }
}

/// Every table, with the columns of `transactions` and of those that `sql` mentions.
fn schema_for(sql: &str) -> String {
    let describe = |table: &QueryTable| {
        let is_of_interest = table.name == transactions::TABLE.name
            || words(sql).any(|word| table.is_called(word.text));
        if !is_of_interest {
            return table.name.to_owned();
        }
        let columns: Vec<&str> = table.columns.iter().map(|column| column.name).collect();
        format!("{}({})", table.name, columns.join(", "))
    };
    let tables: Vec<String> = query_tables().map(describe).collect();
    tables.join("; ")
}
