//! The skills each user has: the built-in ones and their own.

mod archive;
pub(crate) mod catalog;
pub(crate) mod instructions;
pub(crate) mod library;
pub(crate) mod saving;
pub mod starting;
mod sync;
pub(crate) mod tools;

pub use archive::store_skill;
pub use catalog::{Catalog, Switch};
pub use library::Skills;
pub use saving::{SAVE_TOOL, saved_output};
