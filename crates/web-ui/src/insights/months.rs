//! The month on show, and the ways to others.

use jiff::civil::Date;
use ledger::{FIRST_DATE, LAST_DATE};
use reports::insights::{Month, Pace, Period, Total};
use serde::Deserialize;

use super::bar::Bar;
use crate::Result;
use crate::fields::given;
use crate::page::Page;

/// Empty for this month.
#[derive(Deserialize)]
pub struct MonthField {
    #[serde(default)]
    month: String,
}

pub struct Months {
    pub shown: Month,
    pub today: Date,
    /// The last that can be shown.
    last: Month,
}

impl Months {
    pub fn new(field: &MonthField, page: &Page) -> Result<Self> {
        let shown = match given(&field.month) {
            Some(month) => month.parse()?,
            None => Month::of(page.today),
        };
        Ok(Self {
            shown,
            today: page.today,
            last: Month::of(LAST_DATE),
        })
    }

    pub fn up_to_today(self) -> Self {
        let last = Month::of(self.today);
        Self {
            shown: self.shown.min(last),
            last,
            ..self
        }
    }

    pub fn is_current(&self) -> bool {
        self.shown == Month::of(self.today)
    }

    /// What is dated later is not spent yet.
    pub fn days_so_far(&self) -> Period {
        self.shown.days_until(self.today)
    }

    pub fn previous(&self) -> Option<Month> {
        let previous = self.shown.plus(-1);
        (previous.first() >= FIRST_DATE).then_some(previous)
    }

    pub fn next(&self) -> Option<Month> {
        let next = self.shown.plus(1);
        (next <= self.last).then_some(next)
    }

    /// A budget's bar. This month's has a mark for today.
    pub fn bar(&self, spent: &Total, available: &Total, pace: &Pace) -> Bar {
        let bar = Bar::new(spent, available).with_pace(*pace);
        if self.is_current() {
            bar.with_mark_at(self.today)
        } else {
            bar
        }
    }
}
