//! When a task runs.
//!
//! A schedule names times on the user's wall clock. Each becomes a moment only when it is compared
//! with the present, so it happens once even if the clocks show it twice or never, and it follows
//! the user to another time zone.

use croner::Cron;
use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::tasks::days::Days;

const FIELDS: usize = 5;
const MAX_LINE_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Schedule {
    line: String,
    cron: Box<Cron>,
}

impl Schedule {
    /// Reads a five-field cron line.
    pub fn parse(line: &str) -> Result<Self> {
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields.len() != FIELDS || line.len() > MAX_LINE_BYTES || !line.is_ascii() {
            return Err(not_a_schedule(""));
        }
        let line = fields.join(" ");
        let cron = line
            .parse::<Cron>()
            .map_err(|error| not_a_schedule(&format!(" {error}")))?;
        Ok(Self {
            line,
            cron: Box::new(cron),
        })
    }

    /// `days` are the [`Days::fields`].
    pub fn on(days: &str, time: Time) -> Result<Self> {
        Self::parse(&format!("{} {} {days}", time.minute(), time.hour()))
    }

    pub fn line(&self) -> &str {
        &self.line
    }

    /// `None` unless it is one time of day, on one of [`Days::usual`].
    pub fn days_and_time(&self) -> Option<(Days, Time)> {
        let (minute, rest) = self.line.split_once(' ')?;
        let (hour, fields) = rest.split_once(' ')?;
        let time = Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0).ok()?;
        Some((Days::matching(fields)?, time))
    }

    /// Such as "Every Monday at 08:00".
    pub fn in_words(&self) -> String {
        if let Some((days, time)) = self.days_and_time() {
            return format!("{} at {}", days.words, time.strftime("%H:%M"));
        }
        let described = self.cron.describe();
        let words = described.trim_end_matches('.');
        if self.is_more_than_hourly() {
            format!("{words}, but at most once an hour")
        } else {
            words.to_owned()
        }
    }

    /// The first of its times that is still to come. `None` if it has none, like 30 February.
    pub fn next(&self, now: Timestamp, zone: &TimeZone) -> Option<DateTime> {
        self.first_after(zone.to_datetime(now), now, zone)
    }

    /// [`Self::next`], for a task that is running `now`. It runs once in an hour at most.
    pub(crate) fn next_after_run(&self, now: Timestamp, zone: &TimeZone) -> Option<DateTime> {
        let mut from = zone.to_datetime(now);
        if self.is_more_than_hourly() {
            from = from.date().at(from.hour(), 59, 59, 0);
        }
        self.first_after(from, now, zone)
    }

    fn first_after(&self, from: DateTime, now: Timestamp, zone: &TimeZone) -> Option<DateTime> {
        let mut time = from;
        // While the clocks repeat an hour, a later time on them may already have passed.
        loop {
            time = self.cron.find_next_occurrence(&time, false).ok()?;
            if moment_of(time, zone) > now {
                return Some(time);
            }
        }
    }

    fn is_more_than_hourly(&self) -> bool {
        self.cron.pattern.minutes.values().len() > 1
    }
}

/// A time that the clocks show twice is its first showing. One that they skip comes as much later
/// as they jumped.
pub(super) fn moment_of(time: DateTime, zone: &TimeZone) -> Timestamp {
    zone.to_timestamp(time).unwrap_or(Timestamp::MAX)
}

fn not_a_schedule(detail: &str) -> Error {
    Error::Refused(format!(
        "A schedule is a cron line of five fields: minute, hour, day of the month, month and \
         weekday. \"0 8 * * 1\" is every Monday at 08:00.{detail}"
    ))
}

impl TryFrom<String> for Schedule {
    type Error = Error;

    fn try_from(line: String) -> Result<Self> {
        Self::parse(&line)
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.line
    }
}
