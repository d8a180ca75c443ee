//! The `action` and `to` arguments of `edit_category` and `edit_account`.

use agent::ToolError;
use ledger::text::filled;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::failure::invalid;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    Create,
    Update,
    Merge,
    Delete,
}

pub(super) fn required_to(to: Option<&str>) -> Result<String, ToolError> {
    to.and_then(filled)
        .ok_or_else(|| invalid("This action needs `to`."))
}
