//! Runs a skill's JavaScript in a fresh QuickJS engine, whose only way out is `query`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ledger::text::{clip, tidy};
use ledger::{Query, Snapshot};
use rquickjs::function::Opt;
use rquickjs::promise::MaybePromise;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Module, Object,
    Runtime,
};
use serde_json::{Map, Value};

const MAX_TIME: Duration = Duration::from_secs(1);
const MAX_MEMORY_MIB: usize = 32;
const MAX_STACK_BYTES: usize = 1 << 20;
/// Leaves room below the script's stack for a query.
const THREAD_STACK_BYTES: usize = 8 << 20;
/// How long to wait for an engine that is inside a built-in function, where it cannot be stopped.
const GRACE: Duration = Duration::from_secs(1);
/// How many such engines may be left running before no script is started.
const MAX_OVERRUNS: usize = 4;
const MAX_QUERY_ROWS: usize = 20_000;
const MAX_QUERY_BYTES: usize = 4 << 20;
const MAX_MESSAGE_CHARS: usize = 1000;

#[derive(Clone)]
pub(super) struct Script {
    pub path: String,
    pub source: Arc<str>,
}

/// An engine that outlived its time, and is left to end by itself.
struct Overrun {
    source: Arc<str>,
    thread: JoinHandle<()>,
}

fn overruns() -> MutexGuard<'static, Vec<Overrun>> {
    static OVERRUNS: Mutex<Vec<Overrun>> = Mutex::new(Vec::new());
    let mut overruns = OVERRUNS.lock().unwrap_or_else(PoisonError::into_inner);
    overruns.retain(|overrun| !overrun.thread.is_finished());
    overruns
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ScriptError {
    #[error("The script ran for more than {MAX_TIME:?} and was stopped. Give it less work.")]
    TimedOut,
    #[error("An earlier script ran past its time and has not ended. Try again later.")]
    Blocked,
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
            Self::Blocked => "script_blocked",
            Self::OutOfMemory => "script_out_of_memory",
            Self::TooLarge(_) => "result_too_large",
            Self::Failed(_) => "script_failed",
        }
    }

    fn failed(cause: impl ToString) -> Self {
        Self::Failed(clip(&tidy(&cause.to_string()), MAX_MESSAGE_CHARS))
    }
}

impl Script {
    /// Loads the module without calling it. Blocks.
    pub fn check(self) -> Result<(), ScriptError> {
        self.in_engine(|_, _, _| Ok(()))
    }

    /// Blocks.
    pub fn call(
        self,
        arguments: Value,
        snapshot: Snapshot,
        max_bytes: usize,
    ) -> Result<Value, ScriptError> {
        let json = self.in_engine(move |ctx, main, deadline| {
            let host = Object::new(ctx.clone())?;
            host.set("query", query_function(ctx, snapshot, deadline)?)?;
            let returned: MaybePromise =
                main.call((ctx.json_parse(arguments.to_string())?, host))?;
            to_json(ctx, returned.finish()?)
        })?;
        if json.len() > max_bytes {
            return Err(ScriptError::TooLarge(max_bytes));
        }
        let returned: Value = serde_json::from_str(&json).map_err(ScriptError::failed)?;
        if returned["ok"] == false { Err(ScriptError::failed(returned)) } else { Ok(returned) }
    }

