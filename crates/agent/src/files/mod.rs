//! Uploaded files, which are kept in the database.

pub mod deleted_thread;
pub mod file;
pub mod sweep;
