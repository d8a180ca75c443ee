//! SWIFT MT940 statements and MT942 interim reports.

mod fields;
mod narrative;
mod read;
mod values;

pub use read::{is_mt940, read};
