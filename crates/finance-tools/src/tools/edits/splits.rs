//! `split_transactions`.

use agent::{ToolContext, ToolError};
use ledger::text::counted;
use ledger::{Currency, Draft, NewPart};
use reports::Reports;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::chosen::chosen_ids;
use crate::tools::arguments::{check_count, money};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SplitTransactions {
    /// SELECT id FROM transactions WHERE ...
    query: String,
    parts: Vec<Part>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    /// Leave it out of one part, which takes the rest
    amount: Option<String>,
    category: String,
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<String>>,
}

impl Change for SplitTransactions {
    const NAME: &str = "split_transactions";
    const DESCRIPTION: &str = "Split each transaction that the query returns into these parts, \
        replacing any earlier split. No parts ends a split.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let ids = chosen_ids(reports, context, self.query).await?;
        let rows = draft.transactions(&ids).await?;
        let count = counted(rows.len(), "transaction", "transactions");
        let summary = if self.parts.is_empty() {
            for row in &rows {
                draft.end_split(row.id).await?;
            }
            format!("End the split of {count}")
        } else {
            check_count("parts", &self.parts)?;
            for row in &rows {
                let parts = read_parts(&self.parts, row.currency)?;
                draft.split(row.id, &parts).await?;
            }
            format!("Split {count}")
        };
        Ok(draft.finish_as(summary).into())
    }
}

pub(crate) fn read_parts(parts: &[Part], currency: Currency) -> Result<Vec<NewPart>, ToolError> {
    let mut new_parts = Vec::new();
    for part in parts {
        new_parts.push(NewPart {
            amount: money(part.amount.clone(), currency)?,
            kind: None,
            category: part.category.clone(),
            note: part.note.clone().unwrap_or_default(),
            tags: part.tags.as_ref().map(|names| names.iter().collect()),
        });
    }
    Ok(new_parts)
}
