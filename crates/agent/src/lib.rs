//! A tool-calling loop over an append-only thread log, with skills and approvals.
//!
//! **Start with `run/agent_loop.rs`.** It is the loop: ask the model, run the tools that it calls,
//! and repeat. `commands.rs` shows what starts the loop, and `approval/decide.rs` how a change
//! that it proposed gets made. `examples/reading_list` is a whole application.
//!
//! An application implements [`Host`] to supply the prompt and the tools. It gives commands to an
//! [`Agent`], which append [`Event`]s to a thread, and streams those with [`Agent::follow`].
//!
//! | Folder | Holds |
//! |---|---|
//! | `run/` | The loop, and what starts and ends it |
//! | `thread/` | The log of events, and the history that a model sees of it |
//! | `approval/` | Cards, and deciding them |
//! | `tool/` | What a tool is, and which ones are on offer |
//! | `skills/` | Each user's skills, and the tools that load them |
//! | `tasks/` | Prompts that are sent on a schedule |
//! | `model/` | Choosing a provider, and talking to it |
//! | `files/` | Uploads |
//! | `storage/` | All of the SQL, and the leases that let servers share a database |

mod agent;
mod approval;
mod commands;
mod error;
mod files;
mod host;
mod message;
pub mod model;
mod outside_threads;
mod run;
pub mod skills;
mod storage;
pub mod tasks;
mod thread;
mod tool;

pub use agent::Agent;
pub use approval::card::{Card, Proposal, Section};
pub use approval::cell::Cell;
pub use approval::decide::{Decision, Resumed};
pub use approval::record::{Approval, ApprovalStatus};
pub use error::{Error, Result};
pub use files::file::{File, MAX_FILE_BYTES};
pub use host::{Attached, Host, OfflineStep};
pub use message::Message;
pub use outside_threads::Called;
pub use run::objection::Objection;
pub use storage::MIGRATIONS;
pub use storage::leases::{disown_runs, withdraw_work};
pub use storage::threads::ThreadSummary;
pub use thread::event::{Attachment, Call, Event, Reply, Status, ToolResult, Usage};
pub use thread::follow::{Cursor, Update};
pub use thread::log::{ActiveSkill, Exchange, Log};
pub use thread::review::Review;
pub use thread::threads::Thread;
pub use tool::artifact::Artifact;
pub use tool::context::ToolContext;
pub use tool::definition::{ApplyError, GatedTool, ReadTool, Successive, Tool};
pub use tool::output::{Output, ToolError};
pub use tool::spec::ToolSpec;
pub use tool::toolbox::OfferedTool;
