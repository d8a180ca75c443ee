//! One pass over the query table, which adds each row to every figure that it is part of.

use std::collections::BTreeMap;

use ledger::{Currency, Money, Period, TransactionType};
use rusqlite::{Row, params_from_iter};

use super::breakdown::{Breakdown, CellSums};
use super::flows::Flows;
use super::step::Step;
use crate::listing::{Dimension, Filter};
use crate::source::{Source, minor_at, parsed_at, text_at};

const COLUMNS: &str = "date, type, amount_minor, original_flow_minor, original_currency";
const DATE: usize = 0;
const TYPE: usize = 1;
const AMOUNT: usize = 2;
const FLOW: usize = 3;
const CURRENCY: usize = 4;
/// The column of the dimension, which follows the others.
const CELL: usize = 5;

#[derive(Clone, Debug)]
pub struct ReportRequest {
    pub period: Period,
    /// The earlier days to compare it with. They may overlap it.
    pub before: Option<Period>,
    /// Only rows that come under all of these names count.
    pub names: BTreeMap<Dimension, String>,
    /// With none, the breakdown is empty.
    pub by: Option<Dimension>,
    /// Whether spending or income is broken down.
    pub kind: TransactionType,
    pub max_lines: usize,
}

/// In the home currency, and without transfers.
#[derive(Clone, Debug)]
pub struct PeriodReport {
    pub now: Flows,
    /// Zero if there is nothing to compare with.
    pub before: Flows,
    pub step: Step,
    /// Each step of the period, in order.
    pub over_time: Vec<(Period, Flows)>,
    pub breakdown: Breakdown,
    pub lacks_rates: bool,
}

/// A period as the query table writes dates, which saves parsing each row's.
struct Days {
    from: String,
    to: String,
}

impl Days {
    fn new(period: Period) -> Self {
        Self {
            from: period.from.to_string(),
            to: period.to.to_string(),
        }
    }

    fn contains(&self, date: &str) -> bool {
        self.from.as_str() <= date && date <= self.to.as_str()
    }
}

impl ReportRequest {
    /// From the start of the earlier period to the end of the later.
    fn filter(&self) -> Filter {
        let name = |dimension| self.names.get(&dimension).cloned();
        Filter {
            from: Some(self.before.unwrap_or(self.period).from),
            to: Some(self.period.to),
            category: name(Dimension::Category),
            group: name(Dimension::Group),
            payee: name(Dimension::Payee),
            tag: name(Dimension::Tag),
            account: name(Dimension::Account),
            member: name(Dimension::Member),
            without_transfers: true,
            ..Filter::default()
        }
    }
}

impl PeriodReport {
    fn empty(period: Period, home: Currency) -> Self {
        let step = Step::suiting(period);
        let steps = step.cut(period).into_iter();
        Self {
            now: Flows::zero(home),
            before: Flows::zero(home),
            step,
            over_time: steps.map(|days| (days, Flows::zero(home))).collect(),
            breakdown: Breakdown::default(),
            lacks_rates: false,
        }
    }
}

impl Source<'_> {
    pub(crate) fn period_report(&self, request: &ReportRequest) -> rusqlite::Result<PeriodReport> {
        let home = self.catalog.home();
        let mut report = PeriodReport::empty(request.period, home);
        let mut cells = request.by.map(|by| CellSums::new(by, self.catalog));
        let now = Days::new(request.period);
        let before = request.before.map(Days::new);
        let steps: Vec<Days> = report.over_time.iter().map(|it| Days::new(it.0)).collect();

        let condition = request.filter().condition(self.catalog);
        let cell_column = request.by.map_or("''", Dimension::column);
        let mut statement = self.connection.prepare(&format!(
            "SELECT {COLUMNS}, {cell_column} FROM entries NOT INDEXED WHERE {}",
            condition.sql
        ))?;
        let mut rows = statement.query(params_from_iter(condition.values))?;
        while let Some(row) = rows.next()? {
            let date = text_at(row, DATE)?;
            let is_now = now.contains(date);
            let is_before = before.as_ref().is_some_and(|days| days.contains(date));
            if !is_now && !is_before {
                continue;
            }
            let kind: TransactionType = parsed_at(row, TYPE)?;
            let amount = amount_of(row, kind, home)?;
            report.lacks_rates |= amount.currency != home;
            if is_now {
                let step = steps.partition_point(|days| days.to.as_str() < date);
                report.over_time[step].1.count(kind, amount);
                report.now.count(kind, amount);
            }
            if is_before {
                report.before.count(kind, amount);
            }
            if let Some(cells) = &mut cells
                && kind == request.kind
            {
                let sums = cells.of(text_at(row, CELL)?);
                if is_now {
                    sums.now += amount;
                }
                if is_before {
                    sums.before += amount;
                }
            }
        }

        if let Some((by, cells)) = request.by.zip(cells) {
            let only = request.names.get(&by).map(String::as_str);
            report.breakdown = cells.breakdown(only, request.max_lines);
        }
        Ok(report)
    }
}

/// In the home currency, or in the row's own if there is no rate.
fn amount_of(row: &Row, kind: TransactionType, home: Currency) -> rusqlite::Result<Money> {
    if let Some(minor) = row.get::<_, Option<f64>>(AMOUNT)? {
        return Ok(Money::new(minor as i64, home));
    }
    let minor = minor_at(row, FLOW)? * kind.sign();
    Ok(Money::new(minor, parsed_at(row, CURRENCY)?))
}
