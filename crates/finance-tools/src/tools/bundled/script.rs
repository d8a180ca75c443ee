//! Runs a skill's JavaScript in a child process, because QuickJS cannot be interrupted inside its
//! built-in functions and a process can always be killed.

use bounded::{Child, Failure, Limits};
use reports::{Query, Snapshot};
use serde_json::{Map, Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout_at;

use super::engine::SCRIPT_JOB;
use super::protocol::{Job, MAX_TIME, Message, QueryAnswer, Script, ScriptError};

const LIMITS: Limits = Limits {
    // The script's own limit, with room for the engine and for copies of what it sends.
    memory_bytes: 256 << 20,
    time: MAX_TIME,
};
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

/// Loads the module without calling it. Blocks, on any kind of thread.
pub(super) fn load(script: &Script) -> Result<(), ScriptError> {
    bounded::block_on(run(script, None)).map_err(engine_failed)??;
    Ok(())
}

/// What the script returns, if that is at most `max_bytes` of JSON.
pub(super) async fn call(
    script: &Script,
    call: Call,
    max_bytes: usize,
) -> Result<Value, ScriptError> {
    let json = run(script, Some(call)).await?;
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
async fn run(script: &Script, call: Option<Call>) -> Result<String, ScriptError> {
    let _turn = TURNS.acquire().await;
    let mut engine = Child::start(&SCRIPT_JOB, LIMITS).await?;
    let mut to_send = json!(Job {
        script: script.clone(),
        arguments: call.as_ref().map(|call| call.arguments.clone()),
    });
    loop {
        engine.send(to_send.to_string().as_bytes()).await?;
        let message: Message =
            serde_json::from_slice(&engine.receive().await?).map_err(engine_failed)?;
        let (sql, parameters) = match message {
            Message::Done(outcome) => return outcome,
            Message::Query { sql, parameters } => (sql, parameters),
        };
        let Some(Call { snapshot, .. }) = &call else {
            return Err(engine_failed("it sent a query while only loading"));
        };
        let answering = snapshot.run(move |snapshot| answer_query(snapshot, sql, &parameters));
        let answer = match timeout_at(engine.deadline(), answering).await {
            Err(_) => return Err(ScriptError::TimedOut),
            Ok(Err(reports::Error::Query(error))) => Err(error.to_string()),
            Ok(answered) => answered.map_err(engine_failed)?,
        };
        to_send = json!(answer);
    }
}

impl From<Failure> for ScriptError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::TimedOut => Self::TimedOut,
            Failure::OutOfMemory => Self::OutOfMemory,
            Failure::Broken(cause) => engine_failed(cause),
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
