//! Budgets. Each row holds from its month until the next one of its category or group.
//!
//! A one-month amount is two rows: its own, and one in the next month that returns to the usual
//! amount. So a change to the usual amount must change those returns too.

use std::collections::BTreeSet;

use super::state::Draft;
use crate::calendar::Month;
use crate::error::Result;
use crate::ids::{BudgetId, new_id};
use crate::invalid;
use crate::money::Money;
use crate::rate_table::RateTable;
use crate::rows::{Budget, BudgetScope, BudgetTarget};

pub struct BudgetEdit<'a> {
    /// A name; created if new. For [`Draft::edit_group_budget`], that of a group.
    pub category: &'a str,
    pub month: Month,
    /// In the home currency. Zero ends the budget.
    pub amount: Money,
    /// `None` leaves it as it is.
    pub rollover: Option<bool>,
    /// The months after it keep the budget that they have now.
    pub only_this_month: bool,
}

/// What a budget says, whichever month it starts in.
#[derive(Clone, Copy, PartialEq)]
struct Terms {
    amount: Money,
    rollover: bool,
}

impl Terms {
    fn of(budget: &Budget) -> Self {
        Self {
            amount: budget.money(),
            rollover: budget.rollover,
        }
    }
}

/// The months that a change reached.
struct Span {
    first: Month,
    last: Option<Month>,
    /// Those that kept their one-month amounts.
    exceptions: Vec<Month>,
}

impl Span {
    fn in_words(&self) -> String {
        let first = self.first.name();
        let months = match self.last {
            None => format!("from {first}"),
            Some(last) if last == self.first => format!("for {first}"),
            Some(last) => format!("from {first} to {}", last.name()),
        };
        match self.exceptions.as_slice() {
            [] => months,
            [only] => format!("{months}, except {}", only.name()),
            several => format!("{months}, except {} months with their own", several.len()),
        }
    }
}

impl Draft {
    /// Returns what it did, in words.
    pub fn edit_budget(&mut self, edit: &BudgetEdit) -> Result<String> {
        let category = self
            .category(edit.category)?
            .ok_or_else(|| invalid!("A budget needs a category."))?;
        self.edit_budget_of(&BudgetTarget::Category(category), edit)
    }

    /// As [`edit_budget`](Self::edit_budget), for all of a group's categories together.
    pub fn edit_group_budget(&mut self, edit: &BudgetEdit) -> Result<String> {
        let group = self.existing_group(edit.category)?;
        self.edit_budget_of(&BudgetTarget::Group(group), edit)
    }

    fn edit_budget_of(&mut self, target: &BudgetTarget, edit: &BudgetEdit) -> Result<String> {
        let BudgetEdit { month, amount, .. } = *edit;
        let current = self.terms_in(target, month);
        if amount.minor == 0 && current.is_none() {
            return Err(invalid!(
                "{} has no budget in {} to remove. To set one, give an amount above 0.",
                self.target_in_words(target),
                month.name()
            ));
        }

        let rollover = edit
            .rollover
            .unwrap_or(current.is_some_and(|terms| terms.rollover));
        let terms = Terms { amount, rollover };
        let when = if edit.only_this_month {
            self.set_for_one_month(target, month, terms)?;
            format!("for {}", month.name())
        } else {
            self.set_from(target, month, terms)?.in_words()
        };
        let name = self.target_in_words(target);
        Ok(if amount.minor == 0 {
            format!("Remove the {name} budget {when}")
        } else {
            format!("Budget {} for {name} {when}", self.locale().money(amount))
        })
    }

    fn target_in_words(&self, target: &BudgetTarget) -> String {
        match target {
            BudgetTarget::Category(id) => self.catalog().category_name(Some(*id)).to_owned(),
            BudgetTarget::Group(name) => format!("{name} (group)"),
        }
    }

    fn set_for_one_month(
        &mut self,
        target: &BudgetTarget,
        month: Month,
        terms: Terms,
    ) -> Result<()> {
        let no_budget = Terms {
            amount: Money::new(0, terms.amount.currency),
            rollover: false,
        };
        // A lasting change that starts in this month must go on stopping earlier ones.
        let scope = match self.scope_in(target, month) {
            Some(BudgetScope::Lasting) => BudgetScope::Lasting,
            _ => BudgetScope::OneMonth,
        };
        let next = month.plus(1);
        let next_terms = self.terms_in(target, next).unwrap_or(no_budget);
        let next_scope = self.scope_in(target, next).unwrap_or(BudgetScope::Return);
        self.put_budget(target, month, terms, scope)?;
        self.put_budget(target, next, next_terms, next_scope)
    }

