//! The part of the ledger that a statement is compared with.

use std::collections::{HashMap, HashSet};

use ledger::{
    Account, DailyFlows, Day, Filing, Import, ImportedFiling, Ledger, NEAR_DAYS, RateTable,
    Sources, Transaction, TransactionFilter, TransactionId, TransactionType,
};

use crate::context::Context;
use crate::days::DaySpan;
use crate::error::Result;
use crate::review::Loans;

/// How long after a purchase money back may be its refund. It decides how much must be loaded.
pub(crate) const REFUND_DAYS: Day = 120;

pub(crate) struct Stored {
    /// Those near the statement's days, and those that were imported on such days. In id order.
    pub rows: Vec<Transaction>,
    /// The type that an import gave each of the rows that came from one.
    pub imported_as: HashMap<TransactionId, TransactionType>,
    /// Those of the rows that an earlier version imported, as it left them.
    pub old_filings: HashMap<TransactionId, ImportedFiling>,
    /// From the whole ledger.
    pub filings: Vec<Filing>,
    pub loans: Loans,
    pub rates: RateTable,
    /// One for each of the statement's accounts.
    pub daily_flows: Vec<DailyFlows>,
}

impl Stored {
    pub async fn load(
        ledger: &Ledger,
        context: &Context,
        accounts: &[Account],
        days: DaySpan,
    ) -> Result<Self> {
        // A refund looks back, and so do the earlier refunds that used up the same spending.
        let loaded_days = DaySpan {
            first: days.first - 2 * REFUND_DAYS,
            last: days.last + REFUND_DAYS,
        };
        let mut reader = ledger.read(context.user).await?;
        let filter = TransactionFilter::within(loaded_days.period());
        let mut rows = reader.transactions(&filter).await?;
        let redated = missing_ids(&context.imports, days.widened(NEAR_DAYS), &rows);
        rows.extend(reader.by_ids::<Transaction>(&redated).await?);
        rows.sort_by_key(|row| row.id);

        let lines = context.imports.iter().flat_map(Import::lines);
        let imported_as = lines
            .filter(|line| loaded_days.contains(line.day))
            .map(|line| (line.transaction_id, line.kind))
            .collect();

        let mut currencies: HashSet<_> = rows.iter().map(|row| row.currency).collect();
        let mut daily_flows = Vec::new();
        for account in accounts {
            currencies.insert(account.currency);
            daily_flows.push(reader.daily_flows(account).await?);
        }
        Ok(Self {
            rows,
            imported_as,
            old_filings: reader.imported_filings(loaded_days.period()).await?,
            filings: reader.filings().await?,
            loans: Loans::load(&mut reader, &context.catalog).await?,
            rates: RateTable::new(reader.rates_among(&currencies).await?),
            daily_flows,
        })
    }

    pub fn index_of(&self, id: TransactionId) -> Option<usize> {
        self.rows.binary_search_by_key(&id, |row| row.id).ok()
    }

    /// Who decided a row that an earlier version imported. `None` for any other row.
    pub fn sources_of_old(&self, row: &Transaction) -> Option<Sources> {
        Some(self.old_filings.get(&row.id)?.sources_of(row))
    }

    pub fn row(&self, id: TransactionId) -> Option<&Transaction> {
        self.index_of(id).map(|index| &self.rows[index])
    }
}

/// The rows that were imported on these days and are not among `loaded`: the user has since given
/// them another date, or deleted them.
fn missing_ids(imports: &[Import], days: DaySpan, loaded: &[Transaction]) -> Vec<TransactionId> {
    let ids: HashSet<TransactionId> = imports
        .iter()
        .flat_map(Import::lines)
        .filter(|line| days.contains(line.day))
        .map(|line| line.transaction_id)
        .filter(|id| loaded.binary_search_by_key(id, |row| row.id).is_err())
        .collect();
    ids.into_iter().collect()
}
