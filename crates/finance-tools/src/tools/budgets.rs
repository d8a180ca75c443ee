//! `set_budgets`: one or many budgets under one approval.

use std::collections::HashSet;

use agent::ToolContext;
use ledger::{BudgetEdit, Draft, Money, Month};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{check_count, given, name_key, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SetBudgets {
    budgets: Vec<Item>,
    /// YYYY-MM from which they hold; this month by default
    month: Option<String>,
    /// Leave later months as they are
    only_this_month: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Item {
    category: Option<String>,
    /// Instead of a category: one budget for all the categories of this group
    group: Option<String>,
    /// A month, in the home currency. 0 removes the budget
    amount: String,
    /// Carry surplus and overspend forward; unchanged by default
    rollover: Option<bool>,
}

impl Change for SetBudgets {
    const NAME: &str = "set_budgets";
    const DESCRIPTION: &str =
        "Set, change or remove monthly budgets of categories or groups, in one approval.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("budgets", &self.budgets)?;
        let month = parsed(self.month)?.unwrap_or(Month::of(context.today));
        let only_this_month = self.only_this_month.unwrap_or(false);
        let mut listed = HashSet::new();
        let mut summaries = Vec::new();
        for item in self.budgets {
            let (name, is_group) = match (given(item.category), given(item.group)) {
                (Some(category), None) => (category, false),
                (None, Some(group)) => (group, true),
                _ => return Err(invalid("Give each budget either a category or a group.").into()),
            };
            if !listed.insert((name_key(&name), is_group)) {
                return Err(invalid("A category is listed twice. Give each one amount.").into());
            }
            let edit = BudgetEdit {
                category: &name,
                month,
                amount: Money::parse(&item.amount, draft.catalog().home())?,
                rollover: item.rollover,
                only_this_month,
            };
            summaries.push(if is_group {
                draft.edit_group_budget(&edit)?
            } else {
                draft.edit_budget(&edit)?
            });
        }
        let summary = match summaries.as_slice() {
            [only] => only.clone(),
            several => {
                let when = if only_this_month { "for" } else { "from" };
                format!("Set {} budgets {when} {}", several.len(), month.name())
            }
        };
        Ok(draft.finish_as(summary).into())
    }
}
