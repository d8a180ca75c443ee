//! `record_balances` and `close_account`.

use agent::ToolContext;
use ledger::{Draft, Money};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{check_count, date, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RecordBalances {
    balances: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Item {
    /// Created if new
    account: String,
    /// What it held or was worth; negative when owed
    amount: String,
    /// YYYY-MM-DD; today unless given
    date: Option<String>,
    /// asset, investment, loan, checking, savings, card, cash or wallet
    kind: Option<String>,
    /// For a new account
    currency: Option<String>,
}

impl Change for RecordBalances {
    const NAME: &str = "record_balances";
    const DESCRIPTION: &str = "Record what accounts held or were worth at the end of a day.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("balances", &self.balances)?;
        let mut summaries = Vec::new();
        for item in self.balances {
            let usual_currency = draft.catalog().currency_for(&item.account);
            let amount = Money::parse(
                &item.amount,
                parsed(item.currency)?.unwrap_or(usual_currency),
            )?;
            let day = date(item.date)?.unwrap_or(context.today);
            let kind = parsed(item.kind)?;
            let id = draft
                .record_balance_by_name(&item.account, kind, day, amount)
                .await?;
            summaries.push(draft.balance_summary(id, day, amount));
        }
        let summary = match summaries.as_slice() {
            [only] => only.clone(),
            several => format!("Record {} balances", several.len()),
        };
        Ok(draft.finish_as(summary).into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CloseAccount {
    name: String,
    /// YYYY-MM-DD; today unless given
    date: Option<String>,
    reopen: Option<bool>,
}

impl Change for CloseAccount {
    const NAME: &str = "close_account";
    const DESCRIPTION: &str = "Close an account and keep its history, or reopen it.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let id = draft.existing_account(&self.name)?;
        let summary = if self.reopen == Some(true) {
            draft.reopen_account(id)?
        } else {
            let day = date(self.date)?.unwrap_or(context.today);
            draft.close_account(id, day).await?
        };
        Ok(draft.finish_as(summary).into())
    }
}
