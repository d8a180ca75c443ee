//! Quicken Interchange Format: one field a line, with `^` after each record.

mod blocks;
mod read;
mod record;
mod transaction;

pub use read::{is_qif, read};
