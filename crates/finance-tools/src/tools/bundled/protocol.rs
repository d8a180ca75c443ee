//! What the server and a script's engine say to each other, in JSON: a [`Job`] in, then
//! [`Message`]s out and a [`QueryAnswer`] in for each query.

use std::time::Duration;

use ledger::text::{clip, tidy};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) const MAX_TIME: Duration = Duration::from_secs(1);
pub(super) const MAX_MEMORY_MIB: usize = 32;
const MAX_MESSAGE_CHARS: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Script {
    pub path: String,
    pub source: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub script: Script,
    /// `None` if the script is only to be loaded.
    pub arguments: Option<Value>,
}

/// The rows as JSON text, or the message to throw.
pub(super) type QueryAnswer = Result<String, String>;

/// What the engine says. Values from the script are JSON text.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Query { sql: String, parameters: String },
    Done(Result<String, ScriptError>),
}

#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub(super) enum ScriptError {
    #[error("The script ran for more than {MAX_TIME:?} and was stopped. Give it less work.")]
    TimedOut,
    #[error("The script needed more than {MAX_MEMORY_MIB} MiB and was stopped. Give it less data.")]
    OutOfMemory,
    #[error("The script returned more than {0} bytes. It must return a summary.")]
    TooLarge(usize),
    #[error("The script failed: {0}")]
    Failed(String),
}

impl ScriptError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::TimedOut => "script_timeout",
            Self::OutOfMemory => "script_out_of_memory",
            Self::TooLarge(_) => "result_too_large",
            Self::Failed(_) => "script_failed",
        }
    }

    pub fn failed(cause: impl ToString) -> Self {
        Self::Failed(clip(&tidy(&cause.to_string()), MAX_MESSAGE_CHARS))
    }
}
