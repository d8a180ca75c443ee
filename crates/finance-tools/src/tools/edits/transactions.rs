//! `edit_transactions` and `delete_transactions`.

use agent::ToolContext;
use ledger::{Draft, Money, TransactionEdit};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::chosen_ids;
use crate::tools::arguments::{Type, choice, date, given, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditTransactions {
    /// SELECT id FROM transactions WHERE ...
    query: String,
    amount: Option<String>,
    #[serde(rename = "type", default, deserialize_with = "choice")]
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
    /// Who spent or earned it
    member: Option<String>,
    /// True goes back to the cardholder or the account's holder
    clear_member: Option<bool>,
    add_tags: Option<Vec<String>>,
    remove_tags: Option<Vec<String>>,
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
        let cleared_member = (self.clear_member == Some(true)).then(String::new);
        let mut edit = TransactionEdit {
            amount: None,
            currency: parsed(self.currency)?,
            kind: self.kind.map(Into::into),
            payee: given(self.payee),
            note: given(self.note).or(cleared_note),
            category: given(self.category),
            account: given(self.account),
            date: date(self.date)?,
            member: given(self.member).or(cleared_member),
            add_tags: self.add_tags.iter().flatten().collect(),
            remove_tags: self.remove_tags.iter().flatten().collect(),
        };
        let ids = chosen_ids(reports, context, self.query).await?;
        match given(self.amount) {
            None => draft.edit(&ids, &edit).await?,
            // Unless a currency is named, the amount is in each row's own.
            Some(amount) => {
                for (own_currency, ids) in draft.ids_by_currency(&ids).await? {
                    let currency = edit.currency.unwrap_or(own_currency);
                    edit.amount = Some(Money::parse(&amount, currency)?);
                    draft.edit(&ids, &edit).await?;
                }
            }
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
        let ids = chosen_ids(reports, context, self.query).await?;
        draft.delete(&ids).await?;
        Ok(draft.finish().into())
    }
}
