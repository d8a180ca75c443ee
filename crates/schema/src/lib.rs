//! The format of Bursar's database: every crate's migrations, and those that span crates.

use store::Migration;

pub const MIGRATIONS: &[&[Migration]] = &[agent::MIGRATIONS, ledger::MIGRATIONS];
