//! The one way that a ledger changes.

mod apply;
pub(crate) mod invariants;
pub(crate) mod rates;
pub(crate) mod references;
mod reuse;

pub use apply::start_new_epoch;
