//! Reading the arguments that several tools share. A blank one counts as left out, because some
//! models send empty text for each argument that they do not need.

use std::str::FromStr;

use agent::ToolError;
use jiff::civil::Date;
use ledger::text::{clip, fold, tidy};
use ledger::{Currency, Money, TransactionType};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use crate::tools::failure::{invalid, tool_error};

/// The most items in a list that one call sends.
const MAX_ITEMS: usize = 200;
/// How much of a wrong argument its error repeats.
const MAX_QUOTED_CHARS: usize = 40;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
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

pub(crate) fn money(text: Option<String>, currency: Currency) -> Result<Option<Money>, ToolError> {
    given(text)
        .map(|text| Money::parse(&text, currency))
        .transpose()
        .map_err(tool_error)
}

pub(crate) fn date(text: Option<String>) -> Result<Option<Date>, ToolError> {
    let Some(text) = given(text) else {
        return Ok(None);
    };
    match text.trim().parse() {
        Ok(date) => Ok(Some(date)),
        Err(_) => {
            let quoted = clip(&text, MAX_QUOTED_CHARS);
            Err(invalid(format!(
                "{quoted:?} is not a date. Write YYYY-MM-DD."
            )))
        }
    }
}

/// For `#[serde(deserialize_with)]` on an optional enum.
pub(crate) fn choice<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let text = Option::<String>::deserialize(deserializer)?;
    given(text)
        .map(|text| T::deserialize(text.into_deserializer()))
        .transpose()
}

/// Equal for two spellings of a name that the ledger takes to be the same.
pub(crate) fn name_key(name: &str) -> String {
    fold(&tidy(name))
}

pub(crate) fn check_count<T>(name: &str, items: &[T]) -> Result<(), ToolError> {
    if items.is_empty() || items.len() > MAX_ITEMS {
        return Err(invalid(format!(
            "`{name}` takes 1 to {MAX_ITEMS} items in one call."
        )));
    }
    Ok(())
}
