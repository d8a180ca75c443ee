//! A bar that shows how much of a whole something is.

use askama::Template;
use jiff::civil::Date;
use reports::insights::{Pace, Total};

/// It repeats figures beside it, so screen readers skip it.
#[derive(Template)]
#[template(path = "insights/bar.html")]
pub struct Bar {
    pub percent: i64,
    /// How much of the month has passed, in percent.
    mark: Option<i64>,
    pace: Pace,
}

impl Bar {
    pub fn new(part: &Total, whole: &Total) -> Self {
        Self {
            percent: percent(part.money.minor, whole.money.minor),
            mark: None,
            pace: Pace::Within,
        }
    }

    pub fn with_pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    pub fn with_mark_at(self, day: Date) -> Self {
        let mark = Some(percent(day.day().into(), day.days_in_month().into()));
        Self { mark, ..self }
    }
}

/// From 0 to 100, rounded up so that any spending shows.
fn percent(part: i64, whole: i64) -> i64 {
    if part > whole {
        return 100;
    }
    if part <= 0 {
        return 0;
    }
    (100.0 * part as f64 / whole as f64).ceil() as i64
}
