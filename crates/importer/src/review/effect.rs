//! What saying yes to a question does to the totals.

use ledger::{Currency, Locale, Money, RateTable, Transaction, TransactionType};

/// In the home currency.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// The money in question. The two rows of a pair count once.
    pub amount: Money,
    /// Negative if it falls.
    pub spending: Money,
    pub income: Money,
    /// A currency that has no rate, whose rows the figures leave out.
    pub missing_rate: Option<Currency>,
}

impl Effect {
    /// Such as "Spending falls by $90.00. Income stays the same."
    pub fn in_words(&self, locale: &Locale) -> String {
        let moves = |change: Money| match change.minor {
            0 => "stays the same".to_owned(),
            ..0 => format!("falls by {}", locale.money(change.abs())),
            _ => format!("rises by {}", locale.money(change)),
        };
        let (spending, income) = (moves(self.spending), moves(self.income));
        let totals = format!("Spending {spending}. Income {income}.");
        match self.missing_rate {
            Some(currency) => format!("{totals} That leaves out {currency}, which has no rate."),
            None => totals,
        }
    }
}

/// Adds an [`Effect`] up.
pub(super) struct Tally<'a> {
    pub effect: Effect,
    rates: &'a RateTable,
}

impl<'a> Tally<'a> {
    pub fn new(home: Currency, rates: &'a RateTable) -> Self {
        let zero = Money::new(0, home);
        let effect = Effect {
            amount: zero,
            spending: zero,
            income: zero,
            missing_rate: None,
        };
        Self { effect, rates }
    }

    pub fn put_in_question(&mut self, row: &Transaction) {
        self.effect.amount.minor += self.at_home(row.flow.abs(), row);
    }

    pub fn add(&mut self, row: &Transaction) {
        self.count(row, 1);
    }

    pub fn remove(&mut self, row: &Transaction) {
        self.count(row, -1);
    }

    fn count(&mut self, row: &Transaction, sign: i64) {
        let whole = (!row.is_split()).then_some((row.kind, row.flow));
        let parts = row.parts.iter().map(|part| (part.kind, part.flow));
        for (kind, flow) in whole.into_iter().chain(parts) {
            match kind {
                TransactionType::Expense => {
                    self.effect.spending.minor -= sign * self.at_home(flow, row);
                }
                TransactionType::Income => {
                    self.effect.income.minor += sign * self.at_home(flow, row);
                }
                TransactionType::Transfer => {}
            }
        }
    }

    fn at_home(&mut self, minor: i64, row: &Transaction) -> i64 {
        let money = Money::new(minor, row.currency);
        let home = self.effect.amount.currency;
        let Some(converted) = self.rates.convert(money, home, row.date) else {
            self.effect.missing_rate = Some(row.currency);
            return 0;
        };
        converted.minor
    }
}
