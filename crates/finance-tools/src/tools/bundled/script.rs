//! Runs a skill's JavaScript in a child process, because QuickJS cannot be interrupted inside its
//! built-in functions and a process can always be killed.
//!
//! The two exchange lines of JSON: a [`Job`] in, then [`Message`]s out and each query's [`Rows`] in.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use ledger::text::{clip, tidy};
use reports::{Query, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

/// A program started with this argument must call [`run_script_engine`](super::run_script_engine).
pub const SCRIPT_ENGINE_COMMAND: &str = "script-engine";

const MAX_TIME: Duration = Duration::from_secs(1);
pub(super) const MAX_MEMORY_MIB: usize = 32;
const MAX_QUERY_ROWS: usize = 20_000;
const MAX_QUERY_BYTES: usize = 4 << 20;
const MAX_MESSAGE_CHARS: usize = 1000;
/// With each script's own limit, this bounds the memory of all of them.
const MAX_SCRIPTS_AT_ONCE: usize = 4;
static TURNS: Semaphore = Semaphore::const_new(MAX_SCRIPTS_AT_ONCE);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Script {
    pub path: String,
    pub source: String,
}

/// The script, and its arguments unless it is only to be loaded.
pub(super) type Job = (Script, Option<Value>);
pub(super) type Rows = Result<String, String>;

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

/// On Linux this path leads to the running program even after an upgrade has replaced its file.
pub(crate) fn this_program() -> PathBuf {
    match cfg!(target_os = "linux") {
        true => "/proc/self/exe".into(),
        false => std::env::current_exe().unwrap_or_default(),
    }
}

impl Script {
    /// Loads the module without calling it. Blocks, on any kind of thread.
    pub fn check(&self, program: &Path) -> Result<(), ScriptError> {
        let load = || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build();
            runtime
                .map_err(ScriptError::failed)?
                .block_on(self.run(program, None))
                .map(drop)
        };
        std::thread::scope(|scope| scope.spawn(load).join()).expect("loading does not panic")
    }

    pub async fn call(
        &self,
        program: &Path,
        arguments: Value,
        snapshot: Snapshot,
        max_bytes: usize,
    ) -> Result<Value, ScriptError> {
        let json = self.run(program, Some((arguments, snapshot))).await?;
        if json.len() > max_bytes {
            return Err(ScriptError::TooLarge(max_bytes));
        }
        let returned: Value = serde_json::from_str(&json).map_err(ScriptError::failed)?;
        if returned["ok"] == false {
            Err(ScriptError::failed(returned))
        } else {
            Ok(returned)
        }
    }

    /// Dropping the future kills the engine and stops its query.
    async fn run(
        &self,
        program: &Path,
        call: Option<(Value, Snapshot)>,
    ) -> Result<String, ScriptError> {
        let broken = |cause: io::Error| {
            tracing::error!(%cause, "the script engine failed");
            ScriptError::failed("Its engine stopped unexpectedly. Try again.")
        };
        let _turn = TURNS.acquire().await;
        let mut command = Command::new(program);
        command
            .arg(SCRIPT_ENGINE_COMMAND)
            .env_clear()
            .kill_on_drop(true);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut engine = command.spawn().map_err(broken)?;
        let outcome = tokio::time::timeout(MAX_TIME, self.converse(&mut engine, call)).await;
        engine.kill().await.map_err(broken)?;
        outcome
            .map_err(|_| ScriptError::TimedOut)?
            .map_err(broken)?
    }

    async fn converse(
        &self,
        engine: &mut Child,
        call: Option<(Value, Snapshot)>,
    ) -> io::Result<Result<String, ScriptError>> {
        let (mut input, output) = engine
            .stdin
            .take()
            .zip(engine.stdout.take())
            .expect("piped");
        let mut lines = BufReader::new(output).lines();
        let (arguments, snapshot) = call.unzip();
        let mut next = json!((self, arguments));
        loop {
            input.write_all(format!("{next}\n").as_bytes()).await?;
            let line = lines
                .next_line()
                .await?
                .ok_or(io::ErrorKind::UnexpectedEof)?;
            let (sql, parameters) = match serde_json::from_str(&line)? {
                Message::Query { sql, parameters } => (sql, parameters),
                Message::Done(outcome) => return Ok(outcome),
            };
            let snapshot = snapshot.as_ref().ok_or(io::ErrorKind::InvalidData)?;
            let rows = snapshot
                .run(move |snapshot| rows(snapshot, sql, &parameters))
                .await;
            next = json!(rows.map_err(io::Error::other)?);
        }
    }
}

/// All of a query's rows, as a JSON list of objects.
fn rows(snapshot: &Snapshot, sql: String, parameters: &str) -> Rows {
    let parameters: Option<Map<String, Value>> = serde_json::from_str(parameters)
        .map_err(|_| "query takes its parameters as an object, such as { payee } for :payee.")?;
    let query = Query {
        parameters: parameters.unwrap_or_default(),
        ..Query::new(sql)
            .max_rows(MAX_QUERY_ROWS)
            .max_bytes(MAX_QUERY_BYTES)
    };
    let result = snapshot.query(&query).map_err(|error| error.to_string())?;
    // Each object repeats the column names.
    let name_bytes = result.rows.len() * result.columns.iter().map(String::len).sum::<usize>();
    if result.truncated || name_bytes > MAX_QUERY_BYTES {
        return Err(format!(
            "A script's query may return {MAX_QUERY_ROWS} rows and {} MiB. Aggregate in SQL.",
            MAX_QUERY_BYTES >> 20
        ));
    }
    let object = |row: Vec<Value>| Value::from_iter(result.columns.iter().cloned().zip(row));
    let objects: Vec<String> = result
        .rows
        .into_iter()
        .map(|row| object(row).to_string())
        .collect();
    Ok(format!("[{}]", objects.join(",")))
}
