//! Recognises x values as periods, places them on a true time axis and names its ticks.

use jiff::{
    ToSpan,
    civil::{Date, ISOWeekDate, Weekday},
};

/// Day zero. A Monday, so that weekly ticks fall on Mondays.
const EPOCH: Date = Date::constant(2001, 1, 1);
/// Four-digit numbers outside this range are more likely codes than years.
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;
const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Debug, Clone, Copy)]
struct Period {
    unit: Unit,
    year: i64,
    /// The period's number within its year, as written.
    number: i64,
    /// Days since [`EPOCH`] for days, weeks since it for weeks, and otherwise months since year 0.
    position: i64,
}

#[derive(Debug, Clone)]
pub struct Timeline {
    /// In time order, all of one unit.
    periods: Vec<Period>,
    /// The distance between the positions of neighbouring slots.
    step: i64,
}

pub struct Tick {
    pub slot: f64,
    pub label: String,
    /// For a second line under the label.
    pub year: Option<i64>,
}

impl Timeline {
    /// The timeline and the order that sorts `labels`, if they are all periods of one kind.
    pub fn new(labels: &[String]) -> Option<(Timeline, Vec<usize>)> {
        let parsed = labels.iter().map(|label| Period::parse(label));
        let parsed: Vec<_> = parsed.collect::<Option<_>>()?;
        let mut order: Vec<_> = (0..parsed.len()).collect();
        order.sort_by_key(|&index| parsed[index].key());
        let mut periods: Vec<_> = order.iter().map(|&index| parsed[index]).collect();
        let follows =
            |pair: &[Period]| pair[0].unit == pair[1].unit && pair[0].key() < pair[1].key();
        if !periods.windows(2).all(follows) {
            return None;
        }
        if let Some(months) = as_months(&periods) {
            periods = months;
        }
        // SQLite's `%W` splits the week at New Year in two, and each half needs a slot.
        let mut shift = 0;
        for index in 1..periods.len() {
            shift = shift.max(periods[index - 1].position + 1 - periods[index].position);
            periods[index].position += shift;
        }

        let every = |step: i64| {
            let on_step = |period: &Period| (period.position - periods[0].position) % step == 0;
            periods.len() > 2 && periods.iter().all(on_step)
        };
        let step = match periods.first()?.unit {
            Unit::Day if every(7) => 7,
            Unit::Year => 12,
            Unit::Quarter => 3,
            Unit::Month if every(12) => 12,
            Unit::Month if every(3) && periods.len() > 3 => 3,
            _ => 1,
        };
        Some((Timeline { periods, step }, order))
    }

    pub fn slot(&self, index: usize) -> i64 {
        (self.periods[index].position - self.periods[0].position) / self.step
    }

    /// Whether slots are single days, where a missing one usually means that nothing happened.
    pub fn is_daily(&self) -> bool {
        self.periods[0].unit == Unit::Day && self.step == 1
    }

