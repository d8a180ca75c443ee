//! Queries run in a private SQLite copy of one user's ledger, never in the store.

mod cache;
mod caller;
mod copy;
mod decimals;
mod explain;
mod functions;
mod guard;
mod like;
mod memory;
mod query;
mod searches;
mod state;
mod watch;

pub(crate) use cache::Sandboxes;
pub(crate) use caller::Caller;
pub use query::check_query;
pub(crate) use state::Sandbox;
