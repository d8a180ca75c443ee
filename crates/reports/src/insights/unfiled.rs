//! The rows that have no category, by payee.

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::civil::Date;
use ledger::text::fold;
use ledger::{Currency, Money, TransactionId, TransactionType};
use rusqlite::Row;

use super::suggestions::{FiledPayees, Suggestion};
use super::total::Total;
use crate::source::{Source, minor_at, parsed_at, text_at};

/// Oldest first, so that the latest row's words stay.
const UNFILED: &str = "SELECT id, payee, type, date, bank_text, amount_minor, \
    original_flow_minor, original_currency FROM entries \
    WHERE category_id = 0 AND type <> 'transfer' AND payee <> '' ORDER BY date, id";

pub struct Unfiled {
    /// Also those that were not asked for.
    pub payee_count: usize,
    pub payees: Vec<UnfiledPayee>,
}

/// Money from a payee is not filed like money to them, so a payee may have two of these.
pub struct UnfiledPayee {
    pub payee: String,
    pub kind: TransactionType,
    /// Of its oldest row.
    pub first_id: TransactionId,
    /// Transactions, and parts of splits.
    pub row_count: usize,
    /// Money in is positive.
    pub flow: Total,
    pub last_date: Date,
    /// Of its latest row.
    pub bank_text: String,
    pub suggestion: Option<Suggestion>,
}

impl Source<'_> {
    pub(crate) fn unfiled(&self, skip: usize, limit: usize) -> rusqlite::Result<Unfiled> {
        let all = self.unfiled_payees()?;
        let payee_count = all.len();
        let mut payees: Vec<_> = all.into_iter().skip(skip).take(limit).collect();
        if !payees.is_empty() {
            let filed = FiledPayees::read(self)?;
            for unfiled in &mut payees {
                unfiled.suggestion = filed.suggest(&unfiled.payee, unfiled.kind);
            }
        }
        Ok(Unfiled {
            payee_count,
            payees,
        })
    }

    fn unfiled_payees(&self) -> rusqlite::Result<Vec<UnfiledPayee>> {
        let mut payees = HashMap::new();
        let mut statement = self.connection.prepare(UNFILED)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let mut unfiled = UnfiledPayee::of_row(row, self.catalog.home())?;
            let key = (fold(&unfiled.payee), unfiled.kind.as_str());
            if let Some(earlier) = payees.remove(&key) {
                unfiled.add(earlier);
            }
            payees.insert(key, unfiled);
        }
        let mut payees: Vec<UnfiledPayee> = payees.into_values().collect();
        payees.sort_by_key(|it| {
            let size = (it.flow.money.minor.unsigned_abs(), it.row_count);
            (Reverse(size), it.first_id)
        });
        Ok(payees)
    }
}

impl UnfiledPayee {
    fn of_row(row: &Row, home: Currency) -> rusqlite::Result<Self> {
        let kind: TransactionType = parsed_at(row, 2)?;
        let has_rate = row.get::<_, Option<f64>>(5)?.is_some();
        let flow = if has_rate {
            Money::new(minor_at(row, 5)? * kind.sign(), home)
        } else {
            Money::new(minor_at(row, 6)?, parsed_at(row, 7)?)
        };
        Ok(Self {
            payee: text_at(row, 1)?.to_owned(),
            kind,
            first_id: TransactionId(row.get(0)?),
            row_count: 1,
            flow: Total::zero(home) + flow,
            last_date: parsed_at(row, 3)?,
            bank_text: text_at(row, 4)?.to_owned(),
            suggestion: None,
        })
    }

    fn add(&mut self, earlier: Self) {
        self.first_id = earlier.first_id;
        self.row_count += earlier.row_count;
        self.flow = earlier.flow + &self.flow;
    }
}
