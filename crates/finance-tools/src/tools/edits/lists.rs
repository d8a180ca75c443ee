//! Managing categories, accounts, rates and rules.

use agent::ToolContext;
use ledger::text::tidy;
use ledger::{AccountEdit, AccountKind, Currency, Draft, Money, Rate};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{date, given, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Create,
    Update,
    Merge,
    Delete,
}

fn target(to: Option<String>) -> Result<String, Failure> {
    given(to)
        .map(|to| tidy(&to))
        .ok_or_else(|| invalid("This action needs `to`.").into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EditCategory {
    action: Action,
    name: String,
    /// The new name, or the category to merge into
    to: Option<String>,
}

impl Change for EditCategory {
    const NAME: &str = "edit_category";
    const DESCRIPTION: &str = "Create, rename (update), merge or delete a category. \
        A deleted one's rows become uncategorized.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let (name, id) = (tidy(&self.name), draft.existing_category(&self.name));
        let summary = match self.action {
            Action::Create => {
                draft.category(&name)?;
                format!("Add the category {name}")
            }
            Action::Update => {
                let to = target(self.to)?;
                draft.rename_category(id?, &to)?;
                format!("Rename the category {name} to {to}")
            }
            Action::Merge => {
                let to = target(self.to)?;
                draft
                    .merge_categories(id?, draft.existing_category(&to)?)
                    .await?;
                format!("Merge the category {name} into {to}")
            }
            Action::Delete => {
                draft.delete_category(id?).await?;
                format!("Delete the category {name}")
            }
        };
        Ok(draft.finish_as(summary).into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditAccount {
    action: Action,
    name: String,
    /// A new name, or the account to merge into
    to: Option<String>,
    /// checking, savings, card, cash or loan
    kind: Option<String>,
    currency: Option<String>,
    /// Before the first transaction; negative when owed
    opening_balance: Option<String>,
}

impl Change for EditAccount {
    const NAME: &str = "edit_account";
    const DESCRIPTION: &str = "Create, update or merge an account, or delete an empty one.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let (name, id) = (tidy(&self.name), draft.existing_account(&self.name));
        let (kind, currency) = (parsed(self.kind)?, parsed(self.currency)?);
        let opening_balance = given(self.opening_balance);
        let summary = match self.action {
            Action::Create => {
                let currency = currency.unwrap_or(draft.catalog().home());
                let opening = Money::parse(opening_balance.as_deref().unwrap_or("0"), currency)?;
                draft.create_account(&name, kind.unwrap_or(AccountKind::Checking), opening)?;
                format!("Add the account {name}")
            }
            Action::Update => {
                let id = id?;
                let read = |text| {
                    Money::parse(
                        text,
                        currency.unwrap_or(draft.catalog().currency_for(&name)),
                    )
                };
                let opening = opening_balance.as_deref().map(read).transpose()?;
                let edit = AccountEdit {
                    name: given(self.to),
                    kind,
                    currency,
                    balance: opening.map(ledger::Balance::Opening),
                    number: None,
                };
                draft.edit_account(id, &edit).await?;
                format!("Change the account {name}")
            }
            Action::Merge => {
                let to = target(self.to)?;
                draft
                    .merge_accounts(id?, draft.existing_account(&to)?)
                    .await?;
                format!("Merge the account {name} into {to}")
            }
            Action::Delete => {
                draft.delete_empty_account(id?).await?;
                format!("Delete the account {name}")
            }
        };
        Ok(draft.finish_as(summary).into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetRate {
    /// ISO code
    base: String,
    /// The home currency unless given
    quote: Option<String>,
    /// How much of quote one base buys
    rate: Option<String>,
    /// YYYY-MM-DD; today unless given
    date: Option<String>,
    delete: Option<bool>,
}

impl Change for SetRate {
    const NAME: &str = "set_rate";
    const DESCRIPTION: &str = "Save an exchange rate that the user gave, or delete one.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let base: Currency = self.base.parse()?;
        let quote = parsed(self.quote)?.unwrap_or(draft.catalog().home());
        let day = date(self.date)?.unwrap_or(context.today);
        let verb = if self.delete == Some(true) {
            draft.delete_rate(Rate::id_for(day, base, quote)).await?;
            "Delete"
        } else {
            let rate = given(self.rate).ok_or_else(|| invalid("Give `rate`, or `delete`."))?;
            draft.set_rate(day, base, quote, rate.parse()?).await?;
            "Set"
        };
        Ok(draft
            .finish_as(format!("{verb} the {base} to {quote} rate of {day}"))
            .into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveRule {
    /// Text that the payee contains
    pattern: String,
    category: Option<String>,
    /// A name to give the payee
    payee: Option<String>,
    delete: Option<bool>,
}

impl Change for SaveRule {
    const NAME: &str = "save_rule";
    const DESCRIPTION: &str = "Save, replace or delete a rule for future imports. \
        Rows already in the ledger stay as they are.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let pattern = tidy(&self.pattern);
        let verb = if self.delete == Some(true) {
            let rule = draft.catalog().rule_with_pattern(&pattern);
            let unknown = || invalid("No rule has that pattern. Look it up in the rules table.");
            draft.delete_rule(rule.ok_or_else(unknown)?.id)?;
            "Delete"
        } else {
            draft.set_rule(
                &pattern,
                &self.category.unwrap_or_default(),
                &self.payee.unwrap_or_default(),
            )?;
            "Save"
        };
        Ok(draft
            .finish_as(format!("{verb} the rule for “{pattern}”"))
            .into())
    }
}
