//! The real router, database and agent, in process. Only the model is scripted.

mod accounts;
mod api;
mod approvals;
mod chat;
mod chat_list;
mod connections;
mod groups;
mod guards;
mod heavy_work;
mod import;
mod import_pdf;
mod insights;
mod local_models;
mod mcp;
mod model_settings;
mod people;
mod profile;
mod recurring;
mod report;
mod retries;
mod router_walk;
mod rules;
mod same_edits;
mod sharing;
mod skills;
mod support;
mod tags;
mod tasks;
mod transactions;
mod unfiled;
mod welcome;

/// Not a test: child processes start here.
#[test]
fn bounded_child() {
    bounded::serve_if_child(finance_tools::CHILD_JOBS);
}
