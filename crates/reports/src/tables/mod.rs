//! The query tables. To add one, write it as its neighbours are written and list it in `all.rs`.

mod accounts;
mod all;
mod budgets;
mod cells;
mod column;
mod lists;
mod loans;
mod outlook;
mod questions;
mod recurring;
mod table;
mod tags;
pub(crate) mod transactions;

pub(crate) use all::DERIVED;
pub use all::query_tables;
pub use column::Column;
pub(crate) use questions::QUESTIONS;
pub use table::QueryTable;
