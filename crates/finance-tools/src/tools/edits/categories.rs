//! `edit_category`.

use agent::ToolContext;
use ledger::Draft;
use ledger::text::tidy;
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use super::action::{Action, required_to};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EditCategory {
    action: Action,
    name: String,
    /// The new name, or the category to merge into
    to: Option<String>,
}

impl Change for EditCategory {
    const NAME: &str = "edit_category";
    const DESCRIPTION: &str = "Create, rename (update), merge or delete a category. \
        A deleted one's rows become uncategorized. Each holds for later imports.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let name = tidy(&self.name);
        let summary = match self.action {
            Action::Create => {
                draft.add_category(&name)?;
                format!("Add the category {name}")
            }
            Action::Update => {
                let to = required_to(self.to.as_deref())?;
                let id = draft.existing_category(&name)?;
                draft.rename_category(id, &to)?;
                format!("Rename the category {name} to {to}")
            }
            Action::Merge => {
                let to = required_to(self.to.as_deref())?;
                let from = draft.existing_category(&name)?;
                let into = draft.existing_category(&to)?;
                draft.merge_categories(from, into).await?;
                format!("Merge the category {name} into {to}")
            }
            Action::Delete => {
                let id = draft.existing_category(&name)?;
                draft.delete_category(id).await?;
                format!("Delete the category {name}")
            }
        };
        Ok(draft.finish_as(summary).into())
    }
}
