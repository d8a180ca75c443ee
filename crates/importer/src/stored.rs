//! The part of the ledger that an import is compared with.

use std::collections::{HashMap, HashSet};

use store::UserId;

use crate::Result;
use crate::filing::Habit;
use crate::pairing::NEAR_DAYS;
use crate::record::{self, Day};
use crate::refunds::REFUND_DAYS;
use ledger::{Account, Import, Ledger, RateTable, Transaction, TransactionType};
use ledger::{DailyFlows, Period, TransactionFilter, TransactionId};

pub(crate) struct Stored {
    /// Those near the file's days, and those that were imported on such days. In id order.
    pub rows: Vec<Transaction>,
    /// How imports filed each of the rows that came from one, by id.
    pub imported_as: HashMap<TransactionId, TransactionType>,
    pub habits: Vec<Habit>,
    pub rates: RateTable,
    /// One for each of the file's accounts.
    pub balances: Vec<DailyFlows>,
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
        let mut reader = ledger.read(user).await?;
        let mut rows = reader
            .transactions(&TransactionFilter::within(Period { from, to }))
            .await?;
        let lines = || imports.iter().flat_map(Import::lines);
        let redated = lines()
            .filter(|line| (first - NEAR_DAYS..=last + NEAR_DAYS).contains(&line.day))
            .map(|line| line.transaction_id)
            .filter(|id| rows.binary_search_by_key(id, |row| row.id).is_err());
        let redated = Vec::from_iter(redated.collect::<HashSet<_>>());
        let near = lines().filter(|line| days.contains(&line.day));
        let imported_as = near.map(|line| (line.transaction_id, line.kind)).collect();
        rows.extend(reader.by_ids::<Transaction>(&redated).await?);
        rows.sort_by_key(|row| row.id);

        let mut balances = Vec::new();
        for account in accounts {
            balances.push(reader.daily_flows(account).await?);
        }
        let currencies = rows.iter().map(|row| row.currency);
        let currencies: HashSet<_> = currencies
            .chain(accounts.iter().map(|a| a.currency))
            .collect();
        let rates = reader.rates_among(&currencies).await?;
        let habits = reader
            .filings()
            .await?
            .into_iter()
            .map(Habit::from)
            .collect();
        Ok(Self {
            rows,
            imported_as,
            habits,
            rates: RateTable::new(rates),
            balances,
        })
    }

    pub fn position(&self, id: TransactionId) -> Option<usize> {
        self.rows.binary_search_by_key(&id, |row| row.id).ok()
    }

    pub fn row(&self, id: TransactionId) -> Option<&Transaction> {
        self.position(id).map(|at| &self.rows[at])
    }
}
