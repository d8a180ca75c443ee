//! Subscriptions, bills, pay and standing transfers, found in the ledger.

mod cadence;
mod detect;

use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;

pub use cadence::Cadence;

use super::Total;
use super::balances::Balances;
use super::charges::{self, Charge};
use crate::sandbox::tables::Source;
use crate::{Result, Snapshot};
use detect::Plan;
use ledger::{Money, TransactionType};
use ledger::{add_days, days_between};

/// Long enough to hold three yearly charges.
const HISTORY_MONTHS: i32 = 38;
/// How many of the latest charges settle the day on which the next is due.
const ANCHOR_CHARGES: usize = 5;

/// Payments that follow one schedule. Amounts are in their own currency, with the sign that
/// `amount` has in the query tables.
#[derive(Clone, Debug)]
pub struct Series {
    pub payee: String,
    pub kind: TransactionType,
    pub account_id: i64,
    pub category_id: i64,
    pub cadence: Cadence,
    pub latest: Money,
    /// The price before it last changed, or `latest` if it never has.
    pub previous: Money,
    /// The first day at the latest price. None if that is the only price, or if it varies.
    pub changed_on: Option<Date>,
    pub varies: bool,
    /// The latest price, or the past year's average if it varies.
    pub expected: Money,
    /// None once it has stopped. It may be a few days ago, if the charge is late.
    pub next: Option<Date>,
    /// In the home currency. Zero unless it is an expense that has not stopped.
    pub yearly_cost: Total,
    /// Each transaction's id, date and flow, the earliest first. There are at least two.
    pub charges: Vec<(i64, Date, Money)>,
}

/// An expense that is coming up.
#[derive(Clone, Debug)]
pub struct Bill {
    pub date: Date,
    pub series: Series,
}

#[derive(Clone, Debug)]
pub struct Recurring {
    /// By next date; those that stopped come last.
    pub series: Arc<Vec<Series>>,
    pub yearly_cost: Total,
    pub monthly_cost: Total,
    /// By date.
    pub bills: Vec<Bill>,
    pub bills_total: Total,
}

impl Snapshot {
    /// With the bills of the next `days` days.
    pub fn recurring(&self, days: i64) -> Result<Recurring> {
        let (series, today) = (self.read(|source| source.series())?, self.today());
        let mut bills = Vec::new();
        for it in series
            .iter()
            .filter(|it| it.kind == TransactionType::Expense)
        {
            let dates = it
                .due(today)
                .take_while(|date| *date <= add_days(today, days));
            bills.extend(dates.map(|date| Bill {
                date,
                series: it.clone(),
            }));
        }
        bills.sort_by_key(|bill| bill.date);
        let home = self.catalog().home();
        let cost = |it: &Bill| Total::from(it.series.expected).converted(home, self.rates(), today);
        let yearly_cost = Total::sum(home, series.iter().map(|it| it.yearly_cost.clone()));
        Ok(Recurring {
            bills_total: Total::sum(home, bills.iter().map(cost)),
            monthly_cost: yearly_cost.times(1.0 / 12.0),
            series,
            yearly_cost,
            bills,
        })
    }
}

impl Source<'_> {
    pub(super) fn series(&self) -> rusqlite::Result<Arc<Vec<Series>>> {
        self.kept.series.get(self.today, || {
            let balances = self.balances()?;
            let latest = balances.extent.map_or(self.today, |extent| extent.to);
            let mut found = Vec::new();
            for charges in charges::by_payee(self, latest - HISTORY_MONTHS.months())? {
                let is_transfer = |it: &Charge| it.kind == TransactionType::Transfer;
                // An expense may move to another card; each side of a transfer has its account.
                let stream = |it: &Charge| {
                    let side = is_transfer(it).then_some((it.account_id, it.flow.minor > 0));
                    (it.kind.sign(), it.flow.currency, side)
                };
                let is_payment = |it: &&Charge| match is_transfer(it) {
                    true => it.flow.minor != 0,
                    false => it.flow.minor * it.kind.sign() > 0,
                };
                let mut payments: Vec<&Charge> = charges.iter().filter(is_payment).collect();
                payments.sort_by_key(|it| stream(it));
                let streams = payments.chunk_by(|a, b| stream(a) == stream(b));
                let plans = streams.filter(|it| it.len() > 1).flat_map(detect::plans);
                found.extend(plans.map(|plan| Series::new(&plan, self, &balances)));
            }
            found.sort_by_key(|it| {
                (
                    it.next.is_none(),
                    it.next,
                    std::cmp::Reverse(it.last_date()),
                )
            });
            Ok(found)
        })
    }
}

