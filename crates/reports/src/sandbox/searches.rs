//! Bounds the functions whose work is the length of one text times that of another. SQLite cannot
//! interrupt a function, and one such call could take minutes.

use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::functions::{Context, FunctionFlags, SubType};
use rusqlite::limits::Limit;
use rusqlite::types::{ToSqlOutput, Value, ValueRef};
use rusqlite::{Connection, Error, Result, params_from_iter};

use super::watch::Watch;
use crate::error::QueryError;
use crate::query::MAX_VALUE_BYTES;

/// The two lengths, multiplied. It is a fraction of a second's work.
const MAX_SEARCH_STEPS: usize = 64 << 20;
/// A smaller search is quicker than asking the watch.
const MIN_WATCHED_STEPS: usize = 10_000;

/// SQLite's own, with how many arguments each takes. The first two are the texts.
const SEARCHES: [(&str, i32); 9] = [
    ("glob", 2),
    ("instr", 2),
    ("replace", 3),
    ("trim", 2),
    ("ltrim", 2),
    ("rtrim", 2),
    ("unhex", 2),
    ("jsonb_patch", 2),
    (JSON_PATCH, 2),
];
const JSON_PATCH: &str = "json_patch";
/// How SQLite marks a text as JSON.
const JSON_SUBTYPE: SubType = Some(b'J' as u32);

/// Replaces each search with one that is checked first, and then run on a plain connection.
pub(super) fn register(connection: &Connection, flags: FunctionFlags, watch: &Watch) -> Result<()> {
    let plain = Connection::open_in_memory()?;
    plain.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    let plain = Arc::new(Mutex::new(plain));
    let flags = flags | FunctionFlags::SQLITE_RESULT_SUBTYPE;
    for (name, arguments) in SEARCHES {
        let sql = format!("SELECT {name}({})", vec!["?"; arguments as usize].join(","));
        let subtype = JSON_SUBTYPE.filter(|_| name == JSON_PATCH);
        let plain = plain.clone();
        let watch = watch.clone();
        connection.create_scalar_function(name, arguments, flags, move |call| {
            check(call, &watch)?;
            let plain = plain.lock().unwrap_or_else(PoisonError::into_inner);
            Ok((pass_on(call, &plain, &sql)?, subtype))
        })?;
    }
    Ok(())
}

/// Fails if the search is too long, or if the query must stop anyway.
pub(super) fn check(call: &Context, watch: &Watch) -> Result<()> {
    let length = |index| call.get_raw(index).as_bytes().map_or(1, <[u8]>::len);
    let steps = length(0).saturating_mul(length(1));
    if steps > MAX_SEARCH_STEPS {
        watch.stop(QueryError::Refused(
            "The query searches a very long text for a long pattern. Shorten one of them.".into(),
        ));
    }
    if steps >= MIN_WATCHED_STEPS && watch.check_for_stop() {
        return Err(Error::UserFunctionError("stopped".into()));
    }
    Ok(())
}

fn pass_on(call: &Context, plain: &Connection, sql: &str) -> Result<Value> {
    let arguments = (0..call.len()).map(|index| ToSqlOutput::Borrowed(call.get_raw(index)));
    let mut statement = plain.prepare_cached(sql)?;
    statement.query_row(params_from_iter(arguments), |row| match row.get_ref(0)? {
        ValueRef::Text(bytes) => Ok(Value::Text(String::from_utf8_lossy(bytes).into())),
        _ => row.get(0),
    })
}
