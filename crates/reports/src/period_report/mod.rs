//! Any period against an earlier one: income and spending, over time and by name.
//!
//! It picks rows with the [`Filter`](crate::listing::Filter) of the list of transactions, so each
//! figure has a list that adds up to it.

mod baseline;
mod breakdown;
mod flows;
mod report;
mod step;

pub use baseline::Baseline;
pub use breakdown::{Breakdown, NamedAmounts, Rest};
pub use flows::Flows;
pub use report::{PeriodReport, ReportRequest};
pub use step::Step;
