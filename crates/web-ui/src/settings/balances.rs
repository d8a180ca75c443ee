//! What each account holds, for Settings.

use ledger::text::fold;
use ledger::{Account, AccountId, Currency, Money};
use reports::{Query, Snapshot};
use serde_json::Value;
use store::User;

use crate::{App, Result};

/// `balance` fails a query only when a row's currency, not the account's own, lacks a rate.
const BALANCES: &str = "SELECT id, \
    CASE WHEN coalesce(missing_currency, currency) = currency THEN balance END, \
    CASE WHEN NOT rate_missing THEN home_balance END, \
    opening_balance, balance_known FROM accounts";
const FLOWS_BY_CURRENCY: &str = "SELECT original_currency, SUM(original_flow_minor) \
    FROM transactions WHERE account_id = :id GROUP BY 1";

pub struct AccountBalance {
    pub account: Account,
    pub balance: Money,
    pub is_known: bool,
    /// What it holds besides, in currencies that have no rate.
    pub unconverted: Vec<Money>,
    /// The balance in the home currency, for a foreign account.
    pub at_home: Option<Money>,
}

/// In order of the accounts' names.
pub async fn balances(app: &App, user: &User) -> Result<Vec<AccountBalance>> {
    app.reports.snapshot(user).await?.run(read_all).await?
}

fn read_all(snapshot: &Snapshot) -> Result<Vec<AccountBalance>> {
    let home = snapshot.catalog().home();
    let mut all = Vec::new();
    for row in snapshot.query(&Query::new(BALANCES))?.rows {
        let [id, balance, home_balance, opening, is_known] = &row[..] else {
            continue;
        };
        let id = AccountId(id.as_i64().unwrap_or_default());
        let Some(account) = snapshot.catalog().account(id) else {
            continue;
        };
        let opening = money(opening, account.currency).unwrap_or(account.opening());
        let mut line = AccountBalance {
            account: Account {
                opening_balance: opening.minor,
                ..account.clone()
            },
            balance: opening,
            is_known: is_known.as_i64() == Some(1),
            unconverted: Vec::new(),
            at_home: money(home_balance, home).filter(|_| account.currency != home),
        };
        match money(balance, account.currency) {
            Some(balance) => line.balance = balance,
            None => line.add_up_by_currency(snapshot)?,
        }
        all.push(line);
    }
    all.sort_by_cached_key(|line| fold(&line.account.name));
    Ok(all)
}

impl AccountBalance {
    fn add_up_by_currency(&mut self, snapshot: &Snapshot) -> Result<()> {
        let query = Query::new(FLOWS_BY_CURRENCY).bind("id", self.account.id.0);
        for row in snapshot.query(&query)?.rows {
            let currency: Currency = row[0].as_str().unwrap_or_default().parse()?;
            let minor = row[1].as_i64().unwrap_or_default();
            if currency == self.account.currency {
                self.balance.minor += minor;
            } else {
                self.unconverted.push(Money::new(minor, currency));
            }
        }
        Ok(())
    }
}

fn money(cell: &Value, currency: Currency) -> Option<Money> {
    Some(Money::from_major(cell.as_f64()?, currency))
}
