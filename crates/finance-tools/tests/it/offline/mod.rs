//! The `offline` provider, through the real agent, tools and gate.

mod conversation;
mod digest;
mod everyday;
mod imports;
mod logging;
mod questions;
mod support;
