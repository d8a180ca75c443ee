//! The real binary, driven as people drive it. Only the model is scripted.

mod activity;
mod api;
mod api_docs;
mod browser_chat;
mod browser_everyday;
mod browser_people;
mod browser_transactions;
mod cli;
mod eval_graders;
mod eval_support;
mod evals;
mod export;
mod first_visit;
mod hosting;
mod import;
mod ledger_settings;
mod logs;
mod mcp;
mod planning;
mod receipts;
mod scripts;
mod site;
mod skills;
mod support;
mod transaction_edits;
mod transaction_list;
