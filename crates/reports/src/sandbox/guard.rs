//! What an untrusted statement may do, and for how long.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

use super::caller::Caller;
use super::watch::Watch;
use crate::tables::{QueryTable, query_tables};

const STEPS_BETWEEN_CHECKS: i32 = 250;
const FORBIDDEN_FUNCTIONS: [&str; 2] = ["load_extension", "fts3_tokenizer"];
const TABLE_FUNCTIONS: [&str; 2] = ["json_each", "json_tree"];

/// While it lives, the connection allows only reading the query tables.
pub(super) struct Guard<'a> {
    pub connection: &'a mut Connection,
    watch: Watch,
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
        max_time: Duration,
        caller: Arc<Caller>,
    ) -> rusqlite::Result<Self> {
        let tables_read = TablesRead::default();
        let record = tables_read.clone();
        watch.start(max_time, caller);
        let while_running = watch.clone();
        let while_compiling = watch.clone();
        connection.progress_handler(
            STEPS_BETWEEN_CHECKS,
            Some(move || while_running.check_for_stop()),
        )?;
        connection.authorizer(Some(move |context: AuthContext| {
            if !while_compiling.check_for_stop() && is_allowed(&context, &record) {
                Authorization::Allow
            } else {
                Authorization::Deny
            }
        }))?;
        Ok(Self {
            connection,
            watch: watch.clone(),
            tables_read,
        })
    }

    /// Whether a statement compiled so far reads the table.
    pub fn has_read(&self, table: &QueryTable) -> bool {
        self.tables_read.names().contains(table.name)
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.watch.end();
        // These fail only on a connection that is borrowed from elsewhere.
        let _ = self
            .connection
            .authorizer(None::<fn(AuthContext) -> Authorization>);
        let _ = self.connection.progress_handler(0, None::<fn() -> bool>);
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
