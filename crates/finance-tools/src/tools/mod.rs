//! The tools that the model can call.

pub(crate) mod apply;
pub(crate) mod arguments;
pub(crate) mod budgets;
pub(crate) mod bundled;
pub(crate) mod card;
pub(crate) mod change;
pub(crate) mod chart;
pub(crate) mod edits;
pub(crate) mod failure;
pub(crate) mod files;
pub(crate) mod fitting;
pub(crate) mod hints;
pub(crate) mod import;
pub(crate) mod log;
pub(crate) mod memory;
pub(crate) mod receipts;
mod repeats;
pub(crate) mod save_skill;
pub(crate) mod schema;
pub(crate) mod sql;
pub(crate) mod tasks;
mod waiting;
