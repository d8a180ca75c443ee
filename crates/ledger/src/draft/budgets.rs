//! Setting a budget as people ask for it.

use store::ordered_id;

use super::Draft;
use crate::error::invalid;
use crate::insights::Month;
use crate::{Budget, Money, Result};

pub struct BudgetEdit<'a> {
    pub category: &'a str,
    pub month: Month,
    /// In the home currency. Zero ends the budget.
    pub amount: Money,
    /// None leaves it as it is.
    pub rollover: Option<bool>,
    /// The months after it keep the budget that they have now.
    pub only_this_month: bool,
}

impl Draft {
    /// Returns what it did, in words.
    pub fn edit_budget(&mut self, edit: &BudgetEdit) -> Result<String> {
        let BudgetEdit {
            category,
            month,
            amount,
            ..
        } = *edit;
        let category_id = self.category(category)?;
        let in_force = |month: Month| {
            let started = self
                .catalog
                .budgets
                .iter()
                .filter(|it| it.from_month <= month.first());
            let own = started.filter(|it| Some(it.category_id) == category_id);
            own.max_by_key(|it| it.from_month).cloned()
        };
        let (now, next) = (in_force(month), in_force(month.plus(1)));
        if amount.minor == 0 && now.as_ref().is_none_or(|it| it.amount == 0) {
            return Err(invalid!(
                "{} has no budget in {} to remove. To set one, give an amount above 0.",
                self.catalog.category_name(category_id),
                month.name()
            ));
        }
        let rollover = edit.rollover.unwrap_or(now.is_some_and(|it| it.rollover));
        self.set_budget(category, month.first(), &amount.decimal(), rollover)?;

        let from_month = month.plus(1).first();
        match next {
            _ if !edit.only_this_month => {}
            Some(next) if next.from_month == from_month => {}
            Some(next) => self
                .put(Budget {
                    id: ordered_id(),
                    from_month,
                    ..next
                })
                .map(drop)?,
            None => self
                .set_budget(category, from_month, "0", false)
                .map(drop)?,
        }

        let name = self.catalog.category_name(category_id);
        let own = self
            .catalog
            .budgets
            .iter()
            .filter(|it| Some(it.category_id) == category_id);
        let until = own
            .map(|it| Month::of(it.from_month))
            .filter(|it| *it > month)
            .min();
        let when = match until.map(|until| until.plus(-1)) {
            None => format!("from {}", month.name()),
            Some(last) if last == month => format!("for {}", month.name()),
            Some(last) => format!("from {} to {}", month.name(), last.name()),
        };
        Ok(match amount.minor {
            0 => format!("Remove the {name} budget {when}"),
            _ => format!("Budget {} for {name} {when}", self.locale.money(amount)),
        })
    }
}
