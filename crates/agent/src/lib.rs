//! A tool-calling loop over an append-only thread log, with skills and approvals.
//!
//! A [`Host`] supplies the prompt and the tools. An [`Agent`] takes commands (`send`, `decide`,
//! `stop`, `retry`), which append [`Event`]s to a thread; `follow` streams them.
//! `run.rs` is the loop, and `history.rs` builds what the model sees.

mod approvals;
mod calls;
mod commands;
mod event;
mod files;
mod follow;
mod history;
mod host;
mod lease;
mod live;
mod log;
pub mod model;
mod run;
pub mod skills;
mod threads;
mod tool;
mod trim;

use std::sync::Arc;

use skills_core::Registry;
use store::{Migration, Store};

pub use approvals::{Approval, ApprovalStatus, Decision};
pub use calls::Called;
pub use commands::{MAX_MESSAGE_BYTES, Message};
pub use event::{Attachment, Call, Event, Reply, Status, ToolResult, Usage};
pub use files::{File, MAX_DOCUMENT_BYTES, MAX_FILE_BYTES};
pub use follow::{Cursor, Update};
pub use host::{Attached, Host, OfflineStep};
pub use log::{Exchange, Log};
pub use threads::{Thread, ThreadSummary};
pub use tool::{
    ApplyError, Card, GatedTool, Output, Proposal, ReadTool, Section, Tool, ToolContext, ToolError,
    ToolSpec,
};

/// The agent's tables, for [`Store::sqlite`] or [`Store::postgres`].
pub const MIGRATIONS: &[Migration] = &[Migration::sql(
    2,
    include_str!("../migrations/0002_threads.sql"),
)];

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Also when it belongs to someone else.
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("An answer is still being written in this chat. Wait for it, or stop it.")]
    Busy,
    #[error("This request has already been decided.")]
    AlreadyDecided,
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("a stored record cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Agent {
    store: Store,
    host: Arc<dyn Host>,
    tools: Arc<tool::HostTools>,
    skills: Arc<skills::Skills>,
    models: Arc<model::Models>,
    runs: Arc<live::LiveRuns>,
}

impl Agent {
    pub fn new(
        store: Store,
        host: Arc<dyn Host>,
        built_in: Registry,
        models: model::ServerSettings,
    ) -> Self {
        let tools = Arc::new(tool::HostTools {
            core: host.core_tools(),
            hidden: host.hidden_tools(),
        });
        Self {
            skills: Arc::new(skills::Skills::new(store.clone(), built_in)),
            models: Arc::new(model::Models::new(store.clone(), models)),
            runs: live::LiveRuns::start(store.clone()),
            store,
            host,
            tools,
        }
    }

    pub fn models(&self) -> &model::Models {
        &self.models
    }

    /// One of the host's own tools, core or hidden.
    pub fn host_tool(&self, name: &str) -> Option<&ToolSpec> {
        self.tools.get(name).map(Tool::spec)
    }

    pub fn skills(&self) -> &skills::Skills {
        &self.skills
    }
}
