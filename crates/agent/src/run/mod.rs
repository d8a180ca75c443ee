//! A run: the model's work on a thread, until it answers or must wait. Read `agent_loop.rs` first.

mod agent_loop;
mod assistant;
mod documents;
mod halt;
mod joining;
pub mod objection;
pub mod runner;
mod running_thread;
