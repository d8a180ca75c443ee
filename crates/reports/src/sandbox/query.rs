//! Running one untrusted statement, within limits.

use std::sync::Arc;

use jiff::civil::Date;
use ledger::{Catalog, LAST_DATE, RateTable};
use rusqlite::Statement;
use rusqlite::types::{Value as SqlValue, ValueRef};
use serde_json::Value;

use super::caller::Caller;
use super::copy::LedgerCopy;
use super::decimals::denoised;
use super::explain::explain;
use super::guard::Guard;
use super::state::Sandbox;
use super::watch::Watch;
use crate::error::{Error, QueryError, Result};
use crate::query::{MAX_QUERY_TIME, Query, QueryResult};
use crate::questions::{OpenQuestion, WaitForQuestions};
use crate::source::Source;
use crate::sql::dialect;
use crate::sql::expansion::{fenced, without_fences};
use crate::tables::{DERIVED, DerivedTable, QUESTIONS};

/// Below this, a float holds every whole number.
const EXACT_BELOW: f64 = (1_u64 << 53) as f64;

/// Checks that `sql` would be allowed and compiles, and returns the names of its parameters.
pub fn check_query(sql: &str) -> Result<Vec<String>> {
    let text = fenced(&dialect::single_query(sql)?)?;
    let mut empty = LedgerCopy::build(&Catalog::default(), &RateTable::default(), [])?;
    let guard = Guard::install(
        &mut empty.connection,
        &empty.watch,
        MAX_QUERY_TIME,
        Arc::default(),
    )?;
    let statement = guard
        .connection
        .prepare(&text)
        .map_err(|error| why_it_failed(error, &empty.watch, sql))?;
    dialect::corrected(&text, LAST_DATE)?;
    Ok(parameter_names(&statement))
}

enum Attempt {
    Done(QueryResult),
    /// Compiling showed that the query reads these, and they are not filled for today.
    Needs(Vec<&'static DerivedTable>),
}

impl Sandbox {
    pub fn query(
        &self,
        query: &Query,
        today: Date,
        caller: &Arc<Caller>,
        find_questions: &WaitForQuestions,
    ) -> Result<QueryResult> {
        let text = fenced(&dialect::single_query(&query.sql)?)?;
        let mut copy = self.copy();
        loop {
            match attempt(&mut copy, &text, query, today, caller.clone())? {
                Attempt::Done(result) => return Ok(result),
                Attempt::Needs(tables) => {
                    let is_questions =
                        |derived: &&DerivedTable| derived.table.name == QUESTIONS.table.name;
                    let mut questions = Vec::new();
                    if tables.iter().any(is_questions) {
                        questions = find_questions().map_err(Error::Questions)?;
                    }
                    self.fill(&mut copy, &tables, today, &questions)?;
                }
            }
        }
    }

    fn fill(
        &self,
        copy: &mut LedgerCopy,
        tables: &[&DerivedTable],
        today: Date,
        questions: &[OpenQuestion],
    ) -> rusqlite::Result<()> {
        copy.writing(|copy| {
            for derived in tables {
                derived.fill(&Source {
                    questions,
                    ..self.source(copy, today)
                })?;
                copy.filled.insert(derived.table.name, today);
            }
            Ok(())
        })
    }
}

fn attempt(
    copy: &mut LedgerCopy,
    text: &str,
    query: &Query,
    today: Date,
    caller: Arc<Caller>,
) -> Result<Attempt> {
    let failure = |error| why_it_failed(error, &copy.watch, &query.sql);
    let guard = Guard::install(&mut copy.connection, &copy.watch, query.max_time, caller)?;
    let mut statement = guard.connection.prepare(text).map_err(failure)?;

    let unfilled: Vec<&DerivedTable> = DERIVED
        .iter()
        .filter(|derived| guard.has_read(&derived.table))
        .filter(|derived| copy.filled.get(derived.table.name) != Some(&today))
        .collect();
    if !unfilled.is_empty() {
        return Ok(Attempt::Needs(unfilled));
    }

    // Errors and the columns' names come from the query as it was written.
    let columns = statement.column_names().map(without_fences).collect();
    let corrected = dialect::corrected(text, today)?;
    if corrected != text {
        statement = guard.connection.prepare(&corrected).map_err(failure)?;
    }
    bind(&mut statement, query)?;
    let result = fetch(&mut statement, columns, query).map_err(failure)?;
    // A sort that was stopped still ends, with its rows in the wrong order.
    if let Some(reason) = copy.watch.stopped_by() {
        return Err(reason.into());
    }
    Ok(Attempt::Done(result))
}

fn why_it_failed(error: rusqlite::Error, watch: &Watch, sql: &str) -> QueryError {
    watch.stopped_by().unwrap_or_else(|| explain(error, sql))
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
