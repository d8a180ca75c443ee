//! The query with which a model chooses the transactions to change.

use agent::{ToolContext, ToolError};
use ledger::TransactionId;
use reports::{Query, QueryResult, Reports};

use crate::tools::failure::{invalid, tool_error};
use crate::tools::hints::empty_hint;
use crate::tools::sql::in_sandbox;

const MAX_CHOSEN_ROWS: usize = 250_000;

/// All the rows of a query that chooses what to change. There is at least one.
pub(super) async fn chosen_rows(
    reports: &Reports,
    context: &ToolContext,
    query: Query,
) -> Result<QueryResult, ToolError> {
    in_sandbox(reports, context, move |snapshot| {
        let query = query.max_rows(MAX_CHOSEN_ROWS);
        let result = snapshot.query(&query).map_err(tool_error)?;
        if result.truncated {
            let message = format!(
                "One change covers at most {MAX_CHOSEN_ROWS} rows. Select only id, \
                 and narrow the query."
            );
            return Err(ToolError::new("too_many_rows", message));
        }
        if result.rows.is_empty() {
            let error = ToolError::new("no_rows", empty_hint(snapshot, &query)?);
            return Err(error.for_user("No transactions matched."));
        }
        Ok(result)
    })
    .await
}

/// The distinct values of a query's `id` column.
pub(super) async fn chosen_ids(
    reports: &Reports,
    context: &ToolContext,
    sql: String,
) -> Result<Vec<TransactionId>, ToolError> {
    let rows = chosen_rows(reports, context, Query::new(sql)).await?;
    let mut ids = ids_in(&rows, "id")?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

pub(super) fn ids_in(result: &QueryResult, column: &str) -> Result<Vec<TransactionId>, ToolError> {
    let missing = || {
        invalid(format!(
            "The query must return transactions' ids in a column named {column}, as in: \
             SELECT id FROM transactions WHERE ..."
        ))
    };
    let index = result
        .columns
        .iter()
        .position(|name| name.eq_ignore_ascii_case(column))
        .ok_or_else(missing)?;
    result
        .rows
        .iter()
        .map(|row| row[index].as_i64().map(TransactionId).ok_or_else(missing))
        .collect()
}
