//! OFX and QFX, both the SGML of version 1 and the XML of version 2.

mod aggregate;
mod foreign;
mod read;
mod signs;
mod statement;
mod transaction;

pub use read::{is_ofx, read};
