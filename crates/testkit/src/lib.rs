//! A scripted model server, stand-ins for bank feeds and throwaway databases, for tests and benchmarks.

pub mod banks;
mod database;
mod model;

pub use database::TestDatabase;
pub use model::{Reply, ScriptedModel, calls, calls_all, says};
