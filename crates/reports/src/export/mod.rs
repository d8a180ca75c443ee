//! A whole ledger as a file that other programs read.

mod books;
mod format;
mod journal;
mod json;
mod table;
mod write;

pub use format::Format;
