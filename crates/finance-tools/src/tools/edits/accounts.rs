//! `edit_account`.

use agent::ToolContext;
use ledger::text::tidy;
use ledger::{AccountEdit, AccountKind, Balance, Draft, Money};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use super::action::{Action, required_to};
use crate::tools::arguments::{given, money, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditAccount {
    action: Action,
    name: String,
    /// A new name, or the account to merge into
    to: Option<String>,
    /// checking, savings, card, cash, loan, wallet, investment or asset
    kind: Option<String>,
    currency: Option<String>,
    /// Before the first transaction; negative when owed
    opening_balance: Option<String>,
    /// Whose account it is: the member of its rows
    holder: Option<String>,
    /// True makes it joint
    clear_holder: Option<bool>,
}

impl Change for EditAccount {
    const NAME: &str = "edit_account";
    const DESCRIPTION: &str = "Create, update or merge an account, or delete an empty one.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let name = tidy(&self.name);
        let kind = parsed(self.kind)?;
        let named_currency = parsed(self.currency)?;
        let currency = named_currency.unwrap_or(draft.catalog().currency_for(&name));
        let cleared_holder = (self.clear_holder == Some(true)).then(String::new);
        let holder = given(self.holder).or(cleared_holder);
        let summary = match self.action {
            Action::Create => {
                let kind = kind.unwrap_or(AccountKind::Checking);
                let opening = money(self.opening_balance, currency)?;
                let id = draft.create_account(
                    &name,
                    kind,
                    opening.unwrap_or(Money::new(0, currency)),
                )?;
                let edit = AccountEdit {
                    holder,
                    ..AccountEdit::default()
                };
                draft.edit_account(id, &edit).await?;
                format!("Add the account {name}")
            }
            Action::Update => {
                let id = draft.existing_account(&name)?;
                let edit = AccountEdit {
                    name: given(self.to),
                    kind,
                    currency: named_currency,
                    balance: money(self.opening_balance, currency)?.map(Balance::Opening),
                    holder,
                    ..AccountEdit::default()
                };
                draft.edit_account(id, &edit).await?;
                format!("Change the account {name}")
            }
            Action::Merge => {
                let to = required_to(self.to.as_deref())?;
                let from = draft.existing_account(&name)?;
                let into = draft.existing_account(&to)?;
                let summary = draft.account_merge_summary(from, into).await?;
                draft.merge_accounts(from, into).await?;
                summary
            }
            Action::Delete => {
                let id = draft.existing_account(&name)?;
                draft.delete_empty_account(id).await?;
                format!("Delete the account {name}")
            }
        };
        Ok(draft.finish_as(summary).into())
    }
}
