//! `bursar eval`: cases, written as data, put to the real agent and graded by code.
//!
//! `command.rs` loads a suite of cases and runs each several times. One run is a `Trial`: it sets
//! up a ledger, holds the conversation, and grades the case's checks.

mod case;
mod check;
mod command;
mod conversation;
mod grade;
mod matching;
mod pattern;
mod report;
mod run;
mod setup;
mod suite;
mod trial;

pub use command::Eval;
