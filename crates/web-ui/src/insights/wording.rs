//! How these pages write totals and days.

use jiff::civil::Date;
use ledger::{Money, days_between};
use reports::insights::Total;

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

    /// A day that is near.
    pub(super) fn soon(&self, date: &Date) -> String {
        match days_between(self.today, *date) {
            ..=0 => "Due now".into(),
            1 => "Tomorrow".into(),
            _ => self.date(date),
        }
    }
}
