//! `log_transactions`.

use agent::{ToolContext, ToolError};
use ledger::{
    Catalog, Draft, Money, NewTransaction, NewTransfer, TransactionId, TransactionType,
    TransferSide,
};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{Type, check_count, date, given, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LogTransactions {
    transactions: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Item {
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

impl Item {
    fn read(self, catalog: &Catalog) -> Result<NewTransaction, Failure> {
        let account = self.account.unwrap_or_default();
        let currency = parsed(self.currency)?.unwrap_or(catalog.currency_for(&account));
        Ok(NewTransaction {
            amount: Money::parse(&self.amount, currency)?,
            kind: self.kind.into(),
            payee: self.payee.unwrap_or_default(),
            note: self.note.unwrap_or_default(),
            category: self.category.unwrap_or_default(),
            account,
            date: date(self.date)?,
            file_id: None,
        })
    }
}

impl Change for LogTransactions {
    const NAME: &str = "log_transactions";
    const DESCRIPTION: &str = "Record new transactions, once the user approves. Defaults: today, \
        a cash account, the named account's or else the home currency. A new category or account is created too.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        check_count("transactions", &self.transactions)?;
        let is_alone = self.transactions.len() == 1;
        let mut lone_sides = Vec::new();
        for mut item in self.transactions {
            let to_account = given(item.to_account.take());
            let new = item.read(draft.catalog())?;
            if let Some(to_account) = to_account {
                let summary = log_transfer(&mut draft, new, to_account).await?;
                if is_alone {
                    return Ok(draft.finish_as(summary).into());
                }
            } else {
                let id = draft.log(&new)?;
                if new.kind == TransactionType::Transfer {
                    lone_sides.push(id);
                }
            }
        }
        if let [a, b] = lone_sides[..] {
            link_if_a_pair(&mut draft, a, b).await?;
        }
        Ok(draft.finish().into())
    }
}

/// Logs both sides, and says so in a sentence.
async fn log_transfer(
    draft: &mut Draft,
    new: NewTransaction,
    to_account: String,
) -> Result<String, Failure> {
    if new.kind != TransactionType::Transfer || new.account.trim().is_empty() {
        let message =
            "`toAccount` needs type transfer, and `account` for where the money came from.";
        return Err(invalid(message).into());
    }
    let transfer = NewTransfer {
        from: TransferSide {
            account: new.account,
            amount: Some(new.amount),
        },
        to: TransferSide {
            account: to_account,
            amount: None,
        },
        payee: new.payee,
        note: new.note,
        date: new.date,
    };
    let [from, to] = match draft.log_transfer(&transfer).await {
        Err(ledger::Error::NeedsOtherAmount { account, currency }) => {
            return Err(changes_currency(&account, currency, new.amount).into());
        }
        logged => logged?,
    };
    Ok(format!(
        "Log a transfer of {} from {} to {}",
        draft.locale().money(to.money()),
        draft.catalog().account_name(from.account_id),
        draft.catalog().account_name(to.account_id)
    ))
}

fn changes_currency(account: &str, currency: &str, sent: Money) -> ToolError {
    invalid(format!(
        "{account} is in {currency}, not {}. If the money changed currency, send two transfers with \
         no `toAccount`: what left, negative, and what arrived, each in its own currency.",
        sent.currency
    ))
}

/// This is how an exchange is logged, and linking gives its rate. Rows that are no pair stay apart.
async fn link_if_a_pair(
    draft: &mut Draft,
    a: TransactionId,
    b: TransactionId,
) -> ledger::Result<()> {
    let a = draft.transaction(a).await?;
    let b = draft.transaction(b).await?;
    if a.date == b.date && ledger::check_linkable(&a, &b).is_ok() {
        draft.link(a.id, b.id).await?;
    }
    Ok(())
}
