//! Logs what a message such as "Log a $12 lunch under Dining" or "coffee 4.50" describes.

mod reader;
mod step;

pub use step::{TOOL, step};
