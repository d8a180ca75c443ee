//! `set_budgets`: one or many budgets under one approval.

use std::collections::HashSet;

use agent::ToolContext;
use ledger::Month;
use ledger::text::{fold, tidy};
use ledger::{BudgetEdit, Draft, Money};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{check_count, given, parsed};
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
    category: String,
    /// A month, in the home currency. 0 removes the budget
    amount: String,
    /// Carry surplus and overspend forward; unchanged by default
    rollover: Option<bool>,
}

impl Change for SetBudgets {
    const NAME: &str = "set_budgets";
    const DESCRIPTION: &str = "Set, change or remove monthly category budgets, in one approval.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        check_count("budgets", &self.budgets)?;
        let month = parsed(given(self.month))?.unwrap_or(Month::of(draft.today()));
        let only_this_month = self.only_this_month.unwrap_or(false);
        let (mut listed, mut summary) = (HashSet::new(), String::new());
        for Item {
            category,
            amount,
            rollover,
        } in &self.budgets
        {
            if !listed.insert(fold(&tidy(category))) {
                return Err(invalid("A category is listed twice. Give each one amount.").into());
            }
            let (amount, rollover) = (Money::parse(amount, draft.catalog().home())?, *rollover);
            let edit = BudgetEdit {
                category,
                month,
                amount,
                rollover,
                only_this_month,
            };
            summary = draft.edit_budget(&edit)?;
        }
        if listed.len() > 1 {
            let when = if only_this_month { "for" } else { "from" };
            summary = format!("Set {} budgets {when} {}", listed.len(), month.name());
        }
        Ok(draft.finish_as(summary).into())
    }
}
