//! Each budget month by month, with rollover.

use std::collections::{BTreeMap, BTreeSet};

use ledger::text::fold;
use ledger::{Budget, BudgetScope, BudgetTarget, CategoryId, Month};

use super::history::History;
use super::total::Total;
use super::totals::ByCategory;
use crate::source::Source;

/// With no history, a pace means something only after spending on this many days.
const MIN_PACE_DAYS: usize = 4;
/// How far over a projection must be to count as a risk.
const RISK_MARGIN: f64 = 1.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Pace {
    Within,
    /// Ahead of the calendar, and likely to end the month over.
    #[strum(serialize = "at risk")]
    AtRisk,
    Over,
}

/// One category's or group's budget in one month, in the home currency.
#[derive(Clone, Debug)]
pub struct BudgetLine {
    pub month: Month,
    pub target: BudgetTarget,
    /// Of the category or the group.
    pub name: String,
    /// The category's group, if that has a budget in this month too. Totals count only the group's.
    pub within_group: Option<String>,
    /// Those whose spending counts.
    categories: Vec<Option<CategoryId>>,
    pub amount: Total,
    pub rollover: bool,
    /// The amount is for this month only.
    pub is_one_off: bool,
    /// From the month before: a surplus, or an overspend as a negative.
    pub carried: Total,
    /// Up to today.
    pub spent: Total,
    /// Where the month is likely to end. For any month but the current one, all that is dated in it.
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

    fn rolls_into(&self, month: Month) -> bool {
        self.rollover && self.month.plus(1) == month
    }
}

#[derive(Clone, Debug)]
pub struct Unbudgeted {
    /// `None` for uncategorized spending, which cannot have a budget.
    pub category_id: Option<CategoryId>,
    pub category: String,
    pub spent: Total,
    pub history: History,
}

#[derive(Clone, Debug)]
pub struct BudgetMonth {
    /// By name, each group followed by its categories.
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

/// One category's or group's budgets, by the month from which each holds.
type Schedule<'a> = BTreeMap<Month, &'a Budget>;

impl Source<'_> {
    pub(crate) fn budget_month(&self, month: Month) -> rusqlite::Result<BudgetMonth> {
        let home = self.catalog.home();
        let spending = &self.totals()?.spending;
        let lines = self.budget_lines(month, month)?;
        let counted = || lines.iter().filter(|line| line.within_group.is_none());
        let available = Total::sum(home, counted().map(BudgetLine::available));
        let spent = Total::sum(home, counted().map(|line| line.spent.clone()));
        Ok(BudgetMonth {
            unbudgeted: self.unbudgeted(spending, &lines, month),
            remaining: available.clone() - &spent,
            all_spending: spending.all(month.days_until(self.today)),
            lines,
            available,
            spent,
        })
    }

    fn unbudgeted(
        &self,
        spending: &ByCategory,
        lines: &[BudgetLine],
        month: Month,
    ) -> Vec<Unbudgeted> {
        let mut unbudgeted: Vec<Unbudgeted> = spending
            .categories()
            .filter(|id| lines.iter().all(|line| !line.categories.contains(id)))
            .map(|category_id| Unbudgeted {
                category_id,
                category: self.catalog.category_name(category_id).to_owned(),
                spent: spending.of(category_id, month.days_until(self.today)),
                history: self.history(spending, &[category_id], month),
            })
            .filter(|row| !row.spent.is_zero() || !row.history.typical.is_zero())
            .collect();
        unbudgeted.sort_by_key(|row| (-row.history.typical.money.minor, -row.spent.money.minor));
        unbudgeted
    }

    /// By month, then as in [`BudgetMonth::lines`].
    pub(crate) fn budget_lines(
        &self,
        first: Month,
        last: Month,
    ) -> rusqlite::Result<Vec<BudgetLine>> {
        let spending = &self.totals()?.spending;
        let mut schedules = BTreeMap::<_, Schedule>::new();
        for budget in &self.catalog.budgets {
            let schedule = schedules.entry(budget.target().key()).or_default();
            schedule.insert(Month::of(budget.from_month), budget);
        }
        let mut lines: Vec<BudgetLine> = schedules
            .values()
            .flat_map(|schedule| self.follow_schedule(spending, schedule, last))
            .filter(|line| line.month >= first)
            .collect();
        for line in &mut lines {
            line.projected = self.projection(spending, line);
            line.pace = self.pace(line);
        }
        self.mark_those_within_groups(&mut lines);
        lines.sort_by_cached_key(|line| {
            let heading = line.within_group.as_ref().unwrap_or(&line.name);
            let is_within = line.within_group.is_some();
            let is_of_group = line.target.group().is_some() || is_within;
            (
                line.month,
                fold(heading),
                is_of_group,
                is_within,
                fold(&line.name),
            )
        });
        Ok(lines)
    }

