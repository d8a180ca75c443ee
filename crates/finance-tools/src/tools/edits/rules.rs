//! `save_rule`.

use agent::ToolContext;
use ledger::Draft;
use ledger::text::tidy;
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveRule {
    /// Text that bank_text contains, such as AMZN for Amazon
    pattern: String,
    category: Option<String>,
    /// A name to give the payee
    payee: Option<String>,
    delete: Option<bool>,
}

impl Change for SaveRule {
    const NAME: &str = "save_rule";
    const DESCRIPTION: &str = "Save, replace or delete a rule for future imports. \
        Rows already in the ledger stay as they are.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let pattern = tidy(&self.pattern);
        let summary = if self.delete == Some(true) {
            let Some(rule) = draft.catalog().rule_with_pattern(&pattern) else {
                let message = "No rule has that pattern. Look it up in the rules table.";
                return Err(invalid(message).into());
            };
            draft.delete_rule(rule.id)?;
            format!("Delete the rule for “{pattern}”")
        } else {
            let category = self.category.unwrap_or_default();
            let payee = self.payee.unwrap_or_default();
            draft.set_rule(&pattern, &category, &payee)?;
            format!("Save the rule for “{pattern}”")
        };
        Ok(draft.finish_as(summary).into())
    }
}
