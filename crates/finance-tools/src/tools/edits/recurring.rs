//! `add_recurring` and `correct_recurring`.

use agent::ToolContext;
use ledger::{Correction, Draft, Money, NewRecurring};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::date;
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct AddRecurring {
    payee: String,
    account: String,
    /// Of one payment, in the account's currency
    amount: String,
    /// weekly, every 2 weeks, twice a month, every 4 weeks, monthly, every 2 months, quarterly, twice a year or yearly
    cadence: String,
    /// YYYY-MM-DD
    first_date: String,
    /// YYYY-MM-DD after which no payment comes
    ends_on: Option<String>,
    /// A bill unless true
    income: Option<bool>,
}

impl Change for AddRecurring {
    const NAME: &str = "add_recurring";
    const DESCRIPTION: &str = "Add a bill or an income that the transactions do not show yet.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let new = NewRecurring {
            payee: self.payee,
            account_id: draft.existing_account(&self.account)?,
            amount: Money::parse(&self.amount, draft.catalog().currency_for(&self.account))?,
            is_income: self.income == Some(true),
            frequency: self.cadence.parse()?,
            first_due: date(Some(self.first_date))?.ok_or_else(|| invalid("Give `firstDate`."))?,
            ends_on: date(self.ends_on)?,
        };
        let summary = draft.add_recurring(&new)?;
        Ok(draft.finish_as(summary).into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct CorrectRecurring {
    /// `item_id` in the `recurring` table
    item_id: i64,
    action: Action,
    /// For `end`: YYYY-MM-DD after which no payment comes
    ends_on: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Dismiss,
    Cancel,
    End,
    Restore,
}

impl Change for CorrectRecurring {
    const NAME: &str = "correct_recurring";
    const DESCRIPTION: &str =
        "Dismiss a recurring item that is none, mark it cancelled, give it an end, or restore it.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let correction = match self.action {
            Action::Dismiss => Correction::Dismiss,
            Action::Cancel => Correction::Cancel,
            Action::Restore => Correction::Restore,
            Action::End => Correction::EndOn(
                date(self.ends_on)?.ok_or_else(|| invalid("`end` needs `endsOn`."))?,
            ),
        };
        let key = self.item_id;
        let snapshot = reports.snapshot(&context.user).await?;
        let series = snapshot.run(move |it| it.series(key)).await??;
        let series = series.ok_or_else(|| invalid("No row of `recurring` has that `item_id`."))?;
        let summary = draft.correct_recurring(series.to_item(), correction)?;
        Ok(draft.finish_as(summary).into())
    }
}
