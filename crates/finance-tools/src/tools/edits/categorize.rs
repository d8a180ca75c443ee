//! `categorize_payees`: many payees, each to its own category, under one approval.

use std::collections::{HashMap, HashSet};

use agent::{Cell, ToolContext, ToolError};
use ledger::text::{counted, tidy};
use ledger::{Draft, TransactionId};
use reports::{Query, Reports};
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::{chosen_rows, ids_in};
use crate::tools::arguments::{check_count, given, name_key};
use crate::tools::card::table;
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

const BACKLOG_QUERY: &str = "SELECT id, payee FROM transactions \
    WHERE category_id = 0 AND type <> 'transfer' AND payee <> ''";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CategorizePayees {
    payees: Vec<Assignment>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Assignment {
    /// Exactly as in the ledger
    payee: String,
    category: String,
    /// Whole words of bank_text by which to file future imports too
    rule: Option<String>,
}

impl Change for CategorizePayees {
    const NAME: &str = "categorize_payees";
    const DESCRIPTION: &str =
        "File each payee's uncategorized transactions under a category, in one approval.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("payees", &self.payees)?;
        let backlog = load_backlog(reports, context).await?;
        check_payees(&self.payees, &backlog)?;

        let mut card_rows = Vec::new();
        let mut filed = 0;
        let mut patterns = HashSet::new();
        for assignment in self.payees {
            let ids = &backlog[&name_key(&assignment.payee)];
            draft.recategorize(ids, &assignment.category).await?;
            filed += ids.len();
            if let Some(pattern) = given(assignment.rule) {
                draft.always_file(&pattern, &assignment.category)?;
                patterns.insert(name_key(&pattern));
            }
            let category = draft.category(&assignment.category)?;
            card_rows.push(vec![
                Cell::Text(tidy(&assignment.payee)),
                Cell::Text(draft.catalog().category_name(category).to_owned()),
                Cell::Number(ids.len().to_string()),
            ]);
        }

        let payees = counted(card_rows.len(), "payee", "payees");
        let transactions = counted(filed, "transaction", "transactions");
        let mut summary = format!("Categorize {transactions} from {payees}");
        if !patterns.is_empty() {
            summary += &format!(", and save {}", counted(patterns.len(), "rule", "rules"));
        }
        let columns = ["Payee", "Category", "Transactions"];
        Ok(Plan {
            changes: draft.finish_as(summary),
            sections: vec![table(&payees, &columns, card_rows)],
        })
    }
}

/// The uncategorized rows, by the [`name_key`] of their payee.
type Backlog = HashMap<String, Vec<TransactionId>>;

async fn load_backlog(reports: &Reports, context: &ToolContext) -> Result<Backlog, ToolError> {
    let result = chosen_rows(reports, context, Query::new(BACKLOG_QUERY)).await?;
    let ids = ids_in(&result, "id")?;
    let mut backlog = Backlog::new();
    for (id, row) in ids.into_iter().zip(&result.rows) {
        let payee = row[1].as_str().unwrap_or_default();
        backlog.entry(name_key(payee)).or_default().push(id);
    }
    Ok(backlog)
}

fn check_payees(assignments: &[Assignment], backlog: &Backlog) -> Result<(), ToolError> {
    let mut listed = HashSet::new();
    let mut wrong = Vec::new();
    for Assignment { payee, .. } in assignments {
        let has_rows = backlog.contains_key(&name_key(payee));
        let is_repeat = !listed.insert(name_key(payee));
        if !has_rows || is_repeat {
            wrong.push(payee.as_str());
        }
    }
    if wrong.is_empty() {
        return Ok(());
    }
    let message = "These payees are listed twice or have no uncategorized rows. Correct their \
        spelling or leave them out, and call again.";
    Err(invalid(message).with("payees", wrong))
}
