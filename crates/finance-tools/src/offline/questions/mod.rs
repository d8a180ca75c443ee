//! Answers questions from two tables: `phrases.yaml` and `questions.yaml`.
//!
//! `reader.rs` makes terms of the words, `table.rs` finds the question that accounts for all of
//! them, `values.rs` fills in its blanks, and `answer.rs` puts its queries' results into words.
//! With no such question, `nearest.rs` says what was in the way.

mod answer;
mod nearest;
mod reader;
mod step;
mod table;
mod values;

pub use nearest::abilities;
pub use step::{commanded, step};