    /// Ways to label the axis, from the finest to the coarsest, each of 1 to `most` ticks.
    pub fn tick_choices(&self, most: usize) -> Vec<Vec<Tick>> {
        let (first, last) = (self.periods[0], self.periods[self.periods.len() - 1]);
        let month_steps = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200].into_iter();
        let mut choices: Vec<Vec<Tick>> = Vec::new();
        let mut offer = |ticks: &mut dyn Iterator<Item = Tick>| {
            choices.push(ticks.take(most + 1).collect());
        };
        // Positions from first to last that lie a multiple of `step` from `origin`.
        let multiples = |from: i64, to: i64, origin: i64, step: i64| {
            (from + (origin - from).rem_euclid(step)..=to).step_by(step as usize)
        };
        match first.unit {
            Unit::Day => {
                for step in [1, 2, 7, 14]
                    .into_iter()
                    .filter(|step| step % self.step == 0)
                {
                    let origin = if self.step == 1 && step >= 7 {
                        0
                    } else {
                        first.position
                    };
                    offer(
                        &mut multiples(first.position, last.position, origin, step).map(|day| {
                            let date = date_of(day);
                            let label = date.strftime("%-d %b").to_string();
                            self.tick(day, label, Some(date.year().into()))
                        }),
                    );
                }
                let from = month_of(date_of(first.position - 1)) + 1;
                let to = month_of(date_of(last.position));
                for step in month_steps {
                    offer(&mut multiples(from, to, 0, step).filter_map(|month| {
                        let date =
                            Date::new((month / 12) as i16, (month % 12) as i8 + 1, 1).ok()?;
                        Some(self.month_tick(day_of(date), month, step))
                    }));
                }
            }
            Unit::Week => {
                for step in [1, 2, 4, 8, 13, 26, 52, 104, 260, 520] {
                    let mut next = first.position;
                    let due = self.periods.iter().filter(|week| {
                        let is_due = week.position >= next;
                        if is_due {
                            next = week.position + step;
                        }
                        is_due
                    });
                    offer(&mut due.map(|week| {
                        self.tick(
                            week.position,
                            format!("W{:02}", week.number),
                            Some(week.year),
                        )
                    }));
                }
            }
            Unit::Month | Unit::Quarter | Unit::Year => {
                for step in month_steps.filter(|step| step % self.step == 0) {
                    let origin = first.position % self.step;
                    let months = multiples(first.position, last.position, origin, step);
                    offer(&mut months.map(|month| self.month_tick(month, month, step)));
                }
            }
        }
        choices.retain(|ticks| (1..=most).contains(&ticks.len()));
        choices
    }

    fn month_tick(&self, position: i64, month: i64, step: i64) -> Tick {
        let (year, month) = (month / 12, month % 12);
        if step >= 12 && month == 0 {
            self.tick(position, year.to_string(), None)
        } else if self.periods[0].unit == Unit::Quarter {
            self.tick(position, format!("Q{}", month / 3 + 1), Some(year))
        } else {
            self.tick(position, MONTHS[month as usize].to_owned(), Some(year))
        }
    }

    fn tick(&self, position: i64, label: String, year: Option<i64>) -> Tick {
        let slot = (position - self.periods[0].position) as f64 / self.step as f64;
        Tick { slot, label, year }
    }
}

impl Period {
    fn parse(label: &str) -> Option<Period> {
        let label = label.to_ascii_uppercase();
        let (year, rest) = label.split_at_checked(4)?;
        let short_year = year.parse().ok().filter(|year| YEARS.contains(year))?;
        let year = i64::from(short_year);
        let period = |unit, number, position| {
            Some(Period {
                unit,
                year,
                number,
                position,
            })
        };
        let number = |digits: &str, range: std::ops::RangeInclusive<i64>| {
            digits.parse().ok().filter(|number| range.contains(number))
        };
        if rest.is_empty() {
            return period(Unit::Year, 0, year * 12);
        }
        let rest = rest.strip_prefix(['-', ' ', '/'])?;
        if let Some(quarter) = rest.strip_prefix('Q') {
            let quarter = number(quarter, 1..=4)?;
            period(Unit::Quarter, quarter, year * 12 + (quarter - 1) * 3)
        } else if let Some(week) = rest.strip_prefix('W') {
            let week = number(week, 0..=53)?;
            let first = ISOWeekDate::new(short_year, 1, Weekday::Monday).ok()?;
            period(Unit::Week, week, day_of(first.date()) / 7 + week - 1)
        } else if let Some(month) = number(rest, 1..=12) {
            period(Unit::Month, month, year * 12 + month - 1)
        } else {
            let date: Date = label.replace('/', "-").parse().ok()?;
            period(Unit::Day, date.day_of_year().into(), day_of(date))
        }
    }

    fn key(&self) -> (i64, i64) {
        (self.year, self.number)
    }
}

/// Dates that all start their month, or all end it, stand for months.
fn as_months(periods: &[Period]) -> Option<Vec<Period>> {
    if periods.len() < 2 || periods[0].unit != Unit::Day {
        return None;
    }
    let dates = || periods.iter().map(|day| date_of(day.position));
    let monthly = dates().all(|d| d.day() == 1) || dates().all(|d| d == d.last_of_month());
    let month = |date: Date| Period {
        unit: Unit::Month,
        year: date.year().into(),
        number: date.month().into(),
        position: month_of(date),
    };
    monthly.then(|| dates().map(month).collect())
}

fn day_of(date: Date) -> i64 {
    date.duration_since(EPOCH).as_hours() / 24
}

fn date_of(day: i64) -> Date {
    EPOCH.saturating_add(day.days())
}

fn month_of(date: Date) -> i64 {
    i64::from(date.year()) * 12 + i64::from(date.month()) - 1
}
