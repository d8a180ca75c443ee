//! How these pages write totals and days.

use jiff::civil::Date;
use ledger::text::counted;
use ledger::{Money, days_between};
use reports::insights::{Total, Valued};

use crate::page::Page;

impl Page {
    /// `plus ¥1,800 not converted`, or nothing.
    pub(crate) fn not_converted(&self, total: &Total) -> String {
        if total.unconverted.is_empty() {
            return String::new();
        }
        let mut parts = Vec::new();
        for money in &total.unconverted {
            let sign = if money.minor < 0 { "less" } else { "plus" };
            parts.push(format!("{sign} {}", self.size_of(money)));
        }
        format!("{} not converted", parts.join(", "))
    }

    /// For use inside a sentence.
    pub(super) fn in_words(&self, total: &Total) -> String {
        let converted = self.money(total.money);
        if total.unconverted.is_empty() {
            return converted;
        }
        format!("{converted} {}", self.not_converted(total))
    }

    /// With no sign.
    pub(super) fn size_of(&self, money: &Money) -> String {
        self.money(Money::new(money.minor.abs(), money.currency))
    }

    /// `7 months old`, for a value that is stale.
    pub(super) fn age(&self, valued: &Valued) -> String {
        let months = (valued.days_ago as f64 / (365.25 / 12.0)) as usize;
        if months < 24 {
            format!("{} old", counted(months, "month", "months"))
        } else {
            format!("{} years old", months / 12)
        }
    }

    /// A day that is near.
    pub(super) fn soon(&self, date: &Date) -> String {
        match days_between(self.today, *date) {
            ..=0 => "Due now".into(),
            1 => "Tomorrow".into(),
            _ => self.date(date),
        }
    }
}
