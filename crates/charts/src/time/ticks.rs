//! The ways in which a time axis can be labelled.

use super::period::{Unit, date_of, day_of, month_of, start_of_month};
use super::timeline::Timeline;

/// Enough to name every month from one January to the next.
const MAX_TICKS: usize = 13;
// The distances between ticks that look natural.
const DAY_STEPS: [i64; 4] = [1, 2, 7, 14];
const WEEK_STEPS: [i64; 10] = [1, 2, 4, 8, 13, 26, 52, 104, 260, 520];
const MONTH_STEPS: [i64; 11] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200];
const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

pub struct TimeTick {
    pub slot: f64,
    pub label: String,
    /// For a second line under the label.
    pub year: Option<i64>,
}

/// Ways to label the axis, from the finest to the coarsest.
pub fn tick_choices(timeline: &Timeline) -> Vec<Vec<TimeTick>> {
    let falls_on_slots = |step: &i64| step % timeline.step == 0;
    let mut choices = Vec::new();
    match timeline.first().unit {
        Unit::Day => {
            for step in DAY_STEPS.into_iter().filter(falls_on_slots) {
                choices.extend(if_few(day_ticks(timeline, step)));
            }
            for step in MONTH_STEPS {
                choices.extend(if_few(month_start_ticks(timeline, step)));
            }
        }
        Unit::Week => {
            for step in WEEK_STEPS {
                choices.extend(if_few(week_ticks(timeline, step).into_iter()));
            }
        }
        Unit::Month | Unit::Quarter | Unit::Year => {
            for step in MONTH_STEPS.into_iter().filter(falls_on_slots) {
                choices.extend(if_few(month_ticks(timeline, step)));
            }
        }
    }
    choices
}

/// The ticks, unless there are none or too many.
fn if_few(ticks: impl Iterator<Item = TimeTick>) -> Option<Vec<TimeTick>> {
    let ticks: Vec<_> = ticks.take(MAX_TICKS + 1).collect();
    (1..=MAX_TICKS).contains(&ticks.len()).then_some(ticks)
}

fn day_ticks(timeline: &Timeline, step: i64) -> impl Iterator<Item = TimeTick> {
    let first = timeline.first().position;
    let falls_on_mondays = timeline.is_daily() && step >= 7;
    let origin = if falls_on_mondays { 0 } else { first };
    multiples(first, timeline.last().position, origin, step).map(|day| {
        let date = date_of(day);
        TimeTick {
            slot: timeline.slot_at(day),
            label: date.strftime("%-d %b").to_string(),
            year: Some(date.year().into()),
        }
    })
}

/// Ticks on the first days of months, for a timeline of days.
fn month_start_ticks(timeline: &Timeline, step: i64) -> impl Iterator<Item = TimeTick> {
    let day_before_first = date_of(timeline.first().position - 1);
    let from = month_of(day_before_first) + 1;
    let to = month_of(date_of(timeline.last().position));
    multiples(from, to, 0, step).filter_map(move |month| {
        let day = day_of(start_of_month(month)?);
        Some(month_tick(timeline, day, month, step))
    })
}

/// Only weeks that have data get a tick, since sources number their weeks differently.
fn week_ticks(timeline: &Timeline, step: i64) -> Vec<TimeTick> {
    let mut ticks = Vec::new();
    let mut next = timeline.first().position;
    for week in &timeline.periods {
        if week.position >= next {
            next = week.position + step;
            ticks.push(TimeTick {
                slot: timeline.slot_at(week.position),
                label: format!("W{:02}", week.number),
                year: Some(week.year),
            });
        }
    }
    ticks
}

fn month_ticks(timeline: &Timeline, step: i64) -> impl Iterator<Item = TimeTick> {
    let first = timeline.first().position;
    let origin = first % timeline.step;
    multiples(first, timeline.last().position, origin, step)
        .map(move |month| month_tick(timeline, month, month, step))
}

fn month_tick(timeline: &Timeline, position: i64, month: i64, step: i64) -> TimeTick {
    let slot = timeline.slot_at(position);
    let year = month / 12;
    let months_into_year = month % 12;
    if step >= 12 && months_into_year == 0 {
        return TimeTick {
            slot,
            label: year.to_string(),
            year: None,
        };
    }
    let label = if timeline.first().unit == Unit::Quarter {
        format!("Q{}", months_into_year / 3 + 1)
    } else {
        MONTHS[months_into_year as usize].to_owned()
    };
    TimeTick {
        slot,
        label,
        year: Some(year),
    }
}

/// The positions in `from..=to` that lie a multiple of `step` from `origin`.
fn multiples(from: i64, to: i64, origin: i64, step: i64) -> impl Iterator<Item = i64> {
    let first = from + (origin - from).rem_euclid(step);
    (first..=to).step_by(step as usize)
}
