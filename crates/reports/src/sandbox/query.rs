//! Running one untrusted statement, within limits.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::{Value as SqlValue, ValueRef};
use rusqlite::{Connection, ErrorCode, Statement};
use serde::Serialize;
use serde_json::{Map, Value};

use super::copy::{LedgerCopy, MAX_VALUE_BYTES};
use super::functions::{NO_RATE, denoised};
use super::tables::{self, DERIVED};
use super::tokens::{Kind, tokens};
use super::{Snapshot, dialect, lock};
use crate::Result;
use ledger::text::clip;
use ledger::{Catalog, RateTable};

pub const MAX_QUERY_TIME: Duration = Duration::from_secs(5);
const MAX_SQL_BYTES: usize = 64 << 10;
const DEFAULT_MAX_ROWS: usize = 10_000;
const DEFAULT_MAX_BYTES: usize = 32 << 20;
const STEPS_BETWEEN_CHECKS: i32 = 1000;

#[derive(Clone, Debug)]
pub struct Query {
    pub sql: String,
    /// By name, without the colon. Lists and objects are bound as JSON text, for `json_each`.
    pub parameters: Map<String, Value>,
    pub max_rows: usize,
    /// About how large the rows may be as JSON.
    pub max_bytes: usize,
    pub max_time: Duration,
}

impl Query {
    pub fn new(sql: impl Into<String>) -> Self {
        Self {
            sql: sql.into(),
            parameters: Map::new(),
            max_rows: DEFAULT_MAX_ROWS,
            max_bytes: DEFAULT_MAX_BYTES,
            max_time: MAX_QUERY_TIME,
        }
    }

    /// Gives `:name` a value.
    pub fn bind(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.into(), value.into());
        self
    }

    pub fn max_rows(self, max_rows: usize) -> Self {
        Self { max_rows, ..self }
    }

    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct QueryResult {
    pub columns: Vec<String>,
    /// Whole numbers are JSON integers, whatever their SQL type.
    pub rows: Vec<Vec<Value>>,
    /// How many rows the query gave, those left out included.
    pub row_count: usize,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("{0}")]
    Refused(String),
    #[error("The query failed: {message}. The tables are: {schema}.")]
    Failed { message: String, schema: String },
    #[error(
        "Some rows are in {currency}, and no exchange rate is known for them. Add a rate for \
         {currency}, or filter on rate_missing = 0 and say that those rows are left out."
    )]
    RateMissing { currency: String },
    #[error("The query ran for more than {0:?} and was stopped. Filter it further or simplify it.")]
    TimedOut(Duration),
    #[error("The query was stopped.")]
    Cancelled,
}

impl QueryError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Refused(_) => "query_refused",
            Self::Failed { .. } => "query_failed",
            Self::RateMissing { .. } => "rate_missing",
            Self::TimedOut(_) => "query_timeout",
            Self::Cancelled => "query_cancelled",
        }
    }
}

/// Checks that `sql` would be allowed and compiles, and returns the names of its parameters.
pub fn check_query(sql: &str) -> Result<Vec<String>> {
    let mut copy = LedgerCopy::build(&Catalog::default(), &RateTable::default(), Vec::new())?;
    let text = statement_text(sql)?;
    let deadline = Instant::now() + MAX_QUERY_TIME;
    let guard = Guard::install(&mut copy.connection, move || Instant::now() > deadline)?;
    let statement = guard
        .connection
        .prepare(&text)
        .map_err(|error| explain(error, sql))?;
    dialect::corrected(&text, ledger::LAST_DATE)?;
    Ok(parameter_names(&statement))
}

