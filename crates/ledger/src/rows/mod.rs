//! The rows of a ledger. Each struct's fields are its table's columns, and are stored by name in
//! change sets: a new field needs a column and, unless it is an `Option`, `#[serde(default)]`.

mod account;
mod balance;
mod budget;
mod category;
mod column;
mod entries;
mod import;
mod rate;
mod recurring;
mod row;
mod rule;
mod settings;
mod source;
mod tags;
mod transaction;

pub use account::{Account, AccountKind, MergedAccount};
pub use balance::KnownBalance;
pub use budget::{Budget, BudgetScope, BudgetTarget};
pub use category::{Category, FormerName};
pub use import::{
    Answers, Covers, Day, Import, ImportContents, ImportedLine, ImportedPart, NEAR_DAYS,
};
pub use rate::{Rate, RateSource};
pub use recurring::{Frequency, RecurringItem, Verdict};
pub use row::{Row, Stored};
pub use rule::{AmountRange, FlowDirection, Matching, Rule};
pub use settings::{Dismissal, HomeCurrency, MAX_MEMORIES, Memory};
pub use source::{Source, Sources};
pub use tags::{MAX_TAG_CHARS, MAX_TAGS, Tags};
pub use transaction::{MAX_SPLIT_PARTS, Part, Transaction, TransactionType};
