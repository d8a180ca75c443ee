//! The tools and prompt that make the agent a finance agent.
//!
//! [`Finance`] is the agent's host. Read-only tools query the ledger's sandbox; tools that write
//! implement `change::Change`, which puts their change set behind an approval card.

pub mod figures;
mod host;
mod offline;
mod tools;

pub use host::Finance;
pub use tools::bundled::{SCRIPT_ENGINE_COMMAND, check as check_skill, run_script_engine};
pub use tools::change::card_cell;
pub use tools::chart::{ChartArtifact, number_format};
pub use tools::import::open_statement;
