//! The tools and prompt that make the agent a finance agent. Start with `host.rs`: [`Finance`] is
//! the agent's host, and lists every tool.
//!
//! | Folder | Holds |
//! |---|---|
//! | `tools/` | What the model can call. One that writes implements `change::Change` |
//! | `figures/` | Tracing each amount in a reply to where it came from |
//! | `offline/` | The phrase reader that stands in when no model is connected |

mod attachments;
pub mod figures;
mod host;
mod notes;
mod objection;
mod offline;
mod questions;
pub mod sharing;
mod tools;
mod undone;

pub use host::Finance;
pub use questions::reports_with_questions;
pub use tools::bundled::check_skill;
pub use tools::card::card_cell;
pub use tools::chart::{ChartArtifact, number_format};
pub use tools::files::open_statement;
pub use tools::sql::scope_in;

/// What runs in child processes. A program must give these to [`bounded::serve_if_child`].
pub const CHILD_JOBS: &[bounded::Job] = &[
    importer::PDF_JOB,
    reports::QUERY_JOB,
    tools::bundled::SCRIPT_JOB,
];
