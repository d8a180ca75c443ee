//! Which account each part of a statement goes to.

mod choose;
mod naming;
mod numbers;
mod overlap;
mod recognize;

pub(crate) use choose::choose_accounts;
pub(crate) use recognize::likely_account;
