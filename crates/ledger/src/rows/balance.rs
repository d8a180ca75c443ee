//! Balances as dated facts.

use jiff::civil::Date;

use super::row::{Row, row};
use crate::error::Result;
use crate::ids::{AccountId, BalanceId, ImportId};
use crate::invalid;
use crate::money::MAX_MINOR;

row! {
    /// This account held this much at the end of this day.
    pub struct KnownBalance in balances {
        pub id: BalanceId,
        pub account_id: AccountId,
        pub date: Date,
        /// Minor units of the account's currency. Money owed is negative.
        pub amount: i64,
        /// The import that it came with, and goes with. `None` if the user typed it.
        pub import_id: Option<ImportId>,
    }
}

impl KnownBalance {
    pub fn is_typed(&self) -> bool {
        self.import_id.is_none()
    }

    /// Starts the key of the [`Dismissal`](super::Dismissal) that keeps this balance of an import
    /// removed. It is stored, so it must keep its form.
    pub fn removal_prefix(&self, import: ImportId) -> String {
        format!("balance:{import}:{}:{}:", self.date, self.amount)
    }
}

impl Row for KnownBalance {
    const NOUN: &str = "balance";
    const PLURAL: &str = "balances";

    fn check(&self) -> Result<()> {
        if !(-MAX_MINOR..=MAX_MINOR).contains(&self.amount) {
            return Err(invalid!("That balance is too large."));
        }
        Ok(())
    }
}
