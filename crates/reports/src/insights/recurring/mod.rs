//! Subscriptions, bills, pay and standing transfers, found in the ledger.

mod added;
mod all;
mod cadence;
mod corrections;
mod detect;
mod loans;
mod plan;
mod pool;
mod prices;
mod schedule;
mod series;
mod switches;

pub use all::{Bill, Recurring};
pub use cadence::Cadence;
pub(super) use schedule::last_day_ahead;
pub use series::{Payment, Series, Status};
