//! Everything that reads the text of a query, on SQLite's own grammar.

mod analysis;
mod arithmetic;
pub(crate) mod bounds;
pub(crate) mod dialect;
pub(crate) mod expansion;
mod expressions;
pub(crate) mod filters;
mod functions;
mod outline;
mod queries;
mod scope;
mod slips;
pub(crate) mod tokens;
mod value;
mod walk;

pub use analysis::{Analysis, Comparison};
pub use queries::analyze;
pub use slips::{Slip, slip_in};
