//! `run_sql`, and the shape in which any query's rows go to the model.

use agent::{Output, ReadTool, ToolContext, ToolError, ToolResult};
use ledger::text::clip;
use reports::{Gap, Query, Reports, Snapshot};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::failure::tool_error;
use crate::tools::fitting::fitting;
use crate::tools::hints;

/// The field of a result that says what its query covered. The model and the user both read it.
pub(crate) const COVERS: &str = "covers";
const MAX_ROWS: usize = 200;
/// A column with no alias is named by its whole expression.
const MAX_COLUMN_CHARS: usize = 100;
const TRUNCATED: &str = "These are only the first rows of rowCount. Do not add them up or call \
    them complete: aggregate in SQL, or narrow the query.";

pub(crate) struct RunSql(pub Reports);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    query: String,
}

impl ReadTool for RunSql {
    const NAME: &str = "run_sql";
    const DESCRIPTION: &str = include_str!("sql.txt").trim_ascii_end();
    type Arguments = Arguments;

    async fn run(&self, context: &ToolContext, arguments: Arguments) -> Result<Output, ToolError> {
        rows_for_model(&self.0, context, Query::new(arguments.query), Author::Model).await
    }
}

/// Who wrote a query.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    Model,
    Skill,
}

pub(crate) async fn rows_for_model(
    reports: &Reports,
    context: &ToolContext,
    query: Query,
    author: Author,
) -> Result<Output, ToolError> {
    let query = query.max_rows(MAX_ROWS).max_bytes(context.result_bytes);
    in_sandbox(reports, context, move |snapshot| {
        rows(snapshot, &query, author)
    })
    .await
}

fn rows(snapshot: &Snapshot, query: &Query, author: Author) -> Result<Output, ToolError> {
    let result = snapshot
        .query(query)
        .map_err(|error| hints::for_error(snapshot, query, error))?;
    let mut hint = hints::for_result(snapshot, query, &result)?;
    let columns: Vec<String> = result
        .columns
        .iter()
        .map(|name| clip(name, MAX_COLUMN_CHARS))
        .collect();
    let mut fields = json!({
        "ok": true,
        "columns": columns,
        "rows": [],
        "rowCount": result.row_count,
        "truncated": false,
        "currency": snapshot.catalog().home(),
    });
    // Even part of a model's query is a check on it. Pieces of a skill's would only confuse.
    if let Some(scope) = snapshot.scope_of(query)
        && (scope.is_complete || author == Author::Model)
    {
        fields[COVERS] = scope.words.into();
    }
    if let Some(warning) = Gap::warning(&snapshot.gaps_affecting(query)) {
        fields["gaps"] = warning.into();
    }

    // Which hint is sent depends on how many rows fit, so room is kept for the longer.
    let longer_hint = hint_bytes(TRUNCATED).max(hint.as_deref().map_or(0, hint_bytes));
    let room = query
        .max_bytes
        .saturating_sub(fields.to_string().len() + longer_hint);
    let rows = fitting(result.rows.into_iter().map(Value::from), room);
    if rows.len() < result.row_count {
        fields["truncated"] = true.into();
        hint = Some(TRUNCATED.into());
    }
    fields["rows"] = rows.into();
    if let Some(hint) = hint {
        fields["hint"] = hint.into();
    }
    Ok(Output::new(fields))
}

/// What the query behind a result covered, in plain words.
pub fn scope_in(result: &ToolResult) -> Option<String> {
    result.output()[COVERS].as_str().map(str::to_owned)
}

fn hint_bytes(hint: &str) -> usize {
    json!({ "hint": hint }).to_string().len()
}

/// Runs `work` on the user's ledger as it is now, off the async threads.
pub(crate) async fn in_sandbox<T: Send + 'static>(
    reports: &Reports,
    context: &ToolContext,
    work: impl FnOnce(&Snapshot) -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    let snapshot = reports.snapshot(&context.user).await.map_err(tool_error)?;
    snapshot.run(work).await.map_err(tool_error)?
}
