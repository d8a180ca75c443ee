//! The format of Bursar's database: every crate's migrations, and those that span crates.

mod imported_filings;
mod named_fields;
mod private_changes;

use store::Migration;

pub const MIGRATIONS: &[&[Migration]] = &[
    agent::MIGRATIONS,
    feeds::MIGRATIONS,
    ledger::MIGRATIONS,
    &[Migration::rewrite(8, named_fields::migrate)],
    &[Migration::rewrite(16, private_changes::migrate)],
    &[Migration::rewrite(22, imported_filings::migrate)],
];
