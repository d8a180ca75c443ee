//! `log_transactions`.

use agent::{ToolContext, ToolError};
use jiff::civil::Date;
use ledger::{Draft, Ledger, NewTransaction};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::{Type, check_count, date, parsed};
use crate::change::{Change, Plan};
use crate::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LogTransactions {
    transactions: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    /// Positive, like 12.50. Negative only for a refund (an expense) or a transfer out
    amount: String,
    #[serde(rename = "type")]
    kind: Type,
    payee: Option<String>,
    note: Option<String>,
    category: Option<String>,
    account: Option<String>,
    /// YYYY-MM-DD
    date: Option<String>,
    /// ISO code
    currency: Option<String>,
}

impl Entry {
    pub(crate) fn read(self, today: Date) -> Result<NewTransaction, ToolError> {
        Ok(NewTransaction {
            amount: self.amount,
            kind: Some(self.kind.into()),
            payee: self.payee,
            note: self.note,
            category: self.category,
            account: self.account,
            date: date(self.date)?.or(Some(today)),
            currency: parsed(self.currency)?,
            ..NewTransaction::default()
        })
    }
}

impl Change for LogTransactions {
    const NAME: &str = "log_transactions";
    const DESCRIPTION: &str = "Record new transactions, once the user approves. Defaults: today, \
        the home currency, a default account. A new category or account is created too.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("transactions", &self.transactions)?;
        for entry in self.transactions {
            draft.log(&entry.read(context.today)?)?;
        }
        Ok(draft.finish().into())
    }
}
