//! Everything that is read out of a ledger: queries, budgets, recurring payments, a forecast,
//! findings and exports. Run a [`Query`], or take a [`Snapshot`] for several reads of one revision.
//!
//! From the bottom up: `insights` works figures out, `tables` defines what a query can read, `sql`
//! reads a query's text, and `sandbox` runs it on a private copy of the ledger.

mod coverage;
mod error;
pub mod export;
pub mod insights;
mod investing;
pub mod listing;
mod members;
mod near_matches;
mod overview;
pub mod period_report;
mod plain_text;
mod query;
mod query_gaps;
mod query_scope;
mod questions;
mod reports;
mod sandbox;
mod snapshot;
mod source;
pub mod spreadsheet;
mod sql;
mod tables;
mod tags;
mod unit;
mod user_queue;

pub use coverage::{Coverage, Gap};
pub use error::{Error, QueryError, Result};
pub use near_matches::NearMatch;
pub use overview::Overview;
pub use query::{Query, QueryResult};
pub use query_scope::Scope;
pub use questions::{FindQuestions, FoundQuestions, OpenQuestion};
pub use reports::Reports;
pub use sandbox::{QUERY_JOB, check_query};
pub use snapshot::Snapshot;
pub use sql::{Analysis, Comparison, Slip, analyze, slip_in};
pub use tables::{Column, QueryTable, query_tables};
pub use unit::{Denomination, Unit};
pub use user_queue::{Turn, UserQueue};
