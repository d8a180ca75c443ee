//! Bank connections and exchange rates, read into statements.
//!
//! Start at `sync.rs`: it asks a provider's [`Feed`](feed::Feed) for the days that the ledger
//! lacks, and hands the rows to the importer. How far an account has been synced is read from the
//! ledger's imports, so it is right after a crash, an undo or a restore.

mod connection;
mod ecb;
mod enable_banking;
mod error;
mod feed;
mod http;
mod links;
mod problems;
mod quota;
mod schedule;
mod service;
mod simplefin;
mod storage;
mod sync;

use store::Migration;

pub use connection::{Connection, Link, Linking, Provider, State, Target};
pub use enable_banking::Bank;
pub use error::{Error, Result};
pub use feed::Identity;
pub use http::Reach;
pub use links::Choice;
pub use problems::Problem;
pub use service::{Endpoints, Feeds};
pub use storage::disconnect_all_in;
pub use sync::Synced;

pub const MIGRATIONS: &[Migration] = &[Migration::sql(
    24,
    include_str!("../migrations/0024_connections.sql"),
)];
