//! Each budget month by month, with rollover, and what history suggests.

use std::collections::BTreeMap;

use super::totals::ByCategory;
use super::{Month, Period, Total};
use crate::sandbox::tables::Source;
use crate::{Result, Snapshot};
use ledger::add_days;
use ledger::{Budget, Money};

/// How many whole months make a typical one.
const HISTORY_MONTHS: i32 = 6;
/// A ledger that starts or ends this close to the edge of a month covers that month.
const EDGE_DAYS: i64 = 6;
/// With no history, a pace means something only after spending on this many days.
const MIN_PACE_DAYS: usize = 4;
/// How far over a projection must be to count as a risk.
const RISK_MARGIN: f64 = 1.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Within,
    /// Ahead of the calendar, and likely to end the month over.
    AtRisk,
    Over,
}

impl Pace {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Within => "within",
            Self::AtRisk => "at risk",
            Self::Over => "over",
        }
    }
}

/// One category's budget in one month, in the home currency.
#[derive(Clone, Debug)]
pub struct BudgetLine {
    pub month: Month,
    pub category_id: i64,
    pub category: String,
    pub amount: Total,
    pub rollover: bool,
    /// From the month before: a surplus, or an overspend as a negative.
    pub carried: Total,
    pub spent: Total,
    /// Where the month is likely to end. For any month but the current one, `spent`.
    pub projected: Total,
    pub pace: Pace,
}

impl BudgetLine {
    pub fn available(&self) -> Total {
        self.amount.clone() + &self.carried
    }

    pub fn remaining(&self) -> Total {
        self.available() - &self.spent
    }
}

/// A category's spending in recent whole months.
#[derive(Clone, Debug)]
pub struct History {
    /// The earliest first.
    pub months: Vec<(Month, Total)>,
    /// The median month.
    pub typical: Total,
    pub highest: Total,
}

impl History {
    /// The typical month, rounded up to two digits. None for a category that is usually unused,
    /// or that lacks a rate.
    pub fn suggested(&self) -> Option<Money> {
        let typical = self.typical.exact().filter(|typical| typical.minor > 0)?;
        let step = 10_i64.pow(typical.minor.ilog10().saturating_sub(1));
        let step = step.max(typical.currency.scale());
        Some(Money::new(
            ((typical.minor - 1) / step + 1).saturating_mul(step),
            typical.currency,
        ))
    }
}

#[derive(Clone, Debug)]
pub struct Unbudgeted {
    /// 0 for uncategorized spending, which cannot have a budget.
    pub category_id: i64,
    pub category: String,
    pub spent: Total,
    pub history: History,
}

#[derive(Clone, Debug)]
pub struct BudgetMonth {
    /// By category name.
    pub lines: Vec<BudgetLine>,
    /// Categories with spending in this month or a typical one, the typically largest first.
    pub unbudgeted: Vec<Unbudgeted>,
    pub available: Total,
    pub spent: Total,
    pub remaining: Total,
    /// In every category, budgeted or not.
    pub all_spending: Total,
}

impl BudgetMonth {
    pub fn pace(&self) -> Pace {
        if self.remaining.money.minor < 0 {
            Pace::Over
        } else {
            Pace::Within
        }
    }
}

impl Snapshot {
    pub fn budget_month(&self, month: Month) -> Result<BudgetMonth> {
        self.read(|source| {
            let (home, totals) = (source.catalog.home(), source.totals()?);
            let lines = source.budget_lines(month, month)?;
            let unbudgeted = |category_id| Unbudgeted {
                category_id,
                category: source
                    .catalog
                    .category_name(Some(category_id.into()))
                    .into(),
                spent: totals.spending.of(category_id, month.days()),
                history: source.history(&totals.spending, category_id, month),
            };
            let mut unbudgeted: Vec<_> = (totals.spending.categories())
                .filter(|id| lines.iter().all(|line| line.category_id != *id))
                .map(unbudgeted)
                .filter(|it| !it.spent.is_zero() || !it.history.typical.is_zero())
                .collect();
            unbudgeted.sort_by_key(|it| (-it.history.typical.money.minor, -it.spent.money.minor));
            let available = Total::sum(home, lines.iter().map(BudgetLine::available));
            let spent = Total::sum(home, lines.iter().map(|line| line.spent.clone()));
            Ok(BudgetMonth {
                remaining: available.clone() - &spent,
                all_spending: totals.spending.all(month.days()),
                lines,
                unbudgeted,
                available,
                spent,
            })
        })
    }

    /// The whole months before `month`.
    pub fn spending_history(&self, category_id: i64, month: Month) -> Result<History> {
        self.read(|source| Ok(source.history(&source.totals()?.spending, category_id, month)))
    }
}

