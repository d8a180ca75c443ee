//! The gated tools that skills bring for changing what is already in the ledger.

mod accounts;
mod action;
mod balances;
mod categories;
mod categorize;
mod chosen;
mod groups;
mod paybacks;
mod questions;
mod rates;
mod recurring;
mod rules;
mod splits;
mod tidy;
mod transactions;
mod transfers;

pub(crate) use accounts::EditAccount;
pub(crate) use balances::{CloseAccount, RecordBalances};
pub(crate) use categories::EditCategory;
pub(crate) use categorize::CategorizePayees;
pub(crate) use groups::GroupCategories;
pub(crate) use paybacks::PayBack;
pub(crate) use questions::AnswerQuestion;
pub(crate) use rates::SetRate;
pub(crate) use recurring::{AddRecurring, CorrectRecurring};
pub(crate) use rules::SaveRule;
pub(crate) use splits::{Part, SplitTransactions, read_parts};
pub(crate) use tidy::TidyUp;
pub(crate) use transactions::{DeleteTransactions, EditTransactions};
pub(crate) use transfers::LinkTransfers;
