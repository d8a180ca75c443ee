//! Imports attached statements, and passes on the questions that a file cannot settle.

mod request;
mod step;

pub use step::step;