pub(super) fn run(snapshot: &Snapshot, query: &Query) -> Result<QueryResult> {
    let text = statement_text(&query.sql)?;
    let copy = &mut *snapshot.copy();
    // Twice at most: compiling shows which derived tables must be filled first.
    loop {
        let (deadline, cancelled) = (Instant::now() + query.max_time, snapshot.cancelled.clone());
        let must_stop = move || cancelled.load(Ordering::Relaxed) || Instant::now() > deadline;
        let failure = |error: rusqlite::Error| match error.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) if Instant::now() > deadline => {
                QueryError::TimedOut(query.max_time)
            }
            Some(ErrorCode::OperationInterrupted) => QueryError::Cancelled,
            _ => explain(error, &query.sql),
        };
        let due: Vec<_> = {
            let guard = Guard::install(&mut copy.connection, must_stop)?;
            let mut statement = guard.connection.prepare(&text).map_err(failure)?;
            let is_due = |stored| {
                lock(&guard.tables_read).contains(stored)
                    && copy.filled.get(stored) != Some(&snapshot.today)
            };
            let due: Vec<_> = DERIVED
                .iter()
                .filter(|derived| is_due(derived.table.stored))
                .collect();
            if due.is_empty() {
                // Errors and the columns' names come from the query as it was written.
                let columns = statement.column_names().map(String::from).collect();
                let corrected = dialect::corrected(&text, snapshot.today)?;
                if corrected != text {
                    statement = guard.connection.prepare(&corrected).map_err(failure)?;
                }
                bind(&mut statement, query)?;
                return Ok(fetch(&mut statement, columns, query).map_err(failure)?);
            }
            due
        };
        copy.writing(|copy| {
            for derived in due {
                derived.fill(&snapshot.source(copy))?;
                copy.filled.insert(derived.table.stored, snapshot.today);
            }
            Ok(())
        })?;
    }
}

const ONLY_SELECT: &str =
    "Only one SELECT statement can run here, and only on the ledger's tables. Nothing was changed.";

/// Refuses all but one query.
fn statement_text(sql: &str) -> Result<String, QueryError> {
    if sql.len() > MAX_SQL_BYTES {
        return Err(QueryError::Refused(format!(
            "A query can be at most {} KiB. Shorten it.",
            MAX_SQL_BYTES >> 10
        )));
    }
    let mut words = tokens(sql)
        .filter(|(kind, _)| *kind != Kind::Blank)
        .map(|(_, token)| token);
    let first = words.next().unwrap_or_default();
    let is_query = ["select", "with", "values"]
        .iter()
        .any(|word| first.eq_ignore_ascii_case(word));
    if !is_query
        || sql.contains('\0')
        || words
            .skip_while(|token| *token != ";")
            .any(|token| token != ";")
    {
        return Err(QueryError::Refused(ONLY_SELECT.into()));
    }
    Ok(dialect::quoted(sql))
}

/// While it lives, the connection allows only reading the query tables.
struct Guard<'a> {
    connection: &'a mut Connection,
    tables_read: Arc<Mutex<HashSet<&'static str>>>,
}

impl<'a> Guard<'a> {
    fn install(
        connection: &'a mut Connection,
        must_stop: impl FnMut() -> bool + Send + 'static,
    ) -> rusqlite::Result<Self> {
        connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(must_stop))?;
        let tables_read = Arc::<Mutex<HashSet<&'static str>>>::default();
        let record = tables_read.clone();
        connection.authorizer(Some(move |context: AuthContext| {
            let is_allowed = match context.action {
                AuthAction::Select | AuthAction::Recursive => true,
                AuthAction::Function { function_name } => {
                    !["load_extension", "fts3_tokenizer"].contains(&function_name)
                }
                AuthAction::Read {
                    table_name,
                    column_name,
                } => {
                    match tables::all().find(|table| {
                        [table.name, table.singular, table.stored].contains(&table_name)
                    }) {
                        Some(table) => {
                            lock(&record).insert(table.stored);
                            table_name != table.stored
                                || column_name.is_empty()
                                || context.accessor.is_some()
                        }
                        // Counting the rows of a WITH table reads it with no column.
                        None if column_name.is_empty() => {
                            !table_name.to_ascii_lowercase().starts_with("sqlite_")
                        }
                        None => ["json_each", "json_tree"].contains(&table_name),
                    }
                }
                _ => false,
            };
            if is_allowed {
                Authorization::Allow
            } else {
                Authorization::Deny
            }
        }))?;
        Ok(Self {
            connection,
            tables_read,
        })
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        // These fail only on a connection that is borrowed from elsewhere.
        let _ = self
            .connection
            .authorizer(None::<fn(AuthContext) -> Authorization>);
        let _ = self.connection.progress_handler(0, None::<fn() -> bool>);
    }
}

