//! `set_rate`.

use agent::ToolContext;
use ledger::{Currency, Draft, Rate};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{date, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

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
        let summary = if self.delete == Some(true) {
            draft.delete_rate(Rate::id_for(day, base, quote)).await?;
            format!("Delete the {base} to {quote} rate of {day}")
        } else {
            let rate = parsed(self.rate)?.ok_or_else(|| invalid("Give `rate`, or `delete`."))?;
            draft.set_rate(day, base, quote, rate).await?;
            format!("Set the {base} to {quote} rate of {day}")
        };
        Ok(draft.finish_as(summary).into())
    }
}
