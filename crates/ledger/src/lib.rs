//! Money, accounts and transactions, and the one way to change them.
//!
//! To write, open a [`Draft`], which holds every rule. [`finish`](Draft::finish) it into a
//! [`ChangeSet`], show that with [`Ledger::describe`], and [`apply`](Ledger::apply) it. Any applied
//! change can be [undone](Ledger::undo). To read, take a [`Reader`].

mod balance_history;
mod calendar;
mod catalog;
mod change;
mod describe;
mod draft;
mod encoding;
mod error;
mod groups;
mod ids;
mod ledger;
mod links;
mod money;
mod opening_balance;
mod rate_table;
mod row_member;
mod rows;
mod rules;
mod sample;
mod tables;
pub mod text;
mod undo;
mod write;

use store::Migration;

pub use balance_history::{BalanceHistory, BalanceStep, StepKind};
pub use calendar::{FIRST_DATE, LAST_DATE, Month, Period, add_days, days_between};
pub use catalog::{Catalog, UNCATEGORIZED};
pub use change::{ChangeSet, Edit, Table, afters};
pub use describe::{Cell, CellValue, Description, EditTable, Total};
pub use draft::{
    AccountEdit, Balance, BudgetEdit, Correction, DEFAULT_ACCOUNT, Draft, NewPart, NewRecurring,
    NewRule, NewTransaction, NewTransfer, PayeeEdit, PayeeOutcome, RuleMatch, TransactionEdit,
    TransferSide, may_be_paid_from, merged_row,
};
pub use error::{Error, Result};
pub use ids::*;
pub use ledger::{Ledger, Notes};
pub use links::{check_linkable, implied_rate};
pub use merchants::is_way_of_paying;
pub use money::{Currency, Locale, MAX_MINOR, Money, MoneyStyle, RateValue};
pub use opening_balance::DailyFlows;
pub use rate_table::RateTable;
pub use rows::*;
pub use rules::{Rules, Ruling, cleaned_text, merchant_of, whole_name};
pub use tables::{
    Activity, Applied, Filing, ImportedFiling, KeptFile, Origin, Reader, Revision,
    TransactionFilter,
};
pub use write::start_new_epoch;

/// The ledger's tables, for opening a [`store::Store`].
pub const MIGRATIONS: &[Migration] = &[
    Migration::sql(3, include_str!("../migrations/0003_ledger.sql")),
    Migration::sql(7, include_str!("../migrations/0007_ledgers.sql")),
    Migration::sql(
        13,
        "ALTER TABLE transactions ADD COLUMN sources TEXT NOT NULL DEFAULT ''",
    ),
    Migration::sql(14, include_str!("../migrations/0014_balances.sql")),
    Migration::sql(15, include_str!("../migrations/0015_sharing.sql")),
    Migration::sql(17, include_str!("../migrations/0017_category_groups.sql")),
    Migration::sql(18, include_str!("../migrations/0018_rule_conditions.sql")),
    Migration::sql(19, include_str!("../migrations/0019_recurring_items.sql")),
    Migration::sql(21, include_str!("../migrations/0021_earlier_imports.sql")),
    Migration::sql(23, include_str!("../migrations/0023_tags.sql")),
];
