//! What the user has said about payments that recur. The rest is worked out from transactions.

use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, Display, EnumString, IntoStaticStr, VariantArray};

use super::column::{Column, parsed};
use super::row::{Row, row};
use crate::calendar::check_date;
use crate::error::{Error, Result};
use crate::ids::{AccountId, RecurringItemId, TransactionId};
use crate::money::{Currency, Money};
use crate::text::{MAX_NOTE_CHARS, check_required, parse_choice};

row! {
    /// A correction of an item that was found in the transactions, or an item that the user added.
    pub struct RecurringItem in recurring_items {
        pub id: RecurringItemId,
        pub account_id: AccountId,
        pub payee: String,
        /// Minor units of one payment. Money into the account is positive.
        pub flow: i64,
        pub currency: Currency,
        pub frequency: Frequency,
        /// One payment of an item that was found, by which it is known under a new name or price.
        /// That transaction may be gone.
        pub charge_id: Option<TransactionId>,
        /// Of an item that the user added.
        pub first_due: Option<Date>,
        pub verdict: Verdict,
        /// No payment is expected after this day.
        pub ends_on: Option<Date>,
    }
}

impl RecurringItem {
    pub fn money(&self) -> Money {
        Money::new(self.flow, self.currency)
    }

    pub fn is_added(&self) -> bool {
        self.first_due.is_some()
    }
}

impl Row for RecurringItem {
    const NOUN: &str = "recurring item";
    const PLURAL: &str = "recurring items";

    fn check(&self) -> Result<()> {
        self.money().checked()?;
        for date in [self.first_due, self.ends_on].into_iter().flatten() {
            check_date(date)?;
        }
        // An item with no payee is named by its note.
        check_required("The payee", &self.payee, MAX_NOTE_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        self.charge_id.map(|id| id.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Expected,
    Cancelled,
    /// Its payments only look like a schedule.
    Dismissed,
}

impl Column for Verdict {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    AsRefStr,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Frequency {
    #[strum(serialize = "weekly")]
    Weekly,
    #[strum(serialize = "every 2 weeks")]
    EveryTwoWeeks,
    #[strum(serialize = "twice a month")]
    TwiceAMonth,
    #[strum(serialize = "every 4 weeks")]
    EveryFourWeeks,
    #[strum(serialize = "monthly")]
    Monthly,
    #[strum(serialize = "every 2 months")]
    EveryTwoMonths,
    #[strum(serialize = "quarterly")]
    Quarterly,
    #[strum(serialize = "twice a year")]
    TwiceAYear,
    #[strum(serialize = "yearly")]
    Yearly,
}

impl FromStr for Frequency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("How often it repeats", text)
    }
}

impl Column for Frequency {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}
