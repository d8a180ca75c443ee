//! Queries run in a private SQLite copy of one user's ledger, never in the store.

mod allowance;
mod cache;
mod caller;
mod child;
mod copy;
mod decimals;
mod explain;
mod functions;
mod guard;
mod like;
mod query;
mod searches;
mod state;
mod statement;
mod watch;

pub(crate) use cache::Sandboxes;
pub(crate) use caller::Caller;
pub use child::QUERY_JOB;
pub use query::check_query;
pub(crate) use state::Sandbox;
