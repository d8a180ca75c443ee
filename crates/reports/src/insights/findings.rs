//! Things worth a look, as of today.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::{Month, TransactionId, TransactionType, add_days, days_between};

use super::budgets::{BudgetLine, Pace};
use super::charges::{self, Charge};
use super::recurring::Series;
use super::total::Total;
use super::totals::ByCategory;
use crate::source::Source;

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

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum FindingKind {
    #[strum(serialize = "possible double charge")]
    DoubleCharge,
    #[strum(serialize = "price rise")]
    PriceRise,
    #[strum(serialize = "over budget")]
    OverBudget,
    #[strum(serialize = "budget at risk")]
    BudgetAtRisk,
    #[strum(serialize = "unusual spending")]
    UnusualSpending,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    /// A payee or a category.
    pub subject: String,
    /// The subject is a group of categories.
    pub is_of_group: bool,
    /// The day of the charge, or the first of the month.
    pub date: Date,
    /// The charge, the month's spending, or for a budget at risk the projected spending.
    pub amount: Total,
    /// The earlier charge or price, the budget, or the typical month.
    pub compared_with: Total,
    /// The transactions, when the subject is a payee.
    pub ids: Vec<TransactionId>,
}

struct DoubleCharges(Vec<Finding>);

impl Source<'_> {
    pub(crate) fn findings(&self) -> rusqlite::Result<Vec<Finding>> {
        let this_month = Month::of(self.today);
        let mut findings = self.memoized(|| self.double_charges())?.0.clone();
        for series in self.series()?.iter() {
            findings.extend(self.price_rise(series));
        }
        for line in self.budget_lines(this_month, this_month)? {
            findings.extend(budget_warning(line));
        }
        let spending = &self.totals()?.spending;
        if self.today.day() <= LAST_MONTH_UNTIL {
            findings.extend(self.unusual_spending(spending, this_month.plus(-1)));
        }
        findings.extend(self.unusual_spending(spending, this_month));
        findings.sort_by_key(|finding| (finding.kind, -finding.amount.money.minor));
        Ok(findings)
    }

    fn price_rise(&self, series: &Series) -> Option<Finding> {
        let date = series.rose_on()?;
        let is_news = days_between(date, self.today) <= RISE_DAYS;
        (is_news && series.is_active_expense()).then(|| Finding {
            kind: FindingKind::PriceRise,
            subject: series.payee.clone(),
            is_of_group: false,
            date,
            amount: series.latest.into(),
            compared_with: series.previous.into(),
            ids: series.ids().collect(),
        })
    }

    fn double_charges(&self) -> rusqlite::Result<DoubleCharges> {
        let scheduled: HashSet<TransactionId> =
            self.series()?.iter().flat_map(Series::ids).collect();
        let price = |charge: &Charge| {
            (
                charge.account_id,
                charge.flow.currency,
                charge.flow.minor.abs(),
            )
        };
        let mut findings = Vec::new();
        for mut charges in charges::by_payee(self, add_days(self.today, -2 * DOUBLE_DAYS))? {
            charges.retain(|charge| charge.kind == TransactionType::Expense);
            charges.sort_by_key(price);
            let is_frequented = charges.len() > MAX_VISITS;
            let max_gap = if is_frequented { 0.0 } else { DOUBLE_GAP_DAYS };
            for same_price in charges.chunk_by(|a, b| price(a) == price(b)) {
                findings.extend(self.latest_double(same_price, max_gap, &scheduled));
            }
        }
        Ok(DoubleCharges(findings))
    }

    fn latest_double(
        &self,
        same_price: &[Charge],
        max_gap: f64,
        scheduled: &HashSet<TransactionId>,
    ) -> Option<Finding> {
        let is_refunded = same_price.iter().any(|charge| charge.flow.minor >= 0);
        let is_habit = same_price.len() > MAX_REPEATS;
        if is_refunded || is_habit {
            return None;
        }
        let [first, second] = same_price.array_windows().rfind(|[first, second]| {
            let are_close = second.day - first.day <= max_gap;
            let is_news = days_between(second.date, self.today) <= DOUBLE_DAYS;
            let were_both_due = scheduled.contains(&first.id) && scheduled.contains(&second.id);
            are_close && is_news && !were_both_due
        })?;
        Some(Finding {
            kind: FindingKind::DoubleCharge,
            subject: second.name.to_string(),
            is_of_group: false,
            date: second.date,
            amount: (-second.flow).into(),
            compared_with: (-first.flow).into(),
            ids: vec![first.id, second.id],
        })
    }

    fn unusual_spending(&self, spending: &ByCategory, month: Month) -> Vec<Finding> {
        let month_before = spending.all(month.plus(-1).days());
        let notable_excess = month_before.money.minor as f64 * UNUSUAL_SHARE;
        let mut findings = Vec::new();
        // Uncategorized spending is only waiting to be sorted.
        for category in spending.categories().filter(Option::is_some) {
            let amount = spending.of(category, month.days_until(self.today));
            let history = self.history(spending, &[category], month);
            let Some(typical) = history.typical.exact() else {
                continue;
            };
            let spent = amount.money.minor as f64;
            let typical = typical.minor as f64;
            let has_history = history.months.len() >= MIN_HISTORY_MONTHS;
            let is_a_record = amount.money.minor > history.highest.money.minor.max(0);
            let is_far_above = spent > typical * UNUSUAL_FACTOR && spent - typical > notable_excess;
            if has_history && is_a_record && is_far_above {
                findings.push(Finding {
                    kind: FindingKind::UnusualSpending,
                    subject: self.catalog.category_name(category).to_owned(),
                    is_of_group: false,
                    date: month.first(),
                    amount,
                    compared_with: history.typical,
                    ids: Vec::new(),
                });
            }
        }
        findings
    }
}

fn budget_warning(line: BudgetLine) -> Option<Finding> {
    let compared_with = line.available();
    let (kind, amount) = match line.pace {
        Pace::Within => return None,
        Pace::AtRisk => (FindingKind::BudgetAtRisk, line.projected),
        Pace::Over => (FindingKind::OverBudget, line.spent),
    };
    Some(Finding {
        kind,
        subject: line.name,
        is_of_group: line.target.group().is_some(),
        date: line.month.first(),
        amount,
        compared_with,
        ids: Vec::new(),
    })
}