    /// Passes over later one-month amounts, and stops at the next lasting change.
    fn set_from(&mut self, target: &BudgetTarget, first: Month, terms: Terms) -> Result<Span> {
        let mut later: Vec<Budget> = self.catalog().budgets_of(target).cloned().collect();
        later.retain(|budget| budget.from_month > first.first());
        later.sort_by_key(|budget| budget.from_month);

        self.put_budget(target, first, terms, BudgetScope::Lasting)?;
        let mut span = Span {
            first,
            last: None,
            exceptions: Vec::new(),
        };
        for budget in later {
            let month = Month::of(budget.from_month);
            let follows_an_exception = span.exceptions.last() == Some(&month.plus(-1));
            // An undo can take away the row that ended a one-month amount, which then lasts.
            let ends_after_a_month = self.starting_in(target, month.plus(1)).is_some();
            if follows_an_exception && budget.scope == BudgetScope::Return {
                self.put_budget(target, month, terms, BudgetScope::Return)?;
            } else if budget.scope == BudgetScope::Return {
                self.remove::<Budget>(budget.id)?;
            } else if budget.scope == BudgetScope::OneMonth && ends_after_a_month {
                span.exceptions.push(month);
            } else {
                span.last = Some(month.plus(-1));
                break;
            }
        }
        Ok(span)
    }

    fn starting_in(&self, target: &BudgetTarget, month: Month) -> Option<&Budget> {
        let mut budgets = self.catalog().budgets_of(target);
        budgets.find(|budget| budget.from_month == month.first())
    }

    /// `None` if no row starts in `month`.
    fn scope_in(&self, target: &BudgetTarget, month: Month) -> Option<BudgetScope> {
        self.starting_in(target, month).map(|budget| budget.scope)
    }

    /// `None` if there is no budget, or it has been ended.
    fn terms_in(&self, target: &BudgetTarget, month: Month) -> Option<Terms> {
        let budget = self.catalog().budget_in(target, month)?;
        (budget.amount > 0).then(|| Terms::of(budget))
    }

    /// Makes each month's budget of `into` the sum of both.
    pub(super) async fn add_budgets(
        &mut self,
        from: &BudgetTarget,
        into: &BudgetTarget,
    ) -> Result<()> {
        let before = self.catalog().clone();
        let Some(first) = before
            .budgets_of(from)
            .map(|budget| budget.from_month)
            .min()
        else {
            return Ok(());
        };
        let starts = before
            .budgets_of(from)
            .chain(before.budgets_of(into))
            .map(|budget| budget.from_month);
        let months: BTreeSet<Month> = starts
            .filter(|start| *start >= first)
            .map(Month::of)
            .collect();
        for month in months {
            let added = before
                .budget_in(from, month)
                .expect("its first budget has started");
            let scope = scope_of_sum([self.scope_in(from, month), self.scope_in(into, month)]);
            match before.budget_in(into, month) {
                Some(own) if own.amount > 0 => {
                    let sum = self.sum_of_budgets(own, added, month).await?;
                    let terms = Terms {
                        amount: sum,
                        rollover: own.rollover,
                    };
                    self.put_budget(into, month, terms, scope)?;
                }
                _ => self.put_budget(into, month, Terms::of(added), scope)?,
            }
        }
        Ok(())
    }

    /// In the currency of `own`. They differ if the home currency changed between the two.
    async fn sum_of_budgets(&self, own: &Budget, added: &Budget, month: Month) -> Result<Money> {
        let mut extra = added.money();
        if extra.currency != own.currency && extra.minor > 0 {
            let rates = RateTable::new(self.saved().await?);
            extra = rates.convert(extra, own.currency, month.first()).ok_or_else(|| {
                invalid!(
                    "One budget is in {} and the other in {}, so they cannot be added up. Set a rate between the two first.",
                    added.currency,
                    own.currency
                )
            })?;
        }
        Ok(Money::new(own.amount + extra.minor, own.currency))
    }

    pub(super) fn delete_budgets(&mut self, target: &BudgetTarget) -> Result<()> {
        let ids: Vec<BudgetId> = self
            .catalog()
            .budgets_of(target)
            .map(|budget| budget.id)
            .collect();
        ids.into_iter().try_for_each(|id| self.remove::<Budget>(id))
    }

    /// Adds or replaces the budget that starts in `month`.
    fn put_budget(
        &mut self,
        target: &BudgetTarget,
        month: Month,
        terms: Terms,
        scope: BudgetScope,
    ) -> Result<()> {
        let existing = self.starting_in(target, month);
        self.put(Budget {
            id: existing.map_or_else(new_id, |budget| budget.id),
            category_id: target.category_id(),
            group_name: target.group().map(str::to_owned),
            from_month: month.first(),
            amount: terms.amount.minor,
            currency: terms.amount.currency,
            rollover: terms.rollover,
            scope,
        })
    }
}

/// A sum lasts if either of its parts does, and returns only if neither is set anew.
fn scope_of_sum(parts: [Option<BudgetScope>; 2]) -> BudgetScope {
    if parts.contains(&Some(BudgetScope::Lasting)) {
        BudgetScope::Lasting
    } else if parts.contains(&Some(BudgetScope::OneMonth)) {
        BudgetScope::OneMonth
    } else {
        BudgetScope::Return
    }
}
