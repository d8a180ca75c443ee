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
use crate::text::{fold, same_name};

row! {
    /// Holds for every month from `from_month` until its target's next budget.
    pub struct Budget in budgets {
        pub id: BudgetId,
        /// `None` for a budget on a group.
        pub category_id: Option<CategoryId>,
        /// The first day of a month.
        pub from_month: Date,
        /// Minor units a month. Zero ends the budget.
        pub amount: i64,
        /// The home currency when it was set.
        pub currency: Currency,
        pub rollover: bool,
        pub scope: BudgetScope,
        pub group_name: Option<String>,
    }
}

/// The spending that a budget is for.
#[derive(Clone, Debug)]
pub enum BudgetTarget {
    Category(CategoryId),
    Group(String),
}

impl BudgetTarget {
    /// The same for equal targets, and for no others.
    pub fn key(&self) -> String {
        match self {
            Self::Category(id) => id.to_string(),
            Self::Group(name) => format!("group {}", fold(name)),
        }
    }

    pub fn category_id(&self) -> Option<CategoryId> {
        match self {
            Self::Category(id) => Some(*id),
            Self::Group(_) => None,
        }
    }

    pub fn group(&self) -> Option<&str> {
        match self {
            Self::Category(_) => None,
            Self::Group(name) => Some(name),
        }
    }
}

impl PartialEq for BudgetTarget {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Category(a), Self::Category(b)) => a == b,
            (Self::Group(a), Self::Group(b)) => same_name(a, b),
            _ => false,
        }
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
    pub fn target(&self) -> BudgetTarget {
        match self.category_id {
            Some(id) => BudgetTarget::Category(id),
            None => BudgetTarget::Group(self.group_name.clone().unwrap_or_default()),
        }
    }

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
        Some(format!("{} {}", self.target().key(), self.from_month))
    }
}
