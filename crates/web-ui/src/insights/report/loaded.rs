//! The report that an address asks for, and what its figures may lack.

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{Month, Period, TransactionType};
use reports::insights::Compared;
use reports::listing::Dimension;
use reports::period_report::{Flows, PeriodReport, ReportRequest};
use reports::{Gap, Overview, Snapshot};

use super::address::Address;
use crate::Result;
use crate::fields::Fields;

pub struct Loaded {
    pub address: Address,
    pub contents: Overview,
    /// The period up to today. What is dated later is not spent yet.
    pub days: Period,
    /// `None` too if those days are over before the ledger starts.
    pub before: Option<Period>,
    pub report: PeriodReport,
    pub gaps: Vec<Gap>,
    /// The ledger's first day, if a month or more of the report lies before it.
    pub late_start: Option<Date>,
}

impl Loaded {
    /// Blocks.
    pub fn new(snapshot: &Snapshot, fields: &Fields, max_lines: usize) -> Result<Self> {
        let today = snapshot.today();
        let contents = snapshot.overview()?;
        let first_day = contents.dates.map_or(today, |(first, _)| first.min(today));
        let start = Month::of(first_day).first();
        let address = Address::read(fields, start, today)?;

        let days = address.period.days.up_to(today);
        let baseline = address.baseline.days(address.period.days, today);
        let before = baseline.filter(|before| before.to >= first_day);
        let report = snapshot.period_report(&ReportRequest {
            period: days,
            before,
            names: address.names.clone(),
            by: address.by,
            kind: address.kind,
            max_lines,
        })?;
        Ok(Self {
            gaps: gaps(snapshot, &address, days, before),
            late_start: (before.unwrap_or(days).from < start).then_some(first_day),
            address,
            contents,
            days,
            before,
            report,
        })
    }

    /// Of the table by name. Each row counts once, however many tags it has.
    pub fn total(&self) -> Compared {
        let of = |flows: &Flows| match self.address.kind {
            TransactionType::Income => flows.income.clone(),
            _ => flows.spending.clone(),
        };
        Compared {
            now: of(&self.report.now),
            before: of(&self.report.before),
        }
    }
}

/// In either period, and in the report's account if it has one.
fn gaps(snapshot: &Snapshot, address: &Address, days: Period, before: Option<Period>) -> Vec<Gap> {
    let mut gaps = snapshot.gaps(days);
    for gap in before.map(|it| snapshot.gaps(it)).unwrap_or_default() {
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    if let Some(account) = address.names.get(&Dimension::Account) {
        gaps.retain(|gap| same_name(&gap.account, account));
    }
    gaps
}
