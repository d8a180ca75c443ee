//! Everything that is read out of a ledger: queries, budgets, recurring payments, a forecast,
//! findings and exports. Run a [`Query`], or take a [`Snapshot`] for several reads of one revision.

mod error;
pub mod export;
pub mod insights;
mod sandbox;
pub mod spreadsheet;

use std::sync::Arc;

use ledger::Ledger;

pub use error::{Error, Result};
pub use sandbox::listing;
pub use sandbox::{
    MAX_QUERY_TIME, NearMatch, Overview, Query, QueryError, QueryResult, Snapshot, TableInfo,
    check_query, query_tables,
};

/// Clones share their query sandboxes.
#[derive(Clone)]
pub struct Reports {
    ledger: Ledger,
    sandboxes: Arc<sandbox::Sandboxes>,
}

impl Reports {
    pub fn new(ledger: Ledger) -> Self {
        Self::with_memory_budget(ledger, sandbox::MEMORY_BUDGET)
    }

    /// `bytes` bounds the sandboxes of all users together; the latest used always stays.
    pub fn with_memory_budget(ledger: Ledger, bytes: usize) -> Self {
        Self {
            ledger,
            sandboxes: Arc::new(sandbox::Sandboxes::new(bytes)),
        }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }
}
