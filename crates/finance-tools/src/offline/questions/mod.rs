//! Answers questions about totals, rankings and charts.
//!
//! `reader.rs` makes a question of the words, `report.rs` writes its queries, and `answer.rs` puts
//! their results into words.

mod answer;
mod phrases;
mod question;
mod reader;
mod report;
mod step;

pub use step::step;
