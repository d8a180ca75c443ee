//! Parse, validate, hash, pack and unpack [Agent Skills](https://agentskills.io/specification).
//!
//! A [`Skill`] is a folder held in memory, and exists only once it is valid. A [`Registry`] holds
//! skills by name and writes the catalog for a system prompt. Nothing here runs a skill's code.

mod archive;
mod arguments;
mod collector;
mod definition;
mod diagnostic;
mod files;
mod folder;
mod frontmatter;
pub mod limits;
mod manifest;
mod parameters;
mod reading;
mod registry;
mod schema;
mod skill;
mod text;
mod tokens;
mod tools;
mod upload;
mod yaml;

pub use diagnostic::{Diagnostic, Invalid, Mode};
pub use files::{Files, SKILL_FILE, TOOLS_FILE};
pub use reading::{Page, ReadError};
pub use registry::Registry;
pub use skill::Skill;
pub use tokens::estimate_tokens;
pub use tools::{ToolDef, ToolKind};
