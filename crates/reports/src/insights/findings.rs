//! Things worth a look, as of today.

use std::collections::HashSet;

use jiff::civil::Date;

use super::charges::{self, Charge};
use super::{Month, Pace, Series, Total};
use crate::sandbox::tables::Source;
use crate::{Result, Snapshot};
use ledger::TransactionType;
use ledger::{add_days, days_between};

/// For how many days a price rise and a double charge are news.
const RISE_DAYS: i64 = 90;
const DOUBLE_DAYS: i64 = 30;
/// The most days between the two of a double charge.
const DOUBLE_GAP_DAYS: f64 = 2.0;
/// A price paid more often than this in twice [`DOUBLE_DAYS`] is a habit, like a fare.
const MAX_REPEATS: usize = 3;
/// With more visits than this in that time, only the same price on the same day counts.
const MAX_VISITS: usize = 6;
/// Unusual spending is this many times the typical month, and above every recent month.
const UNUSUAL_FACTOR: f64 = 1.5;
/// Its excess must also be this share of all spending in the month before.
const UNUSUAL_SHARE: f64 = 0.03;
const MIN_HISTORY_MONTHS: usize = 3;
/// Until this day of the month, last month's spending is still news.
const LAST_MONTH_UNTIL: i8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    DoubleCharge,
    PriceRise,
    OverBudget,
    BudgetAtRisk,
    UnusualSpending,
}

impl FindingKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::DoubleCharge => "possible double charge",
            Self::PriceRise => "price rise",
            Self::OverBudget => "over budget",
            Self::BudgetAtRisk => "budget at risk",
            Self::UnusualSpending => "unusual spending",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    /// A payee or a category.
    pub subject: String,
    /// The day of the charge, or the first of the month.
    pub date: Date,
    /// The charge, the month's spending, or for a budget at risk the projected spending.
    pub amount: Total,
    /// The earlier charge or price, the budget, or the typical month.
    pub compared_with: Total,
    /// The transactions, when the subject is a payee.
    pub ids: Vec<i64>,
}

impl Snapshot {
    /// The most pressing kind first, and the largest first within a kind.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        self.read(|source| source.findings())
    }
}

impl Source<'_> {
    pub(super) fn findings(&self) -> rusqlite::Result<Vec<Finding>> {
        let doubles = self
            .kept
            .double_charges
            .get(self.today, || self.double_charges())?;
        let mut findings = doubles.to_vec();
        findings.extend(
            self.series()?
                .iter()
                .filter_map(|series| self.price_rise(series)),
        );
        let month = Month::of(self.today);
        for line in self.budget_lines(month, month)? {
            let compared_with = line.available();
            let (kind, amount) = match line.pace {
                Pace::Within => continue,
                Pace::AtRisk => (FindingKind::BudgetAtRisk, line.projected),
                Pace::Over => (FindingKind::OverBudget, line.spent),
            };
            let (subject, date) = (line.category, month.first());
            findings.push(Finding {
                kind,
                subject,
                date,
                amount,
                compared_with,
                ids: Vec::new(),
            });
        }
        for month in month
            .plus(-i32::from(self.today.day() <= LAST_MONTH_UNTIL))
            .through(month)
        {
            findings.extend(self.unusual_spending(month)?);
        }
        findings.sort_by_key(|it| (it.kind, -it.amount.money.minor));
        Ok(findings)
    }

    fn price_rise(&self, series: &Series) -> Option<Finding> {
        let date = series
            .rose_on()
            .filter(|date| days_between(*date, self.today) <= RISE_DAYS)?;
        (series.kind == TransactionType::Expense && series.next.is_some()).then(|| Finding {
            kind: FindingKind::PriceRise,
            subject: series.payee.clone(),
            date,
            amount: series.latest.into(),
            compared_with: series.previous.into(),
            ids: series.ids().collect(),
        })
    }

    fn double_charges(&self) -> rusqlite::Result<Vec<Finding>> {
        let scheduled: HashSet<i64> = self.series()?.iter().flat_map(Series::ids).collect();
        let mut findings = Vec::new();
        for mut charges in charges::by_payee(self, add_days(self.today, -2 * DOUBLE_DAYS))? {
            let price = |it: &Charge| (it.account_id, it.flow.currency, it.flow.minor.abs());
            charges.retain(|it| it.kind == TransactionType::Expense);
            charges.sort_by_key(price);
            let gap = if charges.len() > MAX_VISITS {
                0.0
            } else {
                DOUBLE_GAP_DAYS
            };
            for same in charges.chunk_by(|a, b| price(a) == price(b)) {
                let is_refunded = same.iter().any(|it| it.flow.minor >= 0);
                if is_refunded || same.len() > MAX_REPEATS {
                    continue;
                }
                let is_double = |pair: &&[Charge]| {
                    pair[1].day - pair[0].day <= gap
                        && days_between(pair[1].date, self.today) <= DOUBLE_DAYS
                        && !pair.iter().all(|it| scheduled.contains(&it.id))
                };
                findings.extend(same.windows(2).rfind(is_double).map(|pair| Finding {
                    kind: FindingKind::DoubleCharge,
                    subject: pair[1].name.to_string(),
                    date: pair[1].date,
                    amount: (-pair[1].flow).into(),
                    compared_with: (-pair[0].flow).into(),
                    ids: vec![pair[0].id, pair[1].id],
                }));
            }
        }
        Ok(findings)
    }

    fn unusual_spending(&self, month: Month) -> rusqlite::Result<Vec<Finding>> {
        let spending = &self.totals()?.spending;
        let notable = spending.all(month.plus(-1).days()).money.minor as f64 * UNUSUAL_SHARE;
        let unusual = |category| {
            let amount = spending.of(category, month.days());
            let history = self.history(spending, category, month);
            let (spent, typical) = (
                amount.money.minor as f64,
                history.typical.exact()?.minor as f64,
            );
            let is_unusual = history.months.len() >= MIN_HISTORY_MONTHS
                && amount.money.minor > history.highest.money.minor.max(0)
                && spent > typical * UNUSUAL_FACTOR
                && spent - typical > notable;
            is_unusual.then(|| Finding {
                kind: FindingKind::UnusualSpending,
                subject: self.catalog.category_name(Some(category.into())).into(),
                date: month.first(),
                amount,
                compared_with: history.typical,
                ids: Vec::new(),
            })
        };
        // Uncategorized spending is only waiting to be sorted.
        Ok(spending
            .categories()
            .filter(|id| *id != 0)
            .filter_map(unusual)
            .collect())
    }
}
