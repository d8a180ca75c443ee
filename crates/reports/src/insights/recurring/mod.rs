//! Subscriptions, bills, pay and standing transfers, found in the ledger.

mod all;
mod cadence;
mod detect;
mod plan;
mod pool;
mod series;

pub use all::{Bill, Recurring};
pub use cadence::Cadence;
pub use series::{Payment, Series};
