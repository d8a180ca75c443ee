//! From a statement to a preview. `steps` gives the order, `state` and `rows` hold the work in
//! progress, and each other file is one or two of the steps.

mod balances;
mod duplicates;
mod file;
mod members;
mod merge;
mod notes;
mod old_rows;
mod pending;
mod refunds;
mod rows;
mod state;
mod steps;
mod summary;
mod sync;
mod transfers;
mod write;

pub(crate) use steps::main_part;
pub(crate) use steps::plan;
