//! The home currency, rates, rules, budgets, memories and dismissed suggestions.

use jiff::civil::Date;
use store::ordered_id;

use super::names::filled;
use super::{Draft, no_such};
use crate::error::invalid;
use crate::rows::*;
use crate::text::{same_name, tidy};
use crate::{Currency, Money, Result};

impl Draft {
    pub fn set_home_currency(&mut self, currency: Currency) -> Result<()> {
        self.put(HomeCurrency { id: 0, currency }).map(drop)
    }

    /// Sets the home currency only if there is none yet.
    pub fn default_home(&mut self, currency: Currency) -> Result<()> {
        match self.catalog.chosen_home() {
            Some(_) => Ok(()),
            None => self.set_home_currency(currency),
        }
    }

    /// Each replaces the rate of its pair and day, except that one the user typed gives way only
    /// to another typed one, and one from a transfer does not give way to the ECB's.
    pub async fn set_rates(&mut self, rates: Vec<Rate>) -> Result<()> {
        let ids: Vec<i64> = rates.iter().map(|rate| rate.id).collect();
        let mut existing = self.load::<Rate>(&ids).await?;
        for rate in rates {
            let before = existing.remove(&rate.id);
            if before
                .as_ref()
                .is_none_or(|before| rate.source <= before.source)
            {
                self.record(before, Some(rate))?;
            }
        }
        Ok(())
    }

    /// On `date`, one `base` bought `value` (typed text) of `quote`.
    pub async fn set_rate(
        &mut self,
        date: Date,
        base: Currency,
        quote: Currency,
        value: &str,
    ) -> Result<()> {
        self.set_rates(vec![Rate::new(
            date,
            base,
            quote,
            value.parse()?,
            RateSource::Typed,
        )])
        .await
    }

    /// Ids are in the `rates` query table, or come from [`Rate::id_for`].
    pub async fn delete_rates(&mut self, ids: &[i64]) -> Result<()> {
        let rates = self.load::<Rate>(ids).await?;
        for id in ids {
            self.record(
                Some(rates.get(id).ok_or_else(|| no_such::<Rate>(*id))?.clone()),
                None,
            )?;
        }
        Ok(())
    }

    /// Replaces any rule with the same text. It does not touch existing transactions.
    pub fn set_rule(
        &mut self,
        pattern: &str,
        category: Option<&str>,
        payee: Option<&str>,
    ) -> Result<i64> {
        let pattern = tidy(pattern);
        let existing = self
            .catalog
            .rules
            .iter()
            .find(|rule| same_name(&rule.pattern, &pattern));
        let id = existing.map_or_else(ordered_id, |rule| rule.id);
        let category_id = self.category(category.unwrap_or_default())?;
        self.put(Rule {
            id,
            pattern,
            category_id,
            payee: filled(payee),
        })
    }

    pub fn delete_rule(&mut self, id: i64) -> Result<()> {
        self.remove::<Rule>(id)
    }

    /// From the month of `from` on. `amount` is typed text in the home currency; 0 ends the budget.
    pub fn set_budget(
        &mut self,
        category: &str,
        from: Date,
        amount: &str,
        rollover: bool,
    ) -> Result<i64> {
        let Money {
            minor: amount,
            currency,
        } = Money::parse(amount, self.catalog.home())?;
        let category_id = self
            .category(category)?
            .ok_or_else(|| invalid!("A budget needs a category."))?;
        let from_month = from.first_of_month();
        let is_same =
            |old: &&Budget| (old.category_id, old.from_month) == (category_id, from_month);
        let id = self
            .catalog
            .budgets
            .iter()
            .find(is_same)
            .map_or_else(ordered_id, |old| old.id);
        self.put(Budget {
            id,
            category_id,
            from_month,
            amount,
            currency,
            rollover,
        })
    }

    pub fn remember(&mut self, fact: &str) -> Result<i64> {
        let fact = tidy(fact);
        if let Some(known) = self
            .catalog
            .memories
            .iter()
            .find(|known| same_name(&known.fact, &fact))
        {
            return Ok(known.id);
        }
        if self.catalog.memories.len() >= MAX_MEMORIES {
            return Err(invalid!(
                "Bursar remembers at most {MAX_MEMORIES} facts. Forget one first."
            ));
        }
        self.put(Memory {
            id: ordered_id(),
            fact,
        })
    }

    pub fn edit_memory(&mut self, id: i64, fact: &str) -> Result<()> {
        let fact = tidy(fact);
        self.forget(id)?;
        if self
            .catalog
            .memories
            .iter()
            .any(|known| same_name(&known.fact, &fact))
        {
            return Ok(());
        }
        self.put(Memory { id, fact }).map(drop)
    }

    pub fn forget(&mut self, id: i64) -> Result<()> {
        self.remove::<Memory>(id)
    }

    pub fn dismiss(&mut self, suggestion: &str) -> Result<()> {
        self.record(
            None,
            Some(Dismissal {
                id: ordered_id(),
                suggestion: suggestion.into(),
            }),
        )
    }
}
