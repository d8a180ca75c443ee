//! YAML as a tree that remembers its lines, read within bounds.

mod node;
mod parse;
mod read;

pub(crate) use node::{Node, RequiredText};
pub(crate) use parse::parse;
pub(crate) use read::read;
