//! `group_categories`: any number of groups under one approval.

use agent::ToolContext;
use ledger::Draft;
use ledger::text::{counted, tidy};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{check_count, given};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupCategories {
    groups: Vec<Group>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Group {
    /// Created if new. Leave it out for no group
    name: Option<String>,
    /// Existing categories to move into it
    categories: Option<Vec<String>>,
    /// An existing group to rename to it or merge into it, with its budget
    replaces: Option<String>,
}

impl Change for GroupCategories {
    const NAME: &str = "group_categories";
    const DESCRIPTION: &str = "Put categories in groups, or rename or merge groups, for good.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        check_count("groups", &self.groups)?;
        let mut steps = Vec::new();
        for group in self.groups {
            let name = tidy(&group.name.unwrap_or_default());
            if let Some(old) = given(group.replaces) {
                steps.push(draft.rename_group(&old, &name).await?);
            }
            for category in group.categories.unwrap_or_default() {
                let id = draft.existing_category(&category)?;
                steps.push(draft.set_group(id, &name)?);
            }
        }
        let mut changes = draft.finish();
        changes.summary = match steps.as_slice() {
            [only] => only.clone(),
            _ => {
                let moved = counted(changes.categories.len(), "category", "categories");
                format!("Regroup {moved}")
            }
        };
        Ok(changes.into())
    }
}
