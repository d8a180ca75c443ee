//! Monthly budgets.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, EnumString};

use super::column::{Column, parsed};
use super::row::{Row, row};
use crate::calendar::check_date;
use crate::error::Result;
use crate::ids::{BudgetId, CategoryId};
use crate::invalid;
use crate::money::{Currency, Money};

row! {
    /// Holds for every month from `from_month` until the category's next budget.
    pub struct Budget in budgets {
        pub id: BudgetId,
        pub category_id: CategoryId,
        /// The first day of a month.
        pub from_month: Date,
        /// Minor units a month. Zero ends the budget.
        pub amount: i64,
        /// The home currency when it was set.
        pub currency: Currency,
        pub rollover: bool,
        pub scope: BudgetScope,
    }
}

/// What the user meant by a row, which decides what a change to an earlier month does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BudgetScope {
    Lasting,
    OneMonth,
    /// Goes back to the usual amount after a one-month amount.
    Return,
}

impl Column for BudgetScope {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

impl Budget {
    pub fn money(&self) -> Money {
        Money::new(self.amount, self.currency)
    }
}

impl Row for Budget {
    const NOUN: &str = "budget";
    const PLURAL: &str = "budgets";

    fn check(&self) -> Result<()> {
        self.money().checked()?;
        if self.amount < 0 {
            return Err(invalid!("A budget cannot be negative. Use 0 to end it."));
        }
        check_date(self.from_month)
    }

    fn unique_key(&self) -> Option<String> {
        Some(format!("{} {}", self.category_id, self.from_month))
    }
}
