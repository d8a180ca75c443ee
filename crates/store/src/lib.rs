//! The database, on SQLite or PostgreSQL, and what any server keeps in it: users, credentials,
//! scheduled jobs and backups.
//!
//! Queries are written once, with `$1` placeholders, in SQL that both accept. Other crates bring
//! their own tables as [`Migration`]s.

mod backup;
mod bulk;
mod cache;
mod clock;
mod copy;
pub mod credentials;
mod error;
mod files;
mod ids;
mod jobs;
mod migrate;
mod migration;
mod open;
pub mod passwords;
mod pool;
pub mod preferences;
mod scratch;
mod secret_key;
mod users;

pub use backup::Backup;
pub use bulk::{Cell, insert_rows};
pub use cache::Cache;
pub use clock::Clock;
pub use error::{Error, Result};
pub use files::keep_private;
pub use ids::{ordered_id, ordered_ids, random_id};
pub use jobs::Job;
pub use migration::{Migration, Rewrite};
pub use pool::{Store, Tx};
pub use scratch::{Scratch, discard_scratch_files};
pub use secret_key::SecretKey;
pub use users::{OWNER, User, UserId};
