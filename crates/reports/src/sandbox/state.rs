//! What is kept in memory for one user.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::civil::Date;
use ledger::{Catalog, Rate, RateTable, Revision};

use super::copy::LedgerCopy;
use crate::coverage::Coverage;
use crate::source::Source;

/// It stays at one revision for as long as it is shared.
pub(crate) struct Sandbox {
    pub revision: Revision,
    pub catalog: Catalog,
    pub rates: RateTable,
    pub coverage: Coverage,
    copy: Mutex<LedgerCopy>,
}

impl Sandbox {
    pub fn new(revision: Revision, catalog: Catalog, rates: RateTable, copy: LedgerCopy) -> Self {
        Self {
            revision,
            catalog,
            rates,
            coverage: Coverage::default(),
            copy: Mutex::new(copy),
        }
    }

    pub fn copy(&self) -> MutexGuard<'_, LedgerCopy> {
        self.copy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn source<'a>(&'a self, copy: &'a LedgerCopy, today: Date) -> Source<'a> {
        Source {
            connection: &copy.connection,
            memos: &copy.memos,
            catalog: &self.catalog,
            rates: &self.rates,
            coverage: &self.coverage,
            today,
            questions: &[],
        }
    }

    pub fn bytes(&self) -> rusqlite::Result<usize> {
        let rate_bytes = self.rates.rates().count() * size_of::<Rate>();
        Ok(self.copy().bytes()? + rate_bytes)
    }
}
