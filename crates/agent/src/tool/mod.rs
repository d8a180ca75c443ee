//! Tools. Read `definition.rs` for what one is, and `toolbox.rs` for which ones a model is offered.

mod arguments;
pub mod artifact;
pub mod context;
pub mod definition;
pub mod host_tools;
mod naming;
pub mod outcome;
pub mod output;
pub mod spec;
pub mod toolbox;
