//! What a query covers, in plain words: "Spending · all categories · December 2026". A figure can
//! be in the data and still answer another question, and this lets the reader see that.

use jiff::civil::Date;
use ledger::text::clip;
use ledger::{FIRST_DATE, LAST_DATE, Month, Period, add_days};
use serde_json::Value;

use crate::query::Query;
use crate::query_gaps::days_named;
use crate::snapshot::Snapshot;
use crate::sql::filters::{Condition, Operator, Reading, Test, readings};
use crate::sql::tokens::{unquoted, words};

const MAX_READINGS: usize = 4;
const MAX_CONDITIONS: usize = 12;
const MAX_CHARS: usize = 240;
const DATE_COLUMNS: [&str; 2] = ["date", "month"];
/// With one of these, rows may be chosen outside the `WHERE` that reads the table.
const CHOOSING_WORDS: [&str; 5] = ["case", "iif", "filter", "join", "having"];
const OTHER_CONDITIONS: &str = "further conditions";

/// A [`Test`] with its constant worked out.
struct Known<'a> {
    column: &'a str,
    operator: Operator,
    value: String,
}

impl Snapshot {
    /// `None` for a query that reads no table. Blocks.
    pub fn scope_of(&self, query: &Query) -> Option<String> {
        let mut scopes: Vec<String> = Vec::new();
        for reading in readings(&query.sql).iter().take(MAX_READINGS) {
            let scope = self.describe(reading, query).join(" · ");
            if !scopes.contains(&scope) {
                scopes.push(scope);
            }
        }
        (!scopes.is_empty()).then(|| clip(&scopes.join("; "), MAX_CHARS))
    }

    fn describe(&self, reading: &Reading, query: &Query) -> Vec<String> {
        let mut title = title_of(reading.table);
        let mut parts = Vec::new();
        let mut days = Days::default();
        let mut has_others = reading.conditions.len() > MAX_CONDITIONS;
        for condition in reading.conditions.iter().take(MAX_CONDITIONS) {
            let Some(tests) = self.known(condition, query) else {
                has_others = true;
                continue;
            };
            if tests.iter().any(|test| DATE_COLUMNS.contains(&test.column)) {
                has_others |= days.narrow(&tests).is_none();
            } else if let Some(kinds) = types_in(&tests).filter(|_| reading.table == "transactions")
            {
                title = kinds;
            } else {
                parts.push(either(&tests));
            }
        }

        let is_whole = |columns: &[&str]| {
            reading.table == "transactions" && !has_others && !may_narrow(query, reading, columns)
        };
        if parts.is_empty() && is_whole(&["category", "category_id", "group_name"]) {
            parts.push("all categories".into());
        }
        parts.extend(days.in_words());
        if is_whole(&DATE_COLUMNS) {
            parts.push("all time".into());
        }
        if has_others {
            parts.push(OTHER_CONDITIONS.into());
        }
        [vec![title], parts].concat()
    }

    fn known<'a>(&self, condition: &'a Condition, query: &Query) -> Option<Vec<Known<'a>>> {
        let Condition::AnyOf(tests) = condition else {
            return None;
        };
        let known = |test: &'a Test| {
            Some(Known {
                column: &test.column,
                operator: test.operator,
                value: self.value_of(&test.constant, query)?,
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

/// Whether anything in the query may choose rows by one of these columns.
fn may_narrow(query: &Query, reading: &Reading, columns: &[&str]) -> bool {
    let is_tested = reading.conditions.iter().any(|condition| match condition {
        Condition::AnyOf(tests) => tests.iter().any(|it| columns.contains(&it.column.as_str())),
        Condition::Other => true,
    });
    let count = |wanted: &[&str]| words(&query.sql).filter(|it| it.is_any(wanted)).count();
    let chooses_elsewhere = count(&["select"]) > 1 || count(&CHOOSING_WORDS) > 0;
    is_tested || (chooses_elsewhere && count(columns) > 0)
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
            ("rate_missing", Operator::Is) if value == "0" => "with a known rate".into(),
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

    /// The days that pass this test, if they are one stretch.
    fn days(&self) -> Option<Period> {
        let named = days_named(&self.value)?;
        let since = |from| Period {
            from,
            to: LAST_DATE,
        };
        let is_coarser_than_column = self.column == "date" && named.from != named.to;
        match self.operator {
            Operator::Is | Operator::Like => Some(named),
            Operator::AtLeast => Some(since(named.from)),
            Operator::Under => Some(Period::until(add_days(named.from, -1))),
            // As text, '2026-03-05' is after '2026-03'.
            _ if is_coarser_than_column => None,
            Operator::Over => Some(since(add_days(named.to, 1))),
            Operator::AtMost => Some(Period::until(named.to)),
            Operator::IsNot | Operator::NotLike => None,
        }
    }
}

/// The stretches of days that the conditions so far leave. `None` before there is one.
#[derive(Default)]
struct Days(Option<Vec<Period>>);

impl Days {
    /// `None` if the tests are not all of dates that can be read.
    fn narrow(&mut self, tests: &[Known]) -> Option<()> {
        if !tests.iter().all(|test| DATE_COLUMNS.contains(&test.column)) {
            return None;
        }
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
        let names: Vec<String> = self.0.as_ref()?.iter().map(period_in_words).collect();
        if names.is_empty() {
            return Some("no day".into());
        }
        Some(names.join(" and "))
    }
}

fn period_in_words(&Period { from, to }: &Period) -> String {
    let day = |date: Date| date.strftime("%-d %B %Y").to_string();
    let first_month = Month::of(from);
    let last_month = Month::of(to);
    let is_whole_months = from == first_month.first() && to == last_month.last();
    if to == LAST_DATE {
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
