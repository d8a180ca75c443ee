mod bundled;
mod changes;
mod charts;
mod edits;
mod figures;
mod imports;
mod mending;
mod offline;
mod planning;
mod queries;
mod questions;
mod receipts;
mod skills;
mod steps;
mod support;
mod tags;
mod worth;

/// Not a test: child processes start here.
#[test]
fn bounded_child() {
    bounded::serve_if_child(finance_tools::CHILD_JOBS);
}
mod tasks;
mod tidy;
