//! The command line. Results go to standard output; progress and logs to standard error.

mod backup;
mod balance;
mod cli;
mod connect;
mod export;
mod health;
mod import;
mod import_pile;
mod import_summary;
mod invocation;
mod mcp;
mod restore;
mod sample_data;
mod serve;
mod skills;
mod sql;
mod sync;
mod token;
mod undo;
mod users;

pub use cli::Cli;
