//! `log_transactions`.

use agent::{ToolContext, ToolError};
use jiff::civil::Date;
use ledger::{Draft, Ledger, Locale, NewTransaction, Transaction, TransactionType};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::{Type, check_count, date, given, parsed};
use crate::change::{Change, Plan};
use crate::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LogTransactions {
    transactions: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Entry {
    /// Positive, like 12.50. Negative only for a refund (an expense) or a transfer out
    amount: String,
    #[serde(rename = "type")]
    kind: Type,
    payee: Option<String>,
    note: Option<String>,
    category: Option<String>,
    account: Option<String>,
    /// For a transfer, card payment or cash withdrawal: logs both sides, from account to this one
    to_account: Option<String>,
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
        the home currency, a cash account. A new category or account is created too.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Ledger,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("transactions", &self.transactions)?;
        let is_alone = self.transactions.len() == 1;
        let mut sides = Vec::new();
        for mut entry in self.transactions {
            let to = given(entry.to_account.take());
            let new = entry.read(context.today)?;
            if let Some(to) = to {
                let summary = log_transfer(&mut draft, new, to, context).await?;
                if is_alone {
                    return Ok(draft.finish_as(summary).into());
                }
            } else {
                let id = draft.log(&new)?;
                sides.extend(
                    (new.kind == Some(TransactionType::Transfer)).then_some((id, new.date)),
                );
            }
        }
        // Linking also gives the rate of an exchange. Rows that are no pair stay as they are.
        if let [(a, day), (b, other_day)] = sides[..]
            && day == other_day
            && let Err(error) = draft.link(a, b).await
            && error.is_internal()
        {
            return Err(error.into());
        }
        Ok(draft.finish().into())
    }
}

/// Logs and links both sides, and says so in a sentence.
async fn log_transfer(
    draft: &mut Draft,
    new: NewTransaction,
    to: String,
    context: &ToolContext,
) -> Result<String, Failure> {
    if new.kind != Some(TransactionType::Transfer) || given(new.account.clone()).is_none() {
        let message =
            "`toAccount` needs type transfer, and `account` for where the money came from.";
        return Err(invalid(message).into());
    }
    let from = log_side(draft, &new, -1).await?;
    let to = log_side(
        draft,
        &NewTransaction {
            account: Some(to),
            ..new
        },
        1,
    )
    .await?;
    draft.link(from.id, to.id).await?;
    let amount = Locale::new(&context.user.locale).money(to.money());
    let [from, to] = [from, to].map(|side| draft.catalog().account_name(side.account_id));
    Ok(format!("Log a transfer of {amount} from {from} to {to}"))
}

/// `sign` decides the direction, whichever sign the amount was written with.
async fn log_side(
    draft: &mut Draft,
    new: &NewTransaction,
    sign: i64,
) -> Result<Transaction, Failure> {
    let id = draft.log(&NewTransaction {
        category: None,
        ..new.clone()
    })?;
    let logged = draft.transaction(id).await?;
    let account = draft.catalog().account(logged.account_id);
    if let Some(account) = account.filter(|account| account.currency != logged.currency) {
        let message = format!(
            "{} is in {}, not {}. Give the right `currency`. If the money changed currency, send \
             two transfers with no `toAccount`: what left, negative, and what arrived, each in \
             its own currency.",
            account.name, account.currency, logged.currency
        );
        return Err(invalid(message).into());
    }
    let side = Transaction {
        flow: logged.flow.abs() * sign,
        ..logged.clone()
    };
    draft.replace(logged, side.clone())?;
    Ok(side)
}
