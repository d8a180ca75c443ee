//! `log_transactions`: new rows, and transfers with both their sides.

use agent::{ToolContext, ToolError};
use jiff::civil::Date;
use ledger::{
    Catalog, Draft, Money, NewTransaction, NewTransfer, Transaction, TransactionId,
    TransactionType, TransferSide,
};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{Type, check_count, date, given, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};
use crate::tools::repeats::repeat_warnings;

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

enum Request {
    OneRow(NewTransaction),
    BothSides(NewTransfer),
}

impl Item {
    fn read(self, catalog: &Catalog, today: Date) -> Result<Request, Failure> {
        let account = given(self.account).unwrap_or_default();
        let currency = parsed(self.currency)?.unwrap_or(catalog.currency_for(&account));
        let row = NewTransaction {
            amount: Money::parse(&self.amount, currency)?,
            kind: self.kind.into(),
            payee: self.payee.unwrap_or_default(),
            note: self.note.unwrap_or_default(),
            category: self.category.unwrap_or_default(),
            account,
            date: Some(date(self.date)?.unwrap_or(today)),
            file_id: None,
        };
        Ok(match given(self.to_account) {
            Some(to_account) => Request::BothSides(transfer(row, to_account, catalog)?),
            None => Request::OneRow(row),
        })
    }
}

impl Change for LogTransactions {
    const NAME: &str = "log_transactions";
    const DESCRIPTION: &str = "Record transactions, once the user approves. Defaults: today, \
        a cash account, the account's currency. A new category or account is created.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        check_count("transactions", &self.transactions)?;
        let is_only_item = self.transactions.len() == 1;
        let mut summary = None;
        let mut lone_sides = Vec::new();
        for item in self.transactions {
            match item.read(draft.catalog(), context.today)? {
                Request::OneRow(row) => {
                    let id = draft.log(&row)?;
                    if row.kind == TransactionType::Transfer {
                        lone_sides.push(id);
                    }
                }
                Request::BothSides(transfer) => {
                    let [from, to] = draft.log_transfer(&transfer).await?;
                    if is_only_item {
                        summary = Some(transfer_summary(&draft, &from, &to));
                    }
                }
            }
        }
        if let [a, b] = lone_sides[..] {
            link_if_a_pair(&mut draft, a, b).await?;
        }
        let sections = repeat_warnings(&draft).await?;
        let changes = match summary {
            Some(summary) => draft.finish_as(summary),
            None => draft.finish(),
        };
        Ok(Plan { changes, sections })
    }
}

/// `row` is the side that the money leaves.
fn transfer(
    row: NewTransaction,
    to_account: String,
    catalog: &Catalog,
) -> Result<NewTransfer, ToolError> {
    if row.kind != TransactionType::Transfer || row.account.is_empty() {
        let message =
            "`toAccount` needs type transfer, and `account` for where the money came from.";
        return Err(invalid(message));
    }
    // An item has one amount, which must do for both sides.
    for name in [&row.account, &to_account] {
        if let Some(account) = catalog.account_named(name)
            && account.currency != row.amount.currency
        {
            let fact = format!(
                "{} is in {}, not {}.",
                account.name, account.currency, row.amount.currency
            );
            let message = format!(
                "{fact} Give the right `currency`. If the money changed currency, send two \
                 transfers with no `toAccount`: what left, negative, and what arrived, each in \
                 its own currency."
            );
            return Err(invalid(message).for_user(fact));
        }
    }
    Ok(NewTransfer {
        from: TransferSide {
            account: row.account,
            amount: Some(row.amount),
        },
        to: TransferSide {
            account: to_account,
            amount: None,
        },
        payee: row.payee,
        note: row.note,
        date: row.date,
    })
}

fn transfer_summary(draft: &Draft, from: &Transaction, to: &Transaction) -> String {
    format!(
        "Log a transfer of {} from {} to {}",
        draft.locale().money(to.money()),
        draft.catalog().account_name(from.account_id),
        draft.catalog().account_name(to.account_id)
    )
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
