//! Editing, splitting, linking and deleting the rows that a query chooses.

use std::collections::{BTreeSet, HashMap, HashSet};

use agent::ToolContext;
use ledger::text::counted;
use ledger::{Draft, Ledger, Money, NewPart, Query, TransactionEdit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_CHOSEN_ROWS, choose, chosen_ids, ids_in};
use crate::arguments::{Type, check_count, date, given, parsed};
use crate::change::{Change, Plan};
use crate::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EditTransactions {
    /// SELECT id FROM transactions WHERE ...
    query: String,
    amount: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Type>,
    payee: Option<String>,
    /// Empty clears it
    note: Option<String>,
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
        ledger: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let edit = TransactionEdit {
            amount: given(self.amount),
            kind: self.kind.map(Into::into),
            payee: given(self.payee),
            note: self.note,
            category: given(self.category),
            account: given(self.account),
            date: date(self.date)?,
            currency: parsed(self.currency)?,
            ..TransactionEdit::default()
        };
        draft
            .edit(&chosen_ids(ledger, context, self.query).await?, &edit)
            .await?;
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
        ledger: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        draft
            .delete(&chosen_ids(ledger, context, self.query).await?)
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
        ledger: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        if !self.parts.is_empty() {
            check_count("parts", &self.parts)?;
        }
        let ids = chosen_ids(ledger, context, self.query).await?;
        let wholes = whole_transactions(ledger, context, ids).await?;
        for &id in &wholes {
            let amount = draft.transaction(id).await?.amount();
            draft.split(id, &parts_of(amount, &self.parts)?).await?;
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

/// Replaces the ids of parts by those of their transactions.
async fn whole_transactions(
    ledger: &Ledger,
    context: &ToolContext,
    ids: Vec<i64>,
) -> Result<BTreeSet<i64>, Failure> {
    let parts =
        Query::new("SELECT id, transaction_id FROM transactions WHERE id <> transaction_id");
    let parts = ledger
        .query(&context.user, parts.max_rows(MAX_CHOSEN_ROWS))
        .await?;
    let owners: HashMap<i64, i64> = ids_in(&parts, "id")?
        .into_iter()
        .zip(ids_in(&parts, "transaction_id")?)
        .collect();
    Ok(ids.iter().map(|id| *owners.get(id).unwrap_or(id)).collect())
}

pub(crate) fn parts_of(whole: Money, parts: &[Part]) -> Result<Vec<NewPart>, Failure> {
    let amounts: Vec<Option<String>> = parts.iter().map(|it| given(it.amount.clone())).collect();
    let mut rest = whole;
    for amount in amounts.iter().flatten() {
        rest.minor -= Money::parse(amount, whole.currency)?.minor;
    }
    let problem = match amounts.iter().filter(|amount| amount.is_none()).count() {
        2.. => Some("Only one part may leave out its amount.".to_owned()),
        1 if rest.minor.signum() != whole.minor.signum() => Some(format!(
            "The parts leave nothing of a transaction of {whole}. Make them smaller."
        )),
        _ => None,
    };
    let part = |(part, amount): (&Part, Option<String>)| NewPart {
        amount: amount.unwrap_or_else(|| rest.decimal()),
        category: Some(part.category.clone()),
        note: part.note.clone(),
    };
    match problem {
        Some(problem) => Err(invalid(problem).into()),
        None => Ok(parts.iter().zip(amounts).map(part).collect()),
    }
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
        ledger: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let chosen = choose(ledger, context, Query::new(self.query)).await?;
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
