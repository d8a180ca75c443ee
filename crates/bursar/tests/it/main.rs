//! The real binary, driven as people drive it. Only the model is scripted.

mod api;
mod api_docs;
mod browser_chat;
mod browser_everyday;
mod browser_transactions;
mod cli;
mod evals;
mod export;
mod first_visit;
mod hosting;
mod import;
mod mcp;
mod planning;
mod receipts;
mod scripts;
mod skills;
mod support;
mod transactions;
