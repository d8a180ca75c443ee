//! Runs a skill's JavaScript in a child process, because QuickJS cannot be interrupted inside its
//! built-in functions and a process can always be killed.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use reports::{Query, Snapshot};
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use super::protocol::{Job, MAX_TIME, Message, QueryAnswer, Script, ScriptError};

/// A program started with this argument must call [`run_script_engine`](crate::run_script_engine).
pub const SCRIPT_ENGINE_COMMAND: &str = "script-engine";

const MAX_QUERY_ROWS: usize = 20_000;
const MAX_QUERY_BYTES: usize = 4 << 20;
/// With each script's own limit, this bounds the memory of all of them.
const MAX_SCRIPTS_AT_ONCE: usize = 4;
static TURNS: Semaphore = Semaphore::const_new(MAX_SCRIPTS_AT_ONCE);

pub(super) struct Call {
    pub arguments: Value,
    /// What the script's queries read.
    pub snapshot: Snapshot,
}

pub(crate) fn this_program() -> PathBuf {
    if cfg!(target_os = "linux") {
        // This leads to the running program even after an upgrade has replaced its file.
        "/proc/self/exe".into()
    } else {
        std::env::current_exe().unwrap_or_default()
    }
}

/// Loads the module without calling it. Blocks, on any kind of thread.
pub(super) fn load(program: &Path, script: &Script) -> Result<(), ScriptError> {
    let load = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(ScriptError::failed)?;
        runtime.block_on(run(program, script, None))?;
        Ok(())
    };
    // On a thread of its own, since one runtime cannot start inside another.
    std::thread::scope(|scope| scope.spawn(load).join()).expect("loading does not panic")
}

/// What the script returns, if that is at most `max_bytes` of JSON.
pub(super) async fn call(
    program: &Path,
    script: &Script,
    call: Call,
    max_bytes: usize,
) -> Result<Value, ScriptError> {
    let json = run(program, script, Some(call)).await?;
    if json.len() > max_bytes {
        return Err(ScriptError::TooLarge(max_bytes));
    }
    let returned: Value = serde_json::from_str(&json).map_err(ScriptError::failed)?;
    if returned["ok"] == false {
        return Err(ScriptError::failed(returned));
    }
    Ok(returned)
}

/// Dropping the future kills the engine and stops its query.
async fn run(program: &Path, script: &Script, call: Option<Call>) -> Result<String, ScriptError> {
    let _turn = TURNS.acquire().await;
    let mut engine = Command::new(program)
        .arg(SCRIPT_ENGINE_COMMAND)
        .env_clear()
        .kill_on_drop(true)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(engine_failed)?;
    let outcome = tokio::time::timeout(MAX_TIME, converse(&mut engine, script, call)).await;
    engine.kill().await.map_err(engine_failed)?;
    outcome.unwrap_or(Err(ScriptError::TimedOut))
}

/// Sends the job, and answers the engine's queries until it is done.
async fn converse(
    engine: &mut Child,
    script: &Script,
    call: Option<Call>,
) -> Result<String, ScriptError> {
    let mut input = engine.stdin.take().expect("it is piped");
    let output = engine.stdout.take().expect("it is piped");
    let mut lines = BufReader::new(output).lines();
    let mut exchange = async |sent: Value| -> io::Result<Message> {
        input.write_all(format!("{sent}\n").as_bytes()).await?;
        let line = lines.next_line().await?;
        let line = line.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(serde_json::from_str(&line)?)
    };

    let mut to_send = json!(Job {
        script: script.clone(),
        arguments: call.as_ref().map(|call| call.arguments.clone()),
    });
    loop {
        match exchange(to_send).await.map_err(engine_failed)? {
            Message::Done(outcome) => return outcome,
            Message::Query { sql, parameters } => {
                let Some(Call { snapshot, .. }) = &call else {
                    return Err(engine_failed("it sent a query while only loading"));
                };
                let answering =
                    snapshot.run(move |snapshot| answer_query(snapshot, sql, &parameters));
                let answer = match answering.await {
                    Err(reports::Error::Query(error)) => Err(error.to_string()),
                    answered => answered.map_err(engine_failed)?,
                };
                to_send = json!(answer);
            }
        }
    }
}

fn engine_failed(cause: impl std::fmt::Display) -> ScriptError {
    tracing::error!(%cause, "the script engine failed");
    ScriptError::failed("Its engine stopped unexpectedly. Try again.")
}

/// All of a query's rows, as a JSON list of objects.
fn answer_query(snapshot: &Snapshot, sql: String, parameters: &str) -> QueryAnswer {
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
