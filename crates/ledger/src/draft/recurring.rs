//! Adding recurring items, and correcting those that were found.

use jiff::civil::Date;

use super::closing::check_open_on;
use super::state::Draft;
use crate::calendar::LAST_DATE;
use crate::error::Result;
use crate::ids::{AccountId, RecurringItemId, new_id};
use crate::invalid;
use crate::money::Money;
use crate::rows::{Frequency, RecurringItem, Verdict};
use crate::text::{check_label, same_name, tidy};

const MAX_RECURRING_ITEMS: usize = 500;

/// A bill or an income that the transactions do not show yet.
#[derive(Clone, Debug)]
pub struct NewRecurring {
    pub payee: String,
    pub account_id: AccountId,
    /// Positive.
    pub amount: Money,
    pub is_income: bool,
    pub frequency: Frequency,
    pub first_due: Date,
    pub ends_on: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    /// It is no bill. One that the user added is removed.
    Dismiss,
    /// As of today.
    Cancel,
    /// No payment comes after this day.
    EndOn(Date),
    /// Takes back any of the others.
    Restore,
}

impl Draft {
    /// Adding an item again only changes its dates. Returns a sentence for the change.
    pub fn add_recurring(&mut self, new: &NewRecurring) -> Result<String> {
        check_open_on(&self.account_with_id(new.account_id)?, LAST_DATE)?;
        check_label("The payee", Some(&new.payee))?;
        if new.amount.minor <= 0 {
            return Err(invalid!("Give the amount of one payment, above zero."));
        }
        let payee = tidy(&new.payee);
        let flow = if new.is_income {
            new.amount
        } else {
            -new.amount
        };
        let is_same = |item: &&RecurringItem| {
            item.is_added()
                && item.account_id == new.account_id
                && item.money() == flow
                && item.frequency == new.frequency
                && same_name(&item.payee, &payee)
        };
        let same = self.catalog().recurring_items.iter().find(is_same);
        let id = same.map_or_else(new_id, |item| item.id);
        let amount = self.locale().money(new.amount);
        let direction = if new.is_income { "from" } else { "to" };
        let summary = format!("Expect {amount} {direction} {payee}, {}", new.frequency);
        self.put_recurring(RecurringItem {
            id,
            account_id: new.account_id,
            payee,
            flow: flow.minor,
            currency: flow.currency,
            frequency: new.frequency,
            charge_id: None,
            first_due: Some(new.first_due),
            verdict: Verdict::Expected,
            ends_on: new.ends_on,
        })?;
        Ok(summary)
    }

    /// `item` need not be stored yet. Returns a sentence for the change.
    pub fn correct_recurring(
        &mut self,
        item: RecurringItem,
        correction: Correction,
    ) -> Result<String> {
        let payee = &item.payee;
        let summary = match correction {
            Correction::Dismiss if item.is_added() => format!("Remove the recurring item {payee}"),
            Correction::Dismiss => format!("Mark {payee} as not recurring"),
            Correction::Cancel => format!("Mark {payee} as cancelled"),
            Correction::EndOn(date) => format!("Expect {payee} until {date}"),
            Correction::Restore => format!("Expect {payee} as before"),
        };
        let (verdict, ends_on) = match correction {
            Correction::Dismiss => (Verdict::Dismissed, None),
            Correction::Cancel => (Verdict::Cancelled, Some(self.today())),
            Correction::EndOn(date) => (Verdict::Expected, Some(date)),
            Correction::Restore => (Verdict::Expected, None),
        };
        let leaves_nothing_to_keep = if item.is_added() {
            correction == Correction::Dismiss
        } else {
            correction == Correction::Restore
        };
        if !leaves_nothing_to_keep {
            self.put_recurring(RecurringItem {
                verdict,
                ends_on,
                ..item
            })?;
        } else if self.has_recurring(item.id) {
            self.remove::<RecurringItem>(item.id)?;
        }
        Ok(summary)
    }

    /// Moves an account's items to another, or with none deletes them.
    pub(super) fn move_recurring(
        &mut self,
        from: AccountId,
        into: Option<AccountId>,
    ) -> Result<()> {
        let mut items = self.catalog().recurring_items.clone();
        items.retain(|item| item.account_id == from);
        for item in items {
            match into {
                Some(account_id) => self.put(RecurringItem { account_id, ..item })?,
                None => self.remove::<RecurringItem>(item.id)?,
            }
        }
        Ok(())
    }

    fn has_recurring(&self, id: RecurringItemId) -> bool {
        let mut items = self.catalog().recurring_items.iter();
        items.any(|item| item.id == id)
    }

    pub(crate) fn put_recurring(&mut self, item: RecurringItem) -> Result<()> {
        let is_full = self.catalog().recurring_items.len() >= MAX_RECURRING_ITEMS;
        if is_full && !self.has_recurring(item.id) {
            return Err(invalid!(
                "At most {MAX_RECURRING_ITEMS} recurring items can be added or corrected. Remove or restore one first."
            ));
        }
        if let Some((first, last)) = item.first_due.zip(item.ends_on)
            && item.verdict == Verdict::Expected
            && last < first
        {
            return Err(invalid!(
                "It would end on {last}, before its first payment on {first}."
            ));
        }
        self.put(item)
    }
}
