//! Uploaded files, which are kept in the database.

pub mod file;
pub mod sweep;
