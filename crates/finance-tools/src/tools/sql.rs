//! `run_sql`, and the shape in which any query's rows go to the model.

use agent::{Output, ReadTool, ToolContext, ToolError};
use ledger::text::clip;
use reports::Reports;

use reports::{Query, Snapshot};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::failure::tool_error;
use crate::tools::hints;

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
    const DESCRIPTION: &str = "Run one SQLite SELECT; up to 200 rows return. \
        transactions(id, date 'YYYY-MM-DD', month 'YYYY-MM', account, payee, note, category, \
        type 'expense'|'income'|'transfer', amount, flow, original_amount, original_currency). \
        amount is in the home currency, not cents, positive for spending and income; a refund is \
        a negative expense. flow is signed, money in positive. Spending is SUM(amount) WHERE \
        type='expense'. Match payees and years with LIKE. \
        accounts(name, kind, currency, balance, home_balance). net_worth(month, amount).";
    type Arguments = Arguments;

    async fn run(&self, context: &ToolContext, arguments: Arguments) -> Result<Output, ToolError> {
        rows_for_model(&self.0, context, Query::new(arguments.query)).await
    }
}

pub(crate) async fn rows_for_model(
    reports: &Reports,
    context: &ToolContext,
    query: Query,
) -> Result<Output, ToolError> {
    let max_bytes = context.result_bytes;
    let query = query.max_rows(MAX_ROWS).max_bytes(max_bytes);
    in_sandbox(reports, context, move |snapshot| {
        let result = snapshot.query(&query).map_err(hints::for_error)?;
        let hint = hints::for_result(snapshot, &query, &result)?;
        let columns: Vec<String> = result
            .columns
            .iter()
            .map(|name| clip(name, MAX_COLUMN_CHARS))
            .collect();
        let mut fields = json!({
            "ok": true, "columns": columns, "rows": [], "rowCount": result.row_count,
            "truncated": false, "currency": snapshot.catalog().home(),
        });
        let bytes = |hint: &str| json!({ "hint": hint }).to_string().len();
        let hint_bytes = hint.as_deref().map_or(0, bytes).max(bytes(TRUNCATED));
        let room = max_bytes.saturating_sub(fields.to_string().len() + hint_bytes);
        let rows = fitting(result.rows.into_iter().map(Value::from), room);
        if rows.len() < result.row_count {
            (fields["truncated"], fields["hint"]) = (true.into(), TRUNCATED.into());
        } else if let Some(hint) = hint {
            fields["hint"] = hint.into();
        }
        fields["rows"] = rows.into();
        Ok(Output::new(fields))
    })
    .await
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

/// The first items that fit in `bytes` as a JSON list.
pub(crate) fn fitting(items: impl IntoIterator<Item = Value>, bytes: usize) -> Vec<Value> {
    let mut used = 0;
    let fits = |item: &Value| {
        used += item.to_string().len() + 1;
        used <= bytes
    };
    items.into_iter().take_while(fits).collect()
}
