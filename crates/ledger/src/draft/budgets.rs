//! Budgets. Each row holds from its month until the category's next one.

use std::collections::BTreeSet;

use super::state::Draft;
use crate::calendar::Month;
use crate::error::Result;
use crate::ids::{BudgetId, CategoryId, new_id};
use crate::invalid;
use crate::money::Money;
use crate::rate_table::RateTable;
use crate::rows::Budget;

pub struct BudgetEdit<'a> {
    /// A name; created if new.
    pub category: &'a str,
    pub month: Month,
    /// In the home currency. Zero ends the budget.
    pub amount: Money,
    /// `None` leaves it as it is.
    pub rollover: Option<bool>,
    /// The months after it keep the budget that they have now.
    pub only_this_month: bool,
}

impl Draft {
    /// Returns what it did, in words.
    pub fn edit_budget(&mut self, edit: &BudgetEdit) -> Result<String> {
        let BudgetEdit { month, amount, .. } = *edit;
        let category = self
            .category(edit.category)?
            .ok_or_else(|| invalid!("A budget needs a category."))?;
        let this_month = self.catalog().budget_in(category, month).cloned();
        let next_month = self.catalog().budget_in(category, month.plus(1)).cloned();
        let has_budget = this_month.as_ref().is_some_and(|budget| budget.amount > 0);
        if amount.minor == 0 && !has_budget {
            return Err(invalid!(
                "{} has no budget in {} to remove. To set one, give an amount above 0.",
                self.catalog().category_name(Some(category)),
                month.name()
            ));
        }

        let rollover = edit
            .rollover
            .unwrap_or(this_month.is_some_and(|budget| budget.rollover));
        self.put_budget(category, month, amount, rollover)?;
        if edit.only_this_month {
            match next_month {
                Some(next) => {
                    self.put_budget(category, month.plus(1), next.money(), next.rollover)?
                }
                None => self.put_budget(
                    category,
                    month.plus(1),
                    Money::new(0, amount.currency),
                    false,
                )?,
            }
        }
        Ok(self.budget_in_words(category, month, amount))
    }

    /// Makes each month's budget of `into` the sum of both categories'.
    pub(super) async fn add_budgets(&mut self, from: CategoryId, into: CategoryId) -> Result<()> {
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
            match before.budget_in(into, month) {
                Some(own) if own.amount > 0 => {
                    let sum = self.sum_of_budgets(own, added, month).await?;
                    self.put_budget(into, month, sum, own.rollover)?;
                }
                _ => self.put_budget(into, month, added.money(), added.rollover)?,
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

    pub(super) fn delete_budgets(&mut self, category: CategoryId) -> Result<()> {
        let ids: Vec<BudgetId> = self
            .catalog()
            .budgets_of(category)
            .map(|budget| budget.id)
            .collect();
        ids.into_iter().try_for_each(|id| self.remove::<Budget>(id))
    }

    /// Adds or replaces the category's budget that starts in `month`.
    fn put_budget(
        &mut self,
        category_id: CategoryId,
        month: Month,
        amount: Money,
        rollover: bool,
    ) -> Result<()> {
        let from_month = month.first();
        let existing = self
            .catalog()
            .budgets_of(category_id)
            .find(|budget| budget.from_month == from_month);
        let id = existing.map_or_else(new_id, |budget| budget.id);
        self.put(Budget {
            id,
            category_id,
            from_month,
            amount: amount.minor,
            currency: amount.currency,
            rollover,
        })
    }

    fn budget_in_words(&self, category: CategoryId, month: Month, amount: Money) -> String {
        let name = self.catalog().category_name(Some(category));
        let starts = self
            .catalog()
            .budgets_of(category)
            .map(|budget| Month::of(budget.from_month));
        let last_month = starts
            .filter(|start| *start > month)
            .min()
            .map(|next| next.plus(-1));
        let when = match last_month {
            None => format!("from {}", month.name()),
            Some(last) if last == month => format!("for {}", month.name()),
            Some(last) => format!("from {} to {}", month.name(), last.name()),
        };
        if amount.minor == 0 {
            format!("Remove the {name} budget {when}")
        } else {
            format!("Budget {} for {name} {when}", self.locale().money(amount))
        }
    }
}
