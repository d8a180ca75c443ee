//! Which gaps in the statements can affect a query's result. Where its text leaves a doubt, they
//! all can.

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{FIRST_DATE, LAST_DATE, Month, Period, add_days};

use crate::coverage::Gap;
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::sql::bounds::{Side, bounds};
use crate::sql::tokens::words;
use crate::sql::{Analysis, analyze};

/// Each of their rows is about its own day or month.
const DATED_TABLES: [&str; 2] = ["transactions", "budgets"];
/// These rest on all the days before, too.
const CUMULATIVE_TABLES: [&str; 5] = [
    "net_worth",
    "forecast",
    "recurring",
    "findings",
    "typical_spending",
];
const CUMULATIVE_COLUMNS: [&str; 2] = ["balance", "home_balance"];

impl Snapshot {
    /// Blocks.
    pub fn gaps_affecting(&self, query: &Query) -> Vec<Gap> {
        if self.gaps(Period::until(LAST_DATE)).is_empty() {
            return Vec::new();
        }
        let analysis = analyze(&query.sql, self.catalog().home());
        let reads = |table: &&str| analysis.tables.contains(table);
        let names = |column: &&str| analysis.columns.contains(*column);
        let is_cumulative =
            CUMULATIVE_TABLES.iter().any(reads) || CUMULATIVE_COLUMNS.iter().any(names);
        if !is_cumulative && !DATED_TABLES.iter().any(reads) {
            return Vec::new();
        }

        let mut period = self.period_of(query).unwrap_or(Period::until(LAST_DATE));
        if is_cumulative {
            period.from = FIRST_DATE;
        }
        let mut gaps = self.gaps(period);
        let accounts = only_accounts(&query.sql, &analysis);
        if !accounts.is_empty() {
            gaps.retain(|gap| accounts.iter().any(|name| same_name(name, &gap.account)));
        }
        gaps
    }

    /// From the earliest date that the query compares with to the latest.
    fn period_of(&self, query: &Query) -> Option<Period> {
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        for (side, days) in self.date_bounds(query)? {
            match side {
                Side::From => starts.push(days.from),
                Side::Through => ends.push(days.to),
                Side::Before => ends.push(add_days(days.from, -1)),
                Side::Exactly => {
                    starts.push(days.from);
                    ends.push(days.to);
                }
            }
        }
        // A start with no end to match it is open, and so is an end with no start.
        if starts.len() > ends.len() {
            ends.push(LAST_DATE);
        } else if ends.len() > starts.len() {
            starts.push(FIRST_DATE);
        }
        Some(Period {
            from: starts.into_iter().min()?,
            to: ends.into_iter().max()?,
        })
    }

    /// The sandbox works out the values, so `date('now', '-1 month')` means what it did in the query.
    fn date_bounds(&self, query: &Query) -> Option<Vec<(Side, Period)>> {
        let bounds = bounds(&query.sql);
        if bounds.is_empty() {
            return None;
        }
        let expressions: Vec<&str> = bounds.iter().map(|bound| bound.sql.as_str()).collect();
        let of_values = Query {
            parameters: query.parameters.clone(),
            ..Query::new(format!("SELECT {}", expressions.join(", ")))
        };
        let values = self.query(&of_values).ok()?.rows.pop()?;
        let dates = bounds.iter().zip(values).filter_map(|(bound, value)| {
            let days = days_named(value.as_str()?)?;
            Some((bound.side, days))
        });
        Some(dates.collect())
    }
}

/// Of a day, a month or a year, also as the start of a pattern: `2026-03%`.
fn days_named(text: &str) -> Option<Period> {
    let text = text.trim_end_matches(['%', '*', '-']);
    let month = |text: &str| text.parse::<Month>().ok();
    if let Ok(day) = text.parse::<Date>() {
        return Some(Period { from: day, to: day });
    }
    if let Some(january) = month(&format!("{text}-01")).filter(|_| text.len() == "2026".len()) {
        return Some(Period {
            from: january.first(),
            to: january.plus(11).last(),
        });
    }
    month(text).map(Month::days)
}

/// The accounts to which the query keeps. Empty if it may read any.
fn only_accounts<'a>(sql: &str, analysis: &'a Analysis) -> Vec<&'a str> {
    let may_read_others = ["or", "not", "case", "iif", "filter", "union"];
    let has_subquery = words(sql).filter(|word| word.is("select")).count() > 1;
    if has_subquery || words(sql).any(|word| word.is_any(&may_read_others)) {
        return Vec::new();
    }
    let comparisons = analysis.comparisons.iter();
    let of_accounts = comparisons.filter(|comparison| comparison.column == "account");
    of_accounts.map(|it| it.text.as_str()).collect()
}
