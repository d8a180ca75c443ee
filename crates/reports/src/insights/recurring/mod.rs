//! Subscriptions, bills, pay and standing transfers, found in the ledger.

mod all;
mod cadence;
mod detect;
mod plan;
mod pool;
mod prices;
mod series;
mod switches;

pub use all::{Bill, Recurring};
pub use cadence::Cadence;
pub use series::{Payment, Series};
