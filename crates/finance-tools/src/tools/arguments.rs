//! Argument types and checks that several tools share.

use std::str::FromStr;

use agent::ToolError;
use jiff::civil::Date;
use ledger::TransactionType;
use ledger::text::clip;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::failure::{invalid, tool_error};

/// The most items in a list that one call sends.
pub(crate) const MAX_ITEMS: usize = 200;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    Expense,
    Income,
    Transfer,
}

impl From<Type> for TransactionType {
    fn from(kind: Type) -> Self {
        match kind {
            Type::Expense => Self::Expense,
            Type::Income => Self::Income,
            Type::Transfer => Self::Transfer,
        }
    }
}

/// Some models send empty text for each argument that they mean to leave out.
pub(crate) fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

/// A currency, a kind of account or the like.
pub(crate) fn parsed<T: FromStr<Err = ledger::Error>>(
    text: Option<String>,
) -> Result<Option<T>, ToolError> {
    given(text)
        .map(|text| text.parse())
        .transpose()
        .map_err(tool_error)
}

pub(crate) fn date(text: Option<String>) -> Result<Option<Date>, ToolError> {
    let parse = |text: String| {
        let wrong = |_| {
            invalid(format!(
                "{:?} is not a date. Write YYYY-MM-DD.",
                clip(&text, 40)
            ))
        };
        text.trim().parse().map_err(wrong)
    };
    given(text).map(parse).transpose()
}

pub(crate) fn check_count<T>(name: &str, items: &[T]) -> Result<(), ToolError> {
    match items.len() {
        1..=MAX_ITEMS => Ok(()),
        _ => Err(invalid(format!(
            "`{name}` takes 1 to {MAX_ITEMS} items in one call."
        ))),
    }
}