impl Source<'_> {
    /// By month, then by category name.
    pub(super) fn budget_lines(
        &self,
        first: Month,
        last: Month,
    ) -> rusqlite::Result<Vec<BudgetLine>> {
        let (home, totals) = (self.catalog.home(), self.totals()?);
        let mut plans = BTreeMap::<i64, BTreeMap<Month, &Budget>>::new();
        for it in &self.catalog.budgets {
            plans
                .entry(it.category_id.0)
                .or_default()
                .insert(Month::of(it.from_month), it);
        }
        let mut lines = Vec::new();
        for (category_id, plan) in plans {
            let mut carry = Total::zero(home);
            for month in plan.keys().take(1).flat_map(|start| start.through(last)) {
                let left_over = std::mem::replace(&mut carry, Total::zero(home));
                let in_force = plan.range(..=month).next_back().map(|(_, budget)| *budget);
                let Some(budget) = in_force.filter(|budget| budget.amount > 0) else {
                    continue;
                };
                let amount = Total::from(Money::new(budget.amount, budget.currency));
                let spent = totals.spending.of(category_id, month.days());
                let mut line = BudgetLine {
                    month,
                    category_id,
                    category: self.catalog.category_name(Some(category_id.into())).into(),
                    amount: amount.converted(home, self.rates, month.first()),
                    rollover: budget.rollover,
                    carried: if budget.rollover {
                        left_over
                    } else {
                        Total::zero(home)
                    },
                    projected: spent.clone(),
                    spent,
                    pace: Pace::Within,
                };
                if budget.rollover {
                    carry = line.remaining();
                }
                if month >= first {
                    self.judge(&totals.spending, &mut line);
                    lines.push(line);
                }
            }
        }
        lines.sort_by_cached_key(|line| (line.month, ledger::text::fold(&line.category)));
        Ok(lines)
    }

    /// Adds what the rest of the month usually costs, so that rent paid on the 1st is no alarm.
    fn judge(&self, spending: &ByCategory, line: &mut BudgetLine) {
        let (month, day, category) = (line.month, self.today.day(), line.category_id);
        let elapsed = f64::from(day) / f64::from(self.today.days_in_month());
        let is_running = month == Month::of(self.today) && self.today < month.last();
        if is_running {
            let rest_of = |earlier: Month| {
                spending.of(category, earlier.days())
                    - &spending.of(category, earlier.first_days(day))
            };
            let rests: Vec<_> = self.whole_months(spending, month).map(rest_of).collect();
            if !rests.is_empty() {
                line.projected = line.spent.clone() + self.median(rests).money;
            } else if spending.busy_days(category, month.days()) >= MIN_PACE_DAYS {
                line.projected = line.spent.times(1.0 / elapsed);
            }
        }
        let [available, spent, projected] =
            [&line.available(), &line.spent, &line.projected].map(|it| it.money.minor as f64);
        line.pace = match line.amount.exact() {
            Some(_) if spent > available => Pace::Over,
            Some(_) if spent > available * elapsed && projected > available * RISK_MARGIN => {
                Pace::AtRisk
            }
            _ => Pace::Within,
        };
    }

    pub(super) fn history(&self, spending: &ByCategory, category: i64, before: Month) -> History {
        let spent_in = |month: Month| (month, spending.of(category, month.days()));
        let months: Vec<_> = self.whole_months(spending, before).map(spent_in).collect();
        let amounts = || months.iter().map(|(_, spent)| spent.clone());
        let highest = amounts().max_by_key(|spent| spent.money.minor);
        History {
            typical: self.median(amounts().collect()),
            highest: highest.unwrap_or(Total::zero(self.catalog.home())),
            months,
        }
    }

    /// The latest months before `before` that have ended and that the ledger covers.
    fn whole_months(&self, spending: &ByCategory, before: Month) -> impl Iterator<Item = Month> {
        spending
            .extent(self.today)
            .into_iter()
            .flat_map(move |Period { from, to }| {
                let first = Month::of(add_days(from, -EDGE_DAYS - 1)).plus(1);
                let end = Month::of(add_days(to, EDGE_DAYS + 1))
                    .min(Month::of(self.today))
                    .min(before);
                first.max(end.plus(-HISTORY_MONTHS)).through(end.plus(-1))
            })
    }

    /// What lacks a rate could change the order, so its average stays beside the result.
    fn median(&self, mut totals: Vec<Total>) -> Total {
        let (home, count) = (self.catalog.home(), totals.len());
        if count == 0 {
            return Total::zero(home);
        }
        totals.sort_by_key(|total| total.money.minor);
        let minor = totals[(count - 1) / 2]
            .money
            .minor
            .midpoint(totals[count / 2].money.minor);
        Total {
            money: Money::new(minor, home),
            ..Total::sum(home, totals).times(1.0 / count as f64)
        }
    }
}