impl Series {
    fn new(plan: &Plan, source: &Source, balances: &Balances) -> Self {
        let (Plan { cadence, charges }, last) = (plan, plan.last());
        let amount = |it: &Charge| Money::new(it.flow.minor * it.kind.sign(), it.flow.currency);
        let changes = || {
            charges
                .windows(2)
                .filter(|pair| pair[0].flow != pair[1].flow)
        };
        let varies = cadence.per_year > 1 && 2 * changes().count() >= charges.len();
        let change = changes().next_back();
        let averaged = if varies {
            charges.len().min(cadence.per_year.into())
        } else {
            1
        };
        let sum: i64 = charges
            .iter()
            .rev()
            .take(averaged)
            .map(|it| amount(it).minor)
            .sum();
        let home = source.catalog.home();
        let mut series = Self {
            payee: lasting_name(charges),
            kind: last.kind,
            account_id: last.account_id,
            category_id: last.category_id,
            cadence: *cadence,
            latest: amount(last),
            previous: amount(change.map_or(last, |pair| pair[0])),
            changed_on: change.filter(|_| !varies).map(|pair| pair[1].date),
            varies,
            expected: Money::new(
                (sum as f64 / averaged as f64).round() as i64,
                last.flow.currency,
            ),
            next: None,
            yearly_cost: Total::zero(home),
            charges: charges.iter().map(|it| (it.id, it.date, it.flow)).collect(),
        };
        let known = balances
            .known(last.account_id)
            .map_or(last.date, |known| known.to);
        let grace = (2.0 * cadence.slack).max(cadence.days().min(10.0));
        if days_between(series.date_after(1), known) as f64 <= grace {
            let waited = days_between(last.date, source.today) as f64 - grace;
            let skipped = (waited / cadence.days()).max(1.0) as i64;
            let mut dates = (skipped..).map(|periods| series.date_after(periods));
            series.next = dates.find(|date| days_between(*date, source.today) as f64 <= grace);
        }
        if series.next.is_some() && series.kind == TransactionType::Expense {
            let each = Total::from(series.expected).converted(home, source.rates, last.date);
            series.yearly_cost = each.times(cadence.per_year.into());
        }
        series
    }

    pub fn last_date(&self) -> Date {
        self.charges[self.charges.len() - 1].1
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = i64> {
        self.charges.iter().map(|(id, ..)| *id)
    }

    /// The day on which the price went up, if its latest change was a rise.
    pub fn rose_on(&self) -> Option<Date> {
        self.changed_on
            .filter(|_| self.latest.minor.abs() > self.previous.minor.abs())
    }

    /// Every day on which it is expected, without end. A late charge is expected `today`.
    pub(super) fn due(&self, today: Date) -> impl Iterator<Item = Date> {
        self.next.into_iter().flat_map(move |next| {
            let gap = days_between(self.last_date(), next) as f64;
            let first = (gap / self.cadence.days()).round().max(1.0) as i64;
            (first..).map(move |periods| self.date_after(periods).max(today))
        })
    }

    /// The median of where the latest charges point, so that one moved by a weekend moves nothing.
    fn date_after(&self, periods: i64) -> Date {
        let (last, days) = (self.last_date(), self.cadence.days());
        let pointed_to = |(_, date, _): &(i64, Date, Money)| {
            let behind = (days_between(*date, last) as f64 / days).round() as i64;
            self.cadence.after(*date, behind + periods)
        };
        let latest = self.charges.iter().rev().take(ANCHOR_CHARGES);
        let mut dates: Vec<Date> = latest.filter_map(pointed_to).collect();
        dates.sort_unstable();
        let by_average = || add_days(last, (days * periods as f64).round() as i64);
        dates
            .get(dates.len() / 2)
            .copied()
            .unwrap_or_else(by_average)
    }
}

/// The latest name, less the words that the one before did not have.
fn lasting_name(charges: &[&Charge]) -> String {
    let [.., before, last] = charges else {
        return String::new();
    };
    let is_break = |c: char| c.is_whitespace() || "*#".contains(c);
    let earlier = ledger::text::fold(&before.name);
    let is_lasting = |word: &&str| {
        earlier
            .split(is_break)
            .any(|it| ledger::text::same_name(it, word))
    };
    let words: Vec<&str> = last
        .name
        .split(is_break)
        .filter(|word| !word.is_empty())
        .collect();
    let lasting: Vec<&str> = words.iter().copied().filter(is_lasting).collect();
    match lasting.is_empty() || lasting.len() == words.len() {
        true => last.name.to_string(),
        false => lasting.join(" "),
    }
}
