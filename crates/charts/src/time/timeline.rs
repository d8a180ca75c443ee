//! Periods in time order, each with its slot along the axis.

use jiff::civil::Date;

use super::period::{Period, Unit, date_of};

#[derive(Debug, Clone)]
pub struct Timeline {
    /// In time order, all of one unit. There is at least one.
    pub(super) periods: Vec<Period>,
    /// The distance between the positions of neighbouring slots.
    pub(super) step: i64,
    label_order: Vec<usize>,
}

impl Timeline {
    /// `None` unless the labels are all different periods of one unit.
    pub fn new(labels: &[String]) -> Option<Timeline> {
        let parsed: Vec<Period> = labels
            .iter()
            .map(|label| Period::parse(label))
            .collect::<Option<_>>()?;
        let mut label_order: Vec<usize> = (0..parsed.len()).collect();
        label_order.sort_by_key(|&index| parsed[index].sort_key());
        let periods: Vec<Period> = label_order.iter().map(|&index| parsed[index]).collect();
        let is_sequence = periods.is_sorted_by(|period, next| {
            period.unit == next.unit && period.sort_key() < next.sort_key()
        });
        if periods.is_empty() || !is_sequence {
            return None;
        }
        let mut periods = as_months(&periods).unwrap_or(periods);
        separate_split_weeks(&mut periods);
        Some(Timeline {
            step: step(&periods),
            periods,
            label_order,
        })
    }

    /// The indexes of the labels that it was made from, in time order.
    pub fn label_order(&self) -> &[usize] {
        &self.label_order
    }

    pub fn slot(&self, index: usize) -> i64 {
        (self.periods[index].position - self.first().position) / self.step
    }

    /// Whether slots are single days, where a missing one usually means that nothing happened.
    pub fn is_daily(&self) -> bool {
        self.first().unit == Unit::Day && self.step == 1
    }

    /// Where a position lies, which may be between two slots.
    pub(super) fn slot_at(&self, position: i64) -> f64 {
        (position - self.first().position) as f64 / self.step as f64
    }

    pub(super) fn first(&self) -> Period {
        self.periods[0]
    }

    pub(super) fn last(&self) -> Period {
        self.periods[self.periods.len() - 1]
    }
}

/// Dates that all start their month, or all end it, stand for months.
fn as_months(periods: &[Period]) -> Option<Vec<Period>> {
    if periods.len() < 2 || periods[0].unit != Unit::Day {
        return None;
    }
    let dates: Vec<Date> = periods.iter().map(|day| date_of(day.position)).collect();
    let all_start_month = dates.iter().all(|date| date.day() == 1);
    let all_end_month = dates.iter().all(|date| *date == date.last_of_month());
    if !all_start_month && !all_end_month {
        return None;
    }
    let month = |date: &Date| Period::month(date.year(), date.month().into());
    Some(dates.iter().map(month).collect())
}

/// SQLite's `%W` splits the week at New Year in two, and each half needs a slot.
fn separate_split_weeks(periods: &mut [Period]) {
    let mut shift = 0;
    for index in 1..periods.len() {
        let first_free = periods[index - 1].position + 1;
        shift = shift.max(first_free - periods[index].position);
        periods[index].position += shift;
    }
}

/// Days that are all whole weeks apart get a slot a week, and months likewise a quarter or a year.
fn step(periods: &[Period]) -> i64 {
    let first = periods[0];
    let come_every = |step: i64| {
        let is_on_step = |period: &Period| (period.position - first.position) % step == 0;
        periods.len() > 2 && periods.iter().all(is_on_step)
    };
    match first.unit {
        Unit::Day if come_every(7) => 7,
        Unit::Year => 12,
        Unit::Quarter => 3,
        Unit::Month if come_every(12) => 12,
        Unit::Month if come_every(3) && periods.len() > 3 => 3,
        _ => 1,
    }
}
