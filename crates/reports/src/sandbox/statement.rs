//! Compiles and runs one untrusted statement on a connection, in whichever process.

use std::sync::Arc;

use jiff::civil::Date;
use rusqlite::types::{Value as SqlValue, ValueRef};
use rusqlite::{Connection, Statement};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::allowance::Allowance;
use super::caller::Caller;
use super::decimals::denoised;
use super::explain::explain;
use super::guard::Guard;
use super::watch::Watch;
use crate::error::QueryError;
use crate::query::{Query, QueryResult};
use crate::sql::dialect;
use crate::sql::expansion::{Fenced, fenced, without_fences};

/// Below this, a float holds every whole number.
const EXACT_BELOW: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Task {
    pub query: Query,
    /// The query's SQL, in a form that compiles.
    pub text: String,
    /// Its size with its subqueries written out.
    pub words: u64,
    pub today: Date,
    /// The derived tables that are not filled for today.
    pub unfilled: Vec<String>,
    pub only_compile: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Done(QueryResult),
    /// Compiling showed that the query reads these unfilled tables.
    Needs(Vec<String>),
    /// For a task that is only to compile.
    Compiled {
        parameters: Vec<String>,
    },
}

impl Task {
    pub fn new(query: Query, today: Date) -> Result<Self, QueryError> {
        let Fenced { text, words } = fenced(&dialect::single_query(&query.sql)?)?;
        Ok(Self {
            query,
            text,
            words,
            today,
            unfilled: Vec::new(),
            only_compile: false,
        })
    }

    /// Only a child process runs it with no allowance.
    pub fn run(
        &self,
        connection: &mut Connection,
        watch: &Watch,
        caller: Arc<Caller>,
        allowance: Option<Allowance>,
    ) -> Result<Outcome, QueryError> {
        let failure = |error| {
            let reason = watch.stopped_by();
            reason.unwrap_or_else(|| explain(error, &self.query.sql))
        };
        let guard = Guard::install(connection, watch, caller, allowance).map_err(failure)?;
        let mut statement = guard.connection.prepare(&self.text).map_err(failure)?;

        let mut needed = self.unfilled.clone();
        needed.retain(|table| guard.has_read(table));
        if !needed.is_empty() {
            return Ok(Outcome::Needs(needed));
        }

        let corrected = dialect::corrected(&self.text, self.today)?;
        if self.only_compile {
            let parameters = parameter_names(&statement);
            return Ok(Outcome::Compiled { parameters });
        }
        // Errors and the columns' names come from the query as it was written.
        let columns = statement.column_names().map(without_fences).collect();
        if corrected != self.text {
            statement = guard.connection.prepare(&corrected).map_err(failure)?;
        }
        bind(&mut statement, &self.query)?;
        guard.limit_rows().map_err(failure)?;
        let result = fetch(&mut statement, columns, &self.query).map_err(failure)?;
        // A sort that was stopped still ends, with its rows in the wrong order.
        match watch.stopped_by() {
            Some(reason) => Err(reason),
            None => Ok(Outcome::Done(result)),
        }
    }
}

fn parameter_names(statement: &Statement) -> Vec<String> {
    (1..=statement.parameter_count())
        .map(|number| statement.parameter_name(number).unwrap_or("?"))
        .map(|name| name.trim_start_matches([':', '@', '$']).to_owned())
        .collect()
}

fn bind(statement: &mut Statement, query: &Query) -> Result<(), QueryError> {
    for (number, name) in (1_usize..).zip(parameter_names(statement)) {
        let Some(value) = query.parameters.get(&name) else {
            return Err(QueryError::Refused(format!(
                "The parameter {name} has no value. Write the value into the query."
            )));
        };
        statement
            .raw_bind_parameter(number, to_sql(value))
            .map_err(|error| explain(error, &query.sql))?;
    }
    Ok(())
}

fn to_sql(value: &Value) -> SqlValue {
    match value {
        Value::Null => SqlValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => number.as_f64().into(),
        },
        Value::String(text) => text.clone().into(),
        Value::Array(_) | Value::Object(_) => value.to_string().into(),
    }
}

/// Rows past the limits are still counted.
fn fetch(
    statement: &mut Statement,
    columns: Vec<String>,
    query: &Query,
) -> rusqlite::Result<QueryResult> {
    let mut result = QueryResult {
        columns,
        ..QueryResult::default()
    };
    let mut bytes = 0;
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        result.row_count += 1;
        if result.truncated {
            continue;
        }
        let cells: Vec<Value> = (0..result.columns.len())
            .map(|index| row.get_ref(index).map(to_json))
            .collect::<Result<_, _>>()?;
        bytes += "[]".len() + cells.iter().map(json_bytes).sum::<usize>();
        result.truncated = result.rows.len() == query.max_rows || bytes > query.max_bytes;
        if !result.truncated {
            result.rows.push(cells);
        }
    }
    Ok(result)
}

/// With the comma after it.
fn json_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + "\"\",".len(),
        other => other.to_string().len() + ",".len(),
    }
}

fn to_json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) => match denoised(real) {
            whole if whole.fract() == 0.0 && whole.abs() < EXACT_BELOW => (whole as i64).into(),
            real => real.into(),
        },
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}
