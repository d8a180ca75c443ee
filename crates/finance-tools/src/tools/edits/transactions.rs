//! Editing, splitting, linking and deleting the rows that a query chooses.

use std::collections::HashSet;

use agent::ToolContext;
use ledger::text::counted;
use ledger::{Draft, Money, NewPart, TransactionEdit};
use reports::Query;
use reports::Reports;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{choose, chosen_ids, ids_in};
use crate::tools::arguments::{Type, check_count, date, given, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditTransactions {
    /// SELECT id FROM transactions WHERE ...
    query: String,
    amount: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Type>,
    payee: Option<String>,
    note: Option<String>,
    /// True removes the note
    clear_note: Option<bool>,
    /// Uncategorized clears it
    category: Option<String>,
    account: Option<String>,
    /// YYYY-MM-DD
    date: Option<String>,
    currency: Option<String>,
}

impl Change for EditTransactions {
    const NAME: &str = "edit_transactions";
    const DESCRIPTION: &str = "Set the given fields on every row that the query returns.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let cleared_note = (self.clear_note == Some(true)).then(String::new);
        let mut edit = TransactionEdit {
            amount: None,
            currency: parsed(self.currency)?,
            kind: self.kind.map(Into::into),
            payee: given(self.payee),
            note: given(self.note).or(cleared_note),
            category: given(self.category),
            account: given(self.account),
            date: date(self.date)?,
        };
        let ids = chosen_ids(reports, context, self.query).await?;
        let Some(amount) = given(self.amount) else {
            draft.edit(&ids, &edit).await?;
            return Ok(draft.finish().into());
        };
        for (own_currency, ids) in draft.ids_by_currency(&ids).await? {
            edit.amount = Some(Money::parse(
                &amount,
                edit.currency.unwrap_or(own_currency),
            )?);
            draft.edit(&ids, &edit).await?;
        }
        Ok(draft.finish().into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeleteTransactions {
    /// SELECT id FROM transactions WHERE ...
    query: String,
}

impl Change for DeleteTransactions {
    const NAME: &str = "delete_transactions";
    const DESCRIPTION: &str = "Delete every row that the query returns.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        draft
            .delete(&chosen_ids(reports, context, self.query).await?)
            .await?;
        Ok(draft.finish().into())
    }
}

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
        if !self.parts.is_empty() {
            check_count("parts", &self.parts)?;
        }
        let ids = chosen_ids(reports, context, self.query).await?;
        let wholes = draft.transactions(&ids).await?;
        for row in &wholes {
            if self.parts.is_empty() {
                draft.end_split(row.id).await?;
            } else {
                draft
                    .split(row.id, &parts_of(row.currency, &self.parts)?)
                    .await?;
            }
        }
        let verb = if self.parts.is_empty() {
            "End the split of"
        } else {
            "Split"
        };
        let count = counted(wholes.len(), "transaction", "transactions");
        Ok(draft.finish_as(format!("{verb} {count}")).into())
    }
}

pub(crate) fn parts_of(currency: ledger::Currency, parts: &[Part]) -> ledger::Result<Vec<NewPart>> {
    let mut new_parts = Vec::new();
    for part in parts {
        let amount = given(part.amount.clone()).map(|text| Money::parse(&text, currency));
        new_parts.push(NewPart {
            amount: amount.transpose()?,
            kind: None,
            category: part.category.clone(),
            note: part.note.clone().unwrap_or_default(),
        });
    }
    Ok(new_parts)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinkTransfers {
    /// Returns two rows with an id, or any number of pairs as id and other_id
    query: String,
    /// Instead, unlink each id from its other side
    unlink: Option<bool>,
}

impl Change for LinkTransfers {
    const NAME: &str = "link_transfers";
    const DESCRIPTION: &str = "Link money out of one account and into another as a transfer, \
        which is neither spending nor income.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let chosen = choose(reports, context, Query::new(self.query)).await?;
        let ids = ids_in(&chosen, "id")?;
        let (mut sides, mut count) = (HashSet::new(), 0);
        let verb = if self.unlink == Some(true) {
            for id in ids {
                if sides.insert(id) {
                    sides.extend(draft.transaction(id).await?.counterpart_id);
                    draft.unlink(id).await?;
                    count += 1;
                }
            }
            "Unlink"
        } else {
            let pairs = match (ids_in(&chosen, "other_id"), ids.as_slice()) {
                (Err(_), &[a, b]) => vec![(a, b)],
                (others, _) => ids.into_iter().zip(others?).collect(),
            };
            for (a, b) in pairs {
                draft.link(a, b).await?;
                count += usize::from(sides.insert(a.min(b)));
            }
            "Link"
        };
        Ok(draft
            .finish_as(format!(
                "{verb} {}",
                counted(count, "transfer", "transfers")
            ))
            .into())
    }
}
