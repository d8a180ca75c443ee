//! Which account each part of a statement goes to.

mod balances;
mod choose;
mod evidence;
mod file_names;
mod naming;
mod numbers;
mod overlap;
mod payees;
mod recognize;
mod savings;

pub(crate) use choose::{choose_accounts, is_split_by_card};
pub(crate) use naming::stated_kind;
pub(crate) use recognize::{account_of_part, likely_account};
