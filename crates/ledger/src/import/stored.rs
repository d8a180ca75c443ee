//! The part of the ledger that an import is compared with.

use std::collections::{HashMap, HashSet};

use store::UserId;

use super::balance::Balance;
use super::filing::Habit;
use super::pairing::NEAR_DAYS;
use super::record::{self, Day};
use super::refunds::REFUND_DAYS;
use crate::{Account, Import, Ledger, RateTable, Result, Transaction, TransactionType};

pub(super) struct Stored {
    /// Those near the file's days, and those that were imported on such days. In id order.
    pub rows: Vec<Transaction>,
    /// How imports filed each of the rows that came from one, by id.
    pub imported_as: HashMap<i64, TransactionType>,
    pub habits: Vec<Habit>,
    pub rates: RateTable,
    /// One for each of the file's accounts.
    pub balances: Vec<Balance>,
}

impl Stored {
    pub async fn load(
        ledger: &Ledger,
        user: UserId,
        imports: &[Import],
        accounts: &[Account],
        (first, last): (Day, Day),
    ) -> Result<Self> {
        // A refund looks back, and so do the earlier refunds that used up the same spending.
        let days = first - 2 * REFUND_DAYS..=last + REFUND_DAYS;
        let (from, to) = (record::date(*days.start()), record::date(*days.end()));
        let mut rows = ledger.transactions_between(user, from, to).await?;
        let lines = || imports.iter().flat_map(Import::lines);
        let redated = lines()
            .filter(|line| (first - NEAR_DAYS..=last + NEAR_DAYS).contains(&line.day))
            .map(|line| line.transaction_id)
            .filter(|id| rows.binary_search_by_key(id, |row| row.id).is_err());
        let redated = Vec::from_iter(redated.collect::<HashSet<_>>());
        let near = lines().filter(|line| days.contains(&line.day));
        let imported_as = near.map(|line| (line.transaction_id, line.kind)).collect();
        rows.extend(ledger.by_ids::<Transaction>(user, &redated).await?);
        rows.sort_by_key(|row| row.id);

        let mut connection = ledger.store.reader().acquire().await?;
        let mut balances = Vec::new();
        for account in accounts {
            balances.push(Balance::load(&mut connection, user, account).await?);
        }
        let currencies = rows.iter().map(|row| row.currency);
        let currencies: HashSet<_> = currencies
            .chain(accounts.iter().map(|a| a.currency))
            .collect();
        let rates = match currencies.len() {
            1 => Vec::new(),
            _ => super::transfers::rates_of(&mut connection, user, &currencies).await?,
        };
        let habits = Habit::load(&mut connection, user).await?;
        Ok(Self {
            rows,
            imported_as,
            habits,
            rates: RateTable::new(rates),
            balances,
        })
    }

    pub fn position(&self, id: i64) -> Option<usize> {
        self.rows.binary_search_by_key(&id, |row| row.id).ok()
    }

    pub fn row(&self, id: i64) -> Option<&Transaction> {
        self.position(id).map(|at| &self.rows[at])
    }
}
