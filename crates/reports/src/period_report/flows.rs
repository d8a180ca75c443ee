//! Income and spending, and what is left of the one after the other.

use ledger::{Currency, Money, TransactionType};

use crate::insights::Total;

#[derive(Clone, Debug)]
pub struct Flows {
    pub income: Total,
    pub spending: Total,
}

impl Flows {
    pub(super) fn zero(home: Currency) -> Self {
        Self {
            income: Total::zero(home),
            spending: Total::zero(home),
        }
    }

    pub(super) fn count(&mut self, kind: TransactionType, amount: Money) {
        match kind {
            TransactionType::Income => self.income += amount,
            TransactionType::Expense => self.spending += amount,
            TransactionType::Transfer => {}
        }
    }

    pub fn saved(&self) -> Total {
        self.income.clone() - &self.spending
    }

    /// What was saved, in percent of income, to one decimal. `None` with no income, or if an amount
    /// has no rate.
    pub fn savings_rate(&self) -> Option<f64> {
        let income = self.income.exact().filter(|income| income.minor > 0)?;
        let saved = self.saved().exact()?;
        let tenths = (1000.0 * saved.minor as f64 / income.minor as f64).round() as i64;
        Some(tenths as f64 / 10.0)
    }
}
