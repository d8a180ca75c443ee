//! What a query covers, in plain words: "Spending · all categories · December 2026". A figure can
//! be in the data and still answer another question, and this lets the reader see that.

use jiff::ToSpan;
use jiff::civil::Date;
use ledger::text::clip;
use ledger::{FIRST_DATE, LAST_DATE, Month, Period, days_between};
use serde_json::Value;

use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::sql::filters::{
    Condition, DATE_PARTS, Operator, Reading, Test, chooses_elsewhere, readings,
};
use crate::sql::tokens::{unquoted, words};

const MAX_READINGS: usize = 4;
/// In a reading, and alternatives in a condition.
const MAX_CONDITIONS: usize = 12;
const MAX_CHARS: usize = 240;
const ALL_TIME: &str = "all time";
const WITH_RATE: &str = "with a known rate";
const OTHER_CONDITIONS: &str = "further conditions";

pub struct Scope {
    pub words: String,
    /// False if the query also chooses rows in a way that the words do not tell.
    pub is_complete: bool,
}

/// A [`Test`] with its constant worked out.
struct Known<'a> {
    column: &'a str,
    operator: Operator,
    value: String,
}

impl Snapshot {
    /// `None` for a query that reads no table. Blocks.
    pub fn scope_of(&self, query: &Query) -> Option<Scope> {
        let readings = readings(&query.sql, MAX_READINGS);
        let has_others = chooses_elsewhere(&query.sql, &readings);
        let mut each: Vec<String> = Vec::new();
        let mut is_complete = true;
        for reading in &readings {
            let scope = self.describe(reading, query, has_others);
            is_complete &= scope.is_complete;
            if !each.contains(&scope.words) {
                each.push(scope.words);
            }
        }
        (!each.is_empty()).then(|| Scope {
            words: clip(&each.join("; "), MAX_CHARS),
            is_complete,
        })
    }

    fn describe(&self, reading: &Reading, query: &Query, mut has_others: bool) -> Scope {
        let is_of_transactions = reading.table == "transactions";
        let mut types = None;
        let mut parts = Vec::new();
        let mut days = Days::default();
        has_others |= reading.conditions.len() > MAX_CONDITIONS;
        for condition in reading.conditions.iter().take(MAX_CONDITIONS) {
            let Some(tests) = self.known(condition, query) else {
                has_others = true;
                continue;
            };
            if tests.iter().any(|test| date_length(test.column).is_some()) {
                has_others |= days.narrow(&tests).is_none();
            } else if is_of_transactions
                && types.is_none()
                && let Some(title) = types_in(&tests)
            {
                types = Some(title);
            } else {
                parts.push(either(&tests));
            }
        }

        let is_whole = is_of_transactions && !has_others;
        if is_whole && parts.iter().all(|part| part == WITH_RATE) {
            parts.insert(0, "all categories".into());
        }
        parts.extend(days.in_words().or(is_whole.then(|| ALL_TIME.into())));
        if has_others {
            parts.push(OTHER_CONDITIONS.into());
        }
        parts.insert(0, types.unwrap_or_else(|| title_of(reading.table)));
        Scope {
            words: parts.join(" · "),
            is_complete: !has_others,
        }
    }

