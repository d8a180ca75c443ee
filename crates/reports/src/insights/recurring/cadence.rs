//! How often something recurs.

use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{Frequency, add_days, days_between};

/// A charge is waited for this long, or for a whole period if that is shorter.
const USUAL_GRACE_DAYS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cadence {
    pub frequency: Frequency,
    pub per_year: u8,
    step: Step,
    /// By how many days a gap may be off and still be on time.
    pub(super) slack: f64,
    /// How many charges at a steady price show it.
    pub(super) min_charges: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Days(i64),
    HalfMonths(i64),
}

impl Cadence {
    pub(super) const ALL: [Self; 9] = [
        Self::new(Frequency::Weekly, 52, Step::Days(7), 2.0, 5),
        Self::new(Frequency::EveryTwoWeeks, 26, Step::Days(14), 3.0, 4),
        Self::new(Frequency::TwiceAMonth, 24, Step::HalfMonths(1), 4.5, 5),
        Self::new(Frequency::EveryFourWeeks, 13, Step::Days(28), 3.0, 4),
        Self::new(Frequency::Monthly, 12, Step::HalfMonths(2), 6.0, 3),
        Self::new(Frequency::EveryTwoMonths, 6, Step::HalfMonths(4), 7.0, 3),
        Self::new(Frequency::Quarterly, 4, Step::HalfMonths(6), 8.0, 3),
        Self::new(Frequency::TwiceAYear, 2, Step::HalfMonths(12), 10.0, 3),
        Self::new(Frequency::Yearly, 1, Step::HalfMonths(24), 12.0, 2),
    ];

    const fn new(
        frequency: Frequency,
        per_year: u8,
        step: Step,
        slack: f64,
        min_charges: usize,
    ) -> Self {
        Self {
            frequency,
            per_year,
            step,
            slack,
            min_charges,
        }
    }

    pub(super) fn of(frequency: Frequency) -> Self {
        let found = Self::ALL.into_iter().find(|it| it.frequency == frequency);
        found.expect("every frequency has a cadence")
    }

    /// Whether a payment that was due then is taken to have failed to come.
    pub(super) fn is_overdue(self, due: Date, on: Date) -> bool {
        days_between(due, on) as f64 > self.grace_days()
    }

    /// [`after`](Self::after), or half a month on from the period before.
    pub(super) fn about_after(self, date: Date, periods: i64) -> Date {
        let from_before = || {
            add_days(
                self.after(date, periods - 1).unwrap_or(date),
                self.days() as i64,
            )
        };
        self.after(date, periods).unwrap_or_else(from_before)
    }

    /// The average gap.
    pub(super) fn days(self) -> f64 {
        match self.step {
            Step::Days(days) => days as f64,
            Step::HalfMonths(halves) => halves as f64 * 365.25 / 24.0,
        }
    }

    pub(super) fn is_monthly(self) -> bool {
        self.per_year == 12
    }

    pub(super) fn is_yearly(self) -> bool {
        self.per_year == 1
    }

    pub(super) fn is_more_than_monthly(self) -> bool {
        self.per_year > 12
    }

    /// How late a charge may be before its series is taken to have stopped.
    pub(super) fn grace_days(self) -> f64 {
        self.days().min(USUAL_GRACE_DAYS).max(2.0 * self.slack)
    }

    /// To the nearest whole one.
    pub(super) fn periods_between(self, earlier: Date, later: Date) -> i64 {
        (days_between(earlier, later) as f64 / self.days()).round() as i64
    }

    /// Whether they are a whole number of periods apart, within the slack.
    pub(super) fn are_in_step(self, earlier: Date, later: Date) -> bool {
        let whole_periods = self.periods_between(earlier, later) as f64 * self.days();
        (days_between(earlier, later) as f64 - whole_periods).abs() <= self.slack
    }

    /// None where that is not a whole number of months, and so has no fixed day.
    pub(super) fn after(self, date: Date, periods: i64) -> Option<Date> {
        match self.step {
            Step::Days(days) => Some(add_days(date, days * periods)),
            Step::HalfMonths(halves) => (halves * periods % 2 == 0)
                .then(|| date.saturating_add((halves * periods / 2).months())),
        }
    }
}
