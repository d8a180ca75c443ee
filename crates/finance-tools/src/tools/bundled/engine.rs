//! The child process of [`script`](super::script): a QuickJS engine whose only way out is `query`.

use std::io;
use std::rc::Rc;

use bounded::Parent;
use rquickjs::function::Opt;
use rquickjs::promise::MaybePromise;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Module, Object,
    Runtime,
};
use serde::de::DeserializeOwned;

use super::protocol::{Job, MAX_MEMORY_MIB, Message, QueryAnswer, Script, ScriptError};

const MAX_STACK_BYTES: usize = 1 << 20;

pub(crate) const SCRIPT_JOB: bounded::Job = bounded::Job {
    name: "script",
    work: |parent| {
        let parent = Rc::new(parent);
        say(&parent, &Message::Done(run(parent.clone())))
    },
};

fn say(parent: &Parent, message: &Message) -> io::Result<()> {
    parent.send(&serde_json::to_vec(message)?)
}

fn hear<T: DeserializeOwned>(parent: &Parent) -> io::Result<T> {
    Ok(serde_json::from_slice(&parent.receive()?)?)
}

fn run(parent: Rc<Parent>) -> Result<String, ScriptError> {
    let job: Job = hear(&parent).map_err(ScriptError::failed)?;
    let runtime = Runtime::new().map_err(ScriptError::failed)?;
    let context = Context::full(&runtime).map_err(ScriptError::failed)?;
    runtime.set_memory_limit(MAX_MEMORY_MIB << 20);
    runtime.set_max_stack_size(MAX_STACK_BYTES);
    context.with(|ctx| run_job(&ctx, job, parent).catch(&ctx).map_err(explain))
}

/// What the script returns, as JSON.
fn run_job(ctx: &Ctx, job: Job, parent: Rc<Parent>) -> rquickjs::Result<String> {
    let main = load(ctx, job.script)?;
    let Some(arguments) = job.arguments else {
        return Ok(String::new());
    };
    let arguments = ctx.json_parse(arguments.to_string())?;
    let host = Object::new(ctx.clone())?;
    host.set("query", query_function(ctx, parent)?)?;
    let returned: MaybePromise = main.call((arguments, host))?;
    to_json(ctx, returned.finish()?)
}

/// The module's default export. The engine has no module loader, so every import fails.
fn load<'js>(ctx: &Ctx<'js>, script: Script) -> rquickjs::Result<Function<'js>> {
    let (module, loaded) = Module::declare(ctx.clone(), script.path, script.source)?.eval()?;
    loaded.finish::<()>()?;
    module.get("default").map_err(|_| {
        Exception::throw_message(ctx, "It must `export default function (args, { query })`.")
    })
}

fn explain(error: CaughtError) -> ScriptError {
    match error {
        // The engine tells of this in no other way than by its message.
        CaughtError::Exception(thrown) if thrown.message().as_deref() == Some("out of memory") => {
            ScriptError::OutOfMemory
        }
        // The engine throws null when it has no memory left even for an error.
        CaughtError::Value(thrown) if thrown.is_null() => ScriptError::OutOfMemory,
        CaughtError::Exception(thrown) => {
            let stack = thrown.stack().unwrap_or_default();
            let location = stack
                .lines()
                .find(|line| !line.contains("(native)"))
                .unwrap_or_default();
            let message = thrown.message().unwrap_or_default();
            ScriptError::failed(format!("{message} {location}"))
        }
        CaughtError::Value(thrown) => match thrown.get::<Coerced<String>>() {
            Ok(Coerced(text)) => ScriptError::failed(text),
            Err(_) => ScriptError::failed(""),
        },
        CaughtError::Error(rquickjs::Error::WouldBlock) => {
            ScriptError::failed("It awaits a promise that nothing resolves.")
        }
        CaughtError::Error(error) => ScriptError::failed(error),
    }
}

fn to_json<'js>(ctx: &Ctx<'js>, value: rquickjs::Value<'js>) -> rquickjs::Result<String> {
    match ctx.json_stringify(value)? {
        Some(json) => json.to_string(),
        None => Ok("null".into()),
    }
}

/// `query(sql, params)`, which the server answers.
fn query_function<'js>(ctx: &Ctx<'js>, parent: Rc<Parent>) -> rquickjs::Result<Function<'js>> {
    let query = move |ctx: Ctx<'js>, sql: String, Opt(parameters): Opt<rquickjs::Value<'js>>| {
        let parameters = match parameters {
            Some(parameters) => to_json(&ctx, parameters)?,
            None => "null".into(),
        };
        say(&parent, &Message::Query { sql, parameters })?;
        match hear::<QueryAnswer>(&parent)? {
            Ok(json) => ctx.json_parse(json),
            Err(message) => Err(Exception::throw_message(&ctx, &message)),
        }
    };
    Function::new(ctx.clone(), query)
}
