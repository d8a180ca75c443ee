//! What a bank has on its books.

use jiff::Timestamp;
use jiff::civil::Date;

#[derive(Clone, Debug)]
pub struct BankRow {
    pub id: String,
    pub date: Date,
    /// Money in is positive.
    pub cents: i64,
    pub text: String,
    pub is_pending: bool,
    pub merchant_code: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub struct BankAccount {
    pub id: String,
    pub bank: String,
    pub name: String,
    pub currency: String,
    pub opening_cents: i64,
    pub rows: Vec<BankRow>,
    /// It gives what is owed as a positive balance.
    pub flips_balance: bool,
    /// Its list lacks every other row, and says so.
    pub is_incomplete: bool,
    /// The bank cannot be read.
    pub is_locked: bool,
    /// It gives nothing from after this moment, and no error.
    pub frozen_at: Option<Timestamp>,
    rows_made: usize,
}

impl BankAccount {
    pub(super) fn new(id: String, bank: &str, name: &str, currency: &str) -> Self {
        Self {
            id,
            bank: bank.to_owned(),
            name: name.to_owned(),
            currency: currency.to_owned(),
            ..Self::default()
        }
    }

    /// Each account numbers its rows from 1.
    pub fn book(&mut self, date: Date, cents: i64, text: &str) -> &mut BankRow {
        self.rows_made += 1;
        self.rows.push(BankRow {
            id: self.rows_made.to_string(),
            date,
            cents,
            text: text.to_owned(),
            is_pending: false,
            merchant_code: None,
        });
        self.rows.last_mut().unwrap()
    }

    pub fn booked(&self) -> impl Iterator<Item = &BankRow> {
        self.rows.iter().filter(|row| !row.is_pending)
    }

    pub fn balance_on(&self, day: Date) -> i64 {
        let rows = self.booked().filter(|row| row.date <= day);
        self.opening_cents + rows.map(|row| row.cents).sum::<i64>()
    }

    /// Hands out its rows' ids again in reverse, so that an old id names another row.
    pub(super) fn renumber(&mut self) {
        let ids: Vec<String> = self.rows.iter().rev().map(|row| row.id.clone()).collect();
        for (row, id) in self.rows.iter_mut().zip(ids) {
            row.id = id;
        }
    }
}

pub(super) fn decimal(cents: i64) -> String {
    let sign = if cents < 0 { "-" } else { "" };
    format!("{sign}{}.{:02}", cents.abs() / 100, cents.abs() % 100)
}