fn parameter_names(statement: &Statement) -> Vec<String> {
    let name = |index| {
        statement
            .parameter_name(index)
            .unwrap_or("?")
            .trim_start_matches([':', '@', '$'])
            .into()
    };
    (1..=statement.parameter_count()).map(name).collect()
}

fn bind(statement: &mut Statement, query: &Query) -> Result<(), QueryError> {
    for (index, name) in parameter_names(statement).iter().enumerate() {
        let value = match query.parameters.get(name) {
            None => {
                let message =
                    format!("The parameter {name} has no value. Write the value into the query.");
                return Err(QueryError::Refused(message));
            }
            Some(Value::Null) => SqlValue::Null,
            Some(Value::Bool(flag)) => (*flag).into(),
            Some(Value::Number(number)) => number
                .as_i64()
                .map_or(number.as_f64().into(), SqlValue::from),
            Some(Value::String(text)) => text.clone().into(),
            Some(other) => other.to_string().into(),
        };
        statement
            .raw_bind_parameter(index + 1, value)
            .map_err(|error| explain(error, &query.sql))?;
    }
    Ok(())
}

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
        bytes += 2 + cells.iter().map(json_bytes).sum::<usize>();
        result.truncated = result.rows.len() == query.max_rows || bytes > query.max_bytes;
        if !result.truncated {
            result.rows.push(cells);
        }
    }
    Ok(result)
}

fn json_bytes(value: &Value) -> usize {
    value
        .as_str()
        .map_or_else(|| value.to_string().len() + 1, |text| text.len() + 3)
}

fn to_json(value: ValueRef) -> Value {
    /// Below this, a float holds every whole number.
    const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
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

fn explain(error: rusqlite::Error, sql: &str) -> QueryError {
    let message = match (error.sqlite_error_code(), error) {
        (Some(ErrorCode::TooBig), _) => {
            let limit = MAX_VALUE_BYTES >> 10;
            return QueryError::Refused(format!(
                "A value in the query is over {limit} KiB. Select less text."
            ));
        }
        (Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly), _) => {
            return QueryError::Refused(format!(
                "{ONLY_SELECT} The tables are: {}.",
                schema_for(sql)
            ));
        }
        (_, rusqlite::Error::SqlInputError { msg, .. }) => msg,
        (_, other) => other.to_string(),
    };
    match message.strip_prefix(NO_RATE) {
        Some(currency) => QueryError::RateMissing {
            currency: clip(currency, 3),
        },
        None => QueryError::Failed {
            message: clip(&message, 300),
            schema: schema_for(sql),
        },
    }
}

/// Every table, with the columns of `transactions` and of those that `sql` mentions.
fn schema_for(sql: &str) -> String {
    let is_mentioned = |name: &str| tokens(sql).any(|(_, token)| token.eq_ignore_ascii_case(name));
    let describe = |table: &tables::QueryTable| {
        if table.name != tables::ENTRIES.name
            && !is_mentioned(table.name)
            && !is_mentioned(table.singular)
        {
            return table.name.to_owned();
        }
        let columns: Vec<&str> = table.columns.iter().map(|column| column.0).collect();
        format!("{}({})", table.name, columns.join(", "))
    };
    tables::all().map(describe).collect::<Vec<_>>().join("; ")
}
