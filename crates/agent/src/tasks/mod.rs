//! Tasks: prompts that are sent on a schedule, each time in a new thread.
//!
//! A run is an ordinary run of the loop, so it can read and propose, and its cards wait for the
//! user. `changes.rs` has what a user can do to a task, and `running.rs` what starts one.

mod changes;
mod days;
pub(crate) mod run;
pub(crate) mod running;
mod schedule;
mod task;

pub use changes::{MAX_TASKS, TaskChange, Tasks};
pub use days::Days;
pub use run::{Cost, History, TaskRun};
pub use schedule::Schedule;
pub use task::{Definition, MAX_FAILURES, MAX_PROMPT_CHARS, Task};
