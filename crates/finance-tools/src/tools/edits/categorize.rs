//! `categorize_payees`: many payees, each to its own category, under one approval.

use std::collections::{HashMap, HashSet};

use agent::{Section, ToolContext};
use ledger::Draft;
use ledger::text::{counted, fold, tidy};
use reports::Query;
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{choose, ids_in};
use crate::tools::arguments::{check_count, given};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

const BACKLOG: &str = "SELECT id, payee FROM transactions \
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
    /// Text in the payee by which to file future imports too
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
        let backlog = choose(reports, context, Query::new(BACKLOG)).await?;
        let mut by_payee: HashMap<String, Vec<ledger::TransactionId>> = HashMap::new();
        for (id, row) in ids_in(&backlog, "id")?.into_iter().zip(&backlog.rows) {
            by_payee
                .entry(key(row[1].as_str().unwrap_or_default()))
                .or_default()
                .push(id);
        }
        let mut listed = HashSet::new();
        let is_wrong = |it: &&str| !by_payee.contains_key(&key(it)) || !listed.insert(key(it));
        let wrong: Vec<&str> = self
            .payees
            .iter()
            .map(|it| &*it.payee)
            .filter(is_wrong)
            .collect();
        if !wrong.is_empty() {
            let message = "These payees are listed twice or have no uncategorized rows. Correct \
                their spelling or leave them out, and call again.";
            return Err(invalid(message).with("payees", wrong).into());
        }

        let (mut rows, mut count, mut patterns) = (Vec::new(), 0, HashSet::new());
        for Assignment {
            payee,
            category,
            rule,
        } in self.payees
        {
            let ids = &by_payee[&key(&payee)];
            draft.recategorize(ids, &category).await?;
            if let Some(pattern) = given(rule) {
                draft.always_file(&pattern, &category)?;
                patterns.insert(key(&pattern));
            }
            count += ids.len();
            rows.push(vec![
                tidy(&payee).into(),
                tidy(&category).into(),
                agent::Cell::Number(ids.len().to_string()),
            ]);
        }
        let title = counted(rows.len(), "payee", "payees");
        let count = counted(count, "transaction", "transactions");
        let mut summary = format!("Categorize {count} from {title}");
        if !patterns.is_empty() {
            summary += &format!(", and save {}", counted(patterns.len(), "rule", "rules"));
        }
        let changes = draft.finish_as(summary);
        let columns = ["Payee", "Category", "Transactions"]
            .map(String::from)
            .into();
        Ok(Plan {
            changes,
            sections: vec![Section::Table {
                title,
                columns,
                rows,
            }],
        })
    }
}

fn key(payee: &str) -> String {
    fold(&tidy(payee))
}
