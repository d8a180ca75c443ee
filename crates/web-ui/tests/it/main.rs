//! The real router, database and agent, in process. Only the model is scripted.

mod api;
mod chat;
mod guards;
mod insights;
mod mcp;
mod model_settings;
mod people;
mod profile;
mod router_walk;
mod same_edits;
mod support;
mod transactions;
mod welcome;
