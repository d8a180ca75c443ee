//! Closing an account, and opening it again.

use jiff::civil::Date;

use super::state::Draft;
use crate::calendar::check_date;
use crate::error::Result;
use crate::ids::AccountId;
use crate::invalid;
use crate::rows::Account;

impl Draft {
    /// Returns a sentence for the change.
    pub async fn close_account(&mut self, id: AccountId, date: Date) -> Result<String> {
        let account = self.account_with_id(id)?;
        let name = &account.name;
        check_date(date)?;
        if date > self.today() {
            return Err(invalid!("Close {name} on a day up to today."));
        }
        let rows = self.transactions_of(id).await?;
        let balance_days = self.catalog().balances_of(id).map(|balance| balance.date);
        let last_used = rows.iter().map(|row| row.date).chain(balance_days).max();
        if let Some(last) = last_used.filter(|last| *last > date) {
            return Err(invalid!(
                "{name} has a transaction or a balance on {last}, so it cannot close before then."
            ));
        }
        let summary = format!("Close {name} on {date}, with a balance of zero from then on");
        self.put(Account {
            closed_on: Some(date),
            ..account
        })?;
        Ok(summary)
    }

    /// Returns a sentence for the change.
    pub fn reopen_account(&mut self, id: AccountId) -> Result<String> {
        let account = self.account_with_id(id)?;
        let summary = format!("Reopen {}", account.name);
        self.put(Account {
            closed_on: None,
            ..account
        })?;
        Ok(summary)
    }
}

/// A closed account's balance is settled from its last day on.
pub(super) fn check_open_on(account: &Account, date: Date) -> Result<()> {
    match account.closed_on {
        Some(closed_on) if closed_on <= date => Err(invalid!(
            "{} was closed on {closed_on}. Reopen it first.",
            account.name
        )),
        _ => Ok(()),
    }
}