    /// Gives `work` the module's default export, on a thread whose stack size is known.
    fn in_engine<T: Send + 'static>(
        self,
        work: impl for<'js> FnOnce(&Ctx<'js>, Function<'js>, Instant) -> rquickjs::Result<T>
        + Send
        + 'static,
    ) -> Result<T, ScriptError> {
        let source = self.source.clone();
        let is_repeat = overruns().iter().any(|overrun| overrun.source == source);
        if is_repeat || overruns().len() >= MAX_OVERRUNS {
            return Err(ScriptError::Blocked);
        }
        let run = move || {
            let runtime = Runtime::new().map_err(ScriptError::failed)?;
            let context = Context::full(&runtime).map_err(ScriptError::failed)?;
            let deadline = Instant::now() + MAX_TIME;
            runtime.set_memory_limit(MAX_MEMORY_MIB << 20);
            runtime.set_max_stack_size(MAX_STACK_BYTES);
            runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline)));
            context.with(|ctx| {
                let outcome = self.load(&ctx).and_then(|main| work(&ctx, main, deadline));
                match outcome.catch(&ctx) {
                    _ if Instant::now() > deadline => Err(ScriptError::TimedOut),
                    outcome => outcome.map_err(explain),
                }
            })
        };
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().name("skill-script".into());
        let started = thread.stack_size(THREAD_STACK_BYTES).spawn(move || drop(sender.send(run())));
        let thread = started.map_err(ScriptError::failed)?;
        receiver.recv_timeout(MAX_TIME + GRACE).unwrap_or_else(|_| {
            tracing::warn!("a skill's script could not be stopped");
            overruns().push(Overrun { source, thread });
            Err(ScriptError::TimedOut)
        })
    }

    /// The engine has no module loader, so every import fails.
    fn load<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Function<'js>> {
        let (module, loaded) = Module::declare(ctx.clone(), &*self.path, &*self.source)?.eval()?;
        loaded.finish::<()>()?;
        module.get("default").map_err(|_| {
            Exception::throw_message(ctx, "It must `export default function (args, { query })`.")
        })
    }
}

fn explain(error: CaughtError) -> ScriptError {
    match error {
        CaughtError::Exception(thrown) if thrown.message().as_deref() == Some("out of memory") => {
            ScriptError::OutOfMemory
        }
        // The engine throws null when it has no memory left even for an error.
        CaughtError::Value(thrown) if thrown.is_null() => ScriptError::OutOfMemory,
        CaughtError::Exception(thrown) => {
            let stack = thrown.stack().unwrap_or_default();
            let place = stack.lines().find(|line| !line.contains("(native)")).unwrap_or_default();
            ScriptError::failed(format!("{} {place}", thrown.message().unwrap_or_default()))
        }
        CaughtError::Value(thrown) => {
            ScriptError::failed(thrown.get::<Coerced<String>>().map(|it| it.0).unwrap_or_default())
        }
        CaughtError::Error(rquickjs::Error::WouldBlock) => {
            ScriptError::failed("It awaits a promise that nothing resolves.")
        }
        CaughtError::Error(error) => ScriptError::failed(error),
    }
}

fn to_json<'js>(ctx: &Ctx<'js>, value: rquickjs::Value<'js>) -> rquickjs::Result<String> {
    ctx.json_stringify(value)?.map_or(Ok("null".into()), |json| json.to_string())
}

/// `query(sql, params)`: all the rows, as objects.
fn query_function<'js>(
    ctx: &Ctx<'js>,
    snapshot: Snapshot,
    deadline: Instant,
) -> rquickjs::Result<Function<'js>> {
    let query = move |ctx: Ctx<'js>, sql: String, Opt(parameters): Opt<rquickjs::Value<'js>>| {
        let parameters = parameters.map_or(Ok("null".into()), |it| to_json(&ctx, it))?;
        match rows(&snapshot, sql, &parameters, deadline) {
            Ok(json) => ctx.json_parse(json),
            Err(message) => Err(Exception::throw_message(&ctx, &message)),
        }
    };
    Function::new(ctx.clone(), query)
}

fn rows(
    snapshot: &Snapshot,
    sql: String,
    parameters: &str,
    deadline: Instant,
) -> Result<String, String> {
    let parameters: Option<Map<String, Value>> = serde_json::from_str(parameters)
        .map_err(|_| "query takes its parameters as an object, such as { payee } for :payee.")?;
    let query = Query {
        parameters: parameters.unwrap_or_default(),
        max_time: deadline.saturating_duration_since(Instant::now()),
        ..Query::new(sql).max_rows(MAX_QUERY_ROWS).max_bytes(MAX_QUERY_BYTES)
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
    let objects: Vec<String> = result.rows.into_iter().map(|row| object(row).to_string()).collect();
    Ok(format!("[{}]", objects.join(",")))
}
