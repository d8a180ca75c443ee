//! A scripted model server and throwaway databases, for tests and benchmarks.

mod database;
mod model;

pub use database::TestDatabase;
pub use model::{Reply, ScriptedModel, calls, calls_all, says};