    fn mark_those_within_groups(&self, lines: &mut [BudgetLine]) {
        let budgeted_groups: BTreeSet<(Month, String)> = lines
            .iter()
            .filter_map(|line| Some((line.month, fold(line.target.group()?))))
            .collect();
        for line in lines {
            let category = line.target.category_id();
            let group = category.and_then(|id| self.catalog.category(id)?.group());
            line.within_group = group
                .filter(|group| budgeted_groups.contains(&(line.month, fold(group))))
                .map(str::to_owned);
        }
    }

    /// A group's are those that are in it today, whatever the month.
    pub(crate) fn categories_of(&self, target: &BudgetTarget) -> Vec<Option<CategoryId>> {
        match target {
            BudgetTarget::Category(id) => vec![Some(*id)],
            BudgetTarget::Group(name) => {
                let members = self.catalog.categories_in(name);
                members.iter().map(|category| Some(category.id)).collect()
            }
        }
    }

    /// Every month from the first budget on, since each may carry into the next. The lines have no
    /// projection or pace yet.
    fn follow_schedule(
        &self,
        spending: &ByCategory,
        schedule: &Schedule,
        last: Month,
    ) -> Vec<BudgetLine> {
        let home = self.catalog.home();
        let Some((first, first_budget)) = schedule.first_key_value() else {
            return Vec::new();
        };
        let target = first_budget.target();
        let categories = self.categories_of(&target);
        let mut lines: Vec<BudgetLine> = Vec::new();
        for month in first.through(last) {
            let in_force = schedule
                .range(..=month)
                .next_back()
                .map(|(_, budget)| budget);
            let Some(budget) = in_force.filter(|budget| budget.amount > 0) else {
                continue;
            };
            let carried = match lines.last() {
                Some(before) if budget.rollover && before.rolls_into(month) => {
                    before.available() - &spending.of_each(&categories, before.month.days())
                }
                _ => Total::zero(home),
            };
            let spent = spending.of_each(&categories, month.days_until(self.today));
            let next_scope = schedule.get(&month.plus(1)).map(|next| next.scope);
            lines.push(BudgetLine {
                month,
                target: target.clone(),
                name: self.catalog.target_name(&target).to_owned(),
                within_group: None,
                categories: categories.clone(),
                amount: Total::from(budget.money()).converted(home, self.rates, month.first()),
                rollover: budget.rollover,
                is_one_off: budget.scope == BudgetScope::OneMonth
                    || next_scope == Some(BudgetScope::Return),
                carried,
                projected: spent.clone(),
                spent,
                pace: Pace::Within,
            });
        }
        lines
    }

    /// What is dated ahead may well be the usual bill, so the two are not added up.
    fn projection(&self, spending: &ByCategory, line: &BudgetLine) -> Total {
        let recorded = spending.of_each(&line.categories, line.month.days());
        if !self.is_running(line.month) {
            return recorded;
        }
        let usual = self.usual_month_end(spending, line);
        let has_more_ahead = recorded != line.spent && recorded.money.minor > usual.money.minor;
        if has_more_ahead { recorded } else { usual }
    }

    /// Adds what the rest of the month usually costs, so that rent paid on the 1st is no alarm.
    fn usual_month_end(&self, spending: &ByCategory, line: &BudgetLine) -> Total {
        let is_busy = |category: &Option<CategoryId>| {
            spending.busy_days(*category, line.month.days_until(self.today)) >= MIN_PACE_DAYS
        };
        let rest_of = |earlier: Month| {
            let so_far = spending.of_each(&line.categories, earlier.first_days(self.today.day()));
            spending.of_each(&line.categories, earlier.days()) - &so_far
        };
        let earlier_months = self.whole_months(spending, line.month);
        let rests: Vec<Total> = earlier_months.into_iter().map(rest_of).collect();
        if !rests.is_empty() {
            line.spent.clone() + self.median(rests).money
        } else if line.categories.iter().any(is_busy) {
            line.spent.times(1.0 / self.share_of_month_gone())
        } else {
            line.spent.clone()
        }
    }

    fn pace(&self, line: &BudgetLine) -> Pace {
        if line.amount.exact().is_none() {
            return Pace::Within;
        }
        let available = line.available().money.minor as f64;
        let spent = line.spent.money.minor as f64;
        let is_ahead_of_calendar = spent > available * self.share_of_month_gone();
        let is_likely_over = line.projected.money.minor as f64 > available * RISK_MARGIN;
        if spent > available {
            Pace::Over
        } else if is_ahead_of_calendar && is_likely_over {
            Pace::AtRisk
        } else {
            Pace::Within
        }
    }

    fn share_of_month_gone(&self) -> f64 {
        f64::from(self.today.day()) / f64::from(self.today.days_in_month())
    }
}
