//! The earlier days that a period is compared with.

use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{Month, Period, add_days, days_between};
use strum::{AsRefStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Baseline {
    /// As many months or days, just before.
    Previous,
    /// The same dates, a year earlier.
    Year,
    None,
}

impl Baseline {
    /// While `period` is still running, it is compared with only as much as has passed of it.
    pub fn days(self, period: Period, today: Date) -> Option<Period> {
        let so_far = period.up_to(today);
        match self {
            Self::None => None,
            Self::Year => Some(months_earlier(so_far, 12)),
            Self::Previous if period.is_whole_months() => {
                let months = Month::of(period.from).through(Month::of(period.to));
                Some(months_earlier(so_far, months.count() as i32))
            }
            Self::Previous => {
                let days = days_between(period.from, period.to) + 1;
                Some(Period {
                    from: add_days(so_far.from, -days),
                    to: add_days(so_far.to, -days),
                })
            }
        }
    }
}

/// Whole months stay whole, though the last may be longer.
fn months_earlier(period: Period, months: i32) -> Period {
    let from = period.from.saturating_sub(months.months());
    let mut to = period.to.saturating_sub(months.months());
    if period.is_whole_months() {
        to = to.last_of_month();
    }
    Period { from, to }
}
