//! The tools that a skill defines in `tools.yaml`. All of them only read.

mod body;
mod check;
mod engine;
mod protocol;
mod script;
mod tool;

pub use check::check_skill;
pub(crate) use check::check_skill_with;
pub use engine::run_script_engine;
pub use script::SCRIPT_ENGINE_COMMAND;
pub(crate) use script::this_program;
pub(crate) use tool::tool;
