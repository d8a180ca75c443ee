//! Tells a table's transactions from its other rows.

mod found;
mod mend;
mod reader;
mod status;
mod undated;

pub use found::{FoundRows, TableRow};
pub use mend::mend;
pub use reader::find;
