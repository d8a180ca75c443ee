//! Tells a table's transactions from its other rows.

mod found;
mod mend;
mod reader;
mod refunds;
mod status;
mod undated;
mod unposted;

pub use found::{DatedOpening, FoundRows, TableRow};
pub use mend::mend;
pub use reader::find;
pub use unposted::leave_out_unposted;
