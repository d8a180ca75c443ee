//! When two rows may record the same payment.

use super::state::Draft;
use crate::calendar::{add_days, days_between};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::rows::{AccountKind, NEAR_DAYS, Transaction, TransactionType};
use crate::tables::TransactionFilter;

impl Draft {
    /// The saved rows that those which this draft adds may repeat, the earliest first.
    pub async fn possibly_repeated(&self) -> Result<Vec<Transaction>> {
        let added: Vec<&Transaction> = self.added_transactions().collect();
        let days_around = |row: &&Transaction| {
            let date = row.date;
            (-NEAR_DAYS..=NEAR_DAYS).map(move |days| add_days(date, days.into()))
        };
        let alike = TransactionFilter {
            flows: Some(added.iter().map(|row| row.flow).collect()),
            dates: Some(added.iter().flat_map(days_around).collect()),
            ..TransactionFilter::default()
        };
        let mut rows = self.find(&alike).await?;
        rows.retain(|row| !self.has_touched(row) && added.iter().any(|new| may_repeat(new, row)));
        rows.sort_by_key(|row| (row.date, row.id));
        Ok(rows)
    }
}

fn may_repeat(new: &Transaction, saved: &Transaction) -> bool {
    // Merged with the bank's row, a receipt has the bank's date instead of its own.
    let may_be_merged_receipt = saved.is_imported() && saved.file_id.is_some();
    let dates_agree = new.date == saved.date || (may_be_merged_receipt && are_near(new, saved));
    new.money() == saved.money() && dates_agree
}

/// A bank may book a payment a few days after it was made.
pub(super) fn are_near(a: &Transaction, b: &Transaction) -> bool {
    days_between(a.date, b.date).abs() <= i64::from(NEAR_DAYS)
}

/// What is logged with no account named goes to a cash account, however it was paid.
pub fn may_be_paid_from(bank: &Transaction, logged: &Transaction, catalog: &Catalog) -> bool {
    let account = catalog.account(logged.account_id);
    let is_in_cash = account.is_some_and(|account| account.kind == AccountKind::Cash);
    let may_have_named_no_account = is_in_cash && logged.kind != TransactionType::Transfer;
    logged.account_id == bank.account_id || may_have_named_no_account
}
