//! The tools and prompt that make the agent a finance agent.
//!
//! [`Finance`] is the agent's host. Read-only tools query the ledger's sandbox; tools that write
//! implement `change::Change`, which puts their change set behind an approval card.

mod arguments;
mod budgets;
mod bundled;
mod change;
mod chart;
mod edits;
mod failure;
pub mod figures;
mod hints;
mod host;
mod import;
mod log;
mod memory;
mod offline;
mod receipts;
mod save_skill;
mod schema;
mod sql;

pub use bundled::{SCRIPT_ENGINE_COMMAND, check as check_skill, run_script_engine};
pub use chart::{ChartArtifact, number_format};
pub use host::Finance;
pub use import::open_statement;
