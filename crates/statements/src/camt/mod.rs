//! ISO 20022 statements (camt.053), reports (052) and notifications (054), in any version.

mod element;
mod read;
mod row;
mod statement;

pub use read::{is_camt, read};
