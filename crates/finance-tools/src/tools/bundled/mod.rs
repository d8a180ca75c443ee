//! The tools that a skill defines in `tools.yaml`. All of them only read.

mod body;
mod check;
mod engine;
mod protocol;
mod script;
mod tool;

pub use check::check_skill;
pub(crate) use engine::SCRIPT_JOB;
pub(crate) use tool::tool;