    fn known<'a>(&self, condition: &'a Condition, query: &Query) -> Option<Vec<Known<'a>>> {
        let tests = match condition {
            Condition::AnyOf(tests) if tests.len() <= MAX_CONDITIONS => tests,
            _ => return None,
        };
        let known = |test: &'a Test| {
            let value = if test.constant.parse::<f64>().is_err() {
                self.value_of(&test.constant, query)?
            } else if date_length(&test.column).is_none() {
                test.constant.clone()
            } else {
                // Dates are text, so `strftime('%Y', date) = 2026` is not what it seems.
                return None;
            };
            Some(Known {
                column: &test.column,
                operator: test.operator,
                value,
            })
        };
        tests.iter().map(known).collect()
    }

    /// The sandbox works it out, so `date('now', '-1 month')` means what it did in the query.
    fn value_of(&self, constant: &str, query: &Query) -> Option<String> {
        let is_text = constant.starts_with('\'') && words(constant).count() == 1;
        if is_text {
            return Some(unquoted(constant));
        }
        let of_value = Query {
            parameters: query.parameters.clone(),
            ..Query::new(format!("SELECT {constant}"))
        };
        match self.query(&of_value).ok()?.rows.pop()?.pop()? {
            Value::String(text) => Some(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

/// How much of a date the column holds, if it holds one.
fn date_length(column: &str) -> Option<usize> {
    let (_, _, length) = DATE_PARTS.iter().find(|(name, _, _)| *name == column)?;
    Some(*length)
}

/// The first day of those that pass a test which all later days pass too.
fn first_day_that(passes: impl Fn(&str) -> bool, length: usize) -> Date {
    let day = |number: i64| FIRST_DATE.saturating_add(number.days());
    let mut low = 0_i64;
    let mut high = days_between(FIRST_DATE, LAST_DATE) + 1;
    while low < high {
        let middle = low.midpoint(high);
        if passes(&day(middle).to_string()[..length]) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    day(low)
}

fn title_of(table: &str) -> String {
    let (first, rest) = table.split_at(1);
    first.to_uppercase() + &rest.replace('_', " ")
}

/// The title for a condition on nothing but the type.
fn types_in(tests: &[Known]) -> Option<String> {
    let mut kinds = Vec::new();
    for test in tests {
        kinds.push(
            match (test.column, test.operator, &*test.value.to_lowercase()) {
                ("type", Operator::Is, "expense") => "spending",
                ("type", Operator::Is, "income") => "income",
                ("type", Operator::Is, "transfer") => "transfers",
                ("type", Operator::IsNot, "transfer") => "income and spending",
                _ => return None,
            },
        );
    }
    Some(title_of(&kinds.join(" and ")))
}

fn either(tests: &[Known]) -> String {
    let each: Vec<String> = tests.iter().map(Known::in_words).collect();
    each.join(" or ")
}

impl Known<'_> {
    fn in_words(&self) -> String {
        let column = self.column.replace('_', " ");
        let value = &self.value;
        let part = value.trim_matches('%');
        match (self.column, self.operator) {
            ("rate_missing", Operator::Is) if value == "0" => WITH_RATE.into(),
            ("rate_missing", Operator::Is) if value == "1" => "with no known rate".into(),
            (_, Operator::Is) if value.is_empty() => format!("no {column}"),
            (_, Operator::IsNot) if value.is_empty() => format!("with a {column}"),
            ("category", Operator::Is) => value.clone(),
            (_, Operator::Is) => format!("{column} {value}"),
            (_, Operator::IsNot) => format!("{column} not {value}"),
            (_, Operator::Like) => format!("{column} matching “{part}”"),
            (_, Operator::NotLike) => format!("{column} not matching “{part}”"),
            (_, Operator::Over) => format!("{column} over {value}"),
            (_, Operator::AtLeast) => format!("{column} at least {value}"),
            (_, Operator::Under) => format!("{column} under {value}"),
            (_, Operator::AtMost) => format!("{column} at most {value}"),
        }
    }

    /// The days that pass this test, if they are one stretch. They are compared as text, as the
    /// query compares them: `date = '2026-03'` is no day, and `month >= '2026-03-01'` starts in April.
    fn days(&self) -> Option<Period> {
        let length = date_length(self.column)?;
        let value = self.value.as_str();
        let at_least = |value: &str| first_day_that(|text| text >= value, length);
        let over = first_day_that(|text| text > value, length);
        let never = LAST_DATE.tomorrow().ok()?;
        let (from, end) = match self.operator {
            Operator::Is => (at_least(value), over),
            Operator::AtLeast => (at_least(value), never),
            Operator::Over => (over, never),
            Operator::Under => (FIRST_DATE, at_least(value)),
            Operator::AtMost => (FIRST_DATE, over),
            Operator::Like if !value.contains(['%', '_']) => (at_least(value), over),
            Operator::Like => {
                let start = value
                    .strip_suffix('%')
                    .filter(|it| !it.contains(['%', '_']))?;
                let is_past = |text: &str| text > start && !text.starts_with(start);
                (at_least(start), first_day_that(is_past, length))
            }
            Operator::IsNot | Operator::NotLike => return None,
        };
        let to = end.yesterday().ok()?;
        Some(Period { from, to })
    }
}

/// The stretches of days that the conditions so far leave. `None` before there is one.
#[derive(Default)]
struct Days(Option<Vec<Period>>);

impl Days {
    /// `None` if the tests are not all of dates that can be read.
    fn narrow(&mut self, tests: &[Known]) -> Option<()> {
        let allowed: Vec<Period> = tests.iter().map(Known::days).collect::<Option<_>>()?;
        let so_far = self.0.take().unwrap_or(vec![Period::until(LAST_DATE)]);
        let overlaps = so_far.iter().flat_map(|earlier| {
            allowed.iter().map(|period| Period {
                from: earlier.from.max(period.from),
                to: earlier.to.min(period.to),
            })
        });
        let overlaps = overlaps.filter(|period| period.from <= period.to);
        self.0 = Some(overlaps.take(MAX_CONDITIONS).collect());
        Some(())
    }

    fn in_words(&self) -> Option<String> {
        let stretches = joined(self.0.clone()?);
        let names: Vec<String> = stretches.iter().map(period_in_words).collect();
        if names.is_empty() {
            return Some("no day".into());
        }
        Some(names.join(" and "))
    }
}

/// In order, with those that touch or overlap as one.
fn joined(mut periods: Vec<Period>) -> Vec<Period> {
    periods.sort_by_key(|period| period.from);
    let mut stretches: Vec<Period> = Vec::new();
    for period in periods {
        match stretches.last_mut() {
            Some(last) if days_between(last.to, period.from) <= 1 => {
                last.to = last.to.max(period.to)
            }
            _ => stretches.push(period),
        }
    }
    stretches
}

fn period_in_words(&Period { from, to }: &Period) -> String {
    let day = |date: Date| date.strftime("%-d %B %Y").to_string();
    let first_month = Month::of(from);
    let last_month = Month::of(to);
    let is_whole_months = from == first_month.first() && to == last_month.last();
    if from == FIRST_DATE && to == LAST_DATE {
        ALL_TIME.into()
    } else if to == LAST_DATE {
        format!("since {}", day(from))
    } else if from == FIRST_DATE {
        format!("up to {}", day(to))
    } else if from == to {
        day(from)
    } else if from == from.first_of_year() && to == from.last_of_year() {
        from.year().to_string()
    } else if is_whole_months && first_month == last_month {
        first_month.name()
    } else if is_whole_months {
        format!("{} to {}", first_month.name(), last_month.name())
    } else {
        format!("{} to {}", day(from), day(to))
    }
}
