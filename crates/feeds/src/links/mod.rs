//! Linking a bank's accounts to the ledger's. No account is fed by two links.

mod choose;
mod first;
mod new_account;
mod recheck;
mod update;

pub use choose::Choice;
