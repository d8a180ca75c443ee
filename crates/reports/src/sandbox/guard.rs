//! What an untrusted statement may do, and for how long.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::allowance::{Allowance, MAX_INSTRUCTIONS, MAX_NAMES_RESOLVED, UNBOUNDED_FUNCTIONS};
use super::caller::Caller;
use super::watch::Watch;
use crate::error::QueryError;
use crate::query::MAX_VALUE_BYTES;
use crate::tables::query_tables;

const STEPS_BETWEEN_CHECKS: i32 = 250;
const FORBIDDEN_FUNCTIONS: [&str; 2] = ["load_extension", "fts3_tokenizer"];
const TABLE_FUNCTIONS: [&str; 2] = ["json_each", "json_tree"];

/// While it lives, the connection allows only reading the query tables.
pub(super) struct Guard<'a> {
    pub connection: &'a mut Connection,
    watch: Watch,
    allowance: Option<Allowance>,
    tables_read: TablesRead,
}

#[derive(Clone, Default)]
struct TablesRead(Arc<Mutex<HashSet<&'static str>>>);

impl TablesRead {
    fn names(&self) -> MutexGuard<'_, HashSet<&'static str>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Guard<'a> {
    pub fn install(
        connection: &'a mut Connection,
        watch: &Watch,
        caller: Arc<Caller>,
        allowance: Option<Allowance>,
    ) -> rusqlite::Result<Self> {
        watch.start(caller);
        let guard = Self {
            connection,
            watch: watch.clone(),
            allowance,
            tables_read: TablesRead::default(),
        };
        if allowance.is_some() {
            let instructions = Limit::SQLITE_LIMIT_VDBE_OP;
            guard.connection.set_limit(instructions, MAX_INSTRUCTIONS)?;
        }

        let max_checks = allowance.map(|it| it.steps / STEPS_BETWEEN_CHECKS as usize);
        let while_running = stop_check(watch.clone(), max_checks);
        guard
            .connection
            .progress_handler(STEPS_BETWEEN_CHECKS, Some(while_running))?;

        let mut must_stop = stop_check(watch.clone(), allowance.map(|_| MAX_NAMES_RESOLVED));
        let record = guard.tables_read.clone();
        let watch = watch.clone();
        let while_compiling = move |context: AuthContext| {
            if allowance.is_some() && is_unbounded(&context) {
                watch.stop(QueryError::TooMuchMemory);
            }
            if !must_stop() && is_allowed(&context, &record) {
                Authorization::Allow
            } else {
                Authorization::Deny
            }
        };
        guard.connection.authorizer(Some(while_compiling))?;
        Ok(guard)
    }

    /// Call it after compiling, since SQLite holds its names and messages to the same length.
    pub fn limit_rows(&self) -> rusqlite::Result<()> {
        if let Some(Allowance { row_bytes, .. }) = self.allowance {
            self.connection
                .set_limit(Limit::SQLITE_LIMIT_LENGTH, row_bytes as i32)?;
        }
        Ok(())
    }

    /// Whether a statement compiled so far reads the table.
    pub fn has_read(&self, table_name: &str) -> bool {
        self.tables_read.names().contains(table_name)
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.watch.end();
        let connection = &mut *self.connection;
        // These fail only on a connection that is borrowed from elsewhere.
        let _ = connection.authorizer(None::<fn(AuthContext) -> Authorization>);
        let _ = connection.progress_handler(0, None::<fn() -> bool>);
        let _ = connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
        let _ = connection.set_limit(Limit::SQLITE_LIMIT_VDBE_OP, i32::MAX);
    }
}

/// Tells whether the query must stop, as it must once this is called more than `max_calls` times.
fn stop_check(watch: Watch, max_calls: Option<usize>) -> impl FnMut() -> bool + Send + 'static {
    let mut calls = 0;
    move || {
        calls += 1;
        if max_calls.is_some_and(|max| calls > max) {
            watch.stop(QueryError::TooMuchMemory);
        }
        watch.check_for_stop()
    }
}

fn is_unbounded(context: &AuthContext) -> bool {
    match context.action {
        AuthAction::Function { function_name } => UNBOUNDED_FUNCTIONS.contains(&function_name),
        _ => false,
    }
}

fn is_allowed(context: &AuthContext, tables_read: &TablesRead) -> bool {
    match context.action {
        AuthAction::Select | AuthAction::Recursive => true,
        AuthAction::Function { function_name } => !FORBIDDEN_FUNCTIONS.contains(&function_name),
        AuthAction::Read {
            table_name,
            column_name,
        } => {
            let only_counts_rows = column_name.is_empty();
            let table = query_tables()
                .find(|table| [table.name, table.singular, table.stored].contains(&table_name));
            match table {
                Some(table) => {
                    tables_read.names().insert(table.name);
                    let is_through_view = table_name != table.stored || context.accessor.is_some();
                    is_through_view || only_counts_rows
                }
                // A WITH table is reported when its rows are counted.
                None if only_counts_rows => !table_name.to_ascii_lowercase().starts_with("sqlite_"),
                None => TABLE_FUNCTIONS.contains(&table_name),
            }
        }
        _ => false,
    }
}
