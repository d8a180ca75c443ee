//! What the model is told about a query that failed, or whose result may mislead it.

use agent::ToolError;
use ledger::text::{clip, same_name};
use ledger::{Catalog, UNCATEGORIZED};
use reports::{Analysis, Query, QueryError, QueryResult, Snapshot};
use serde_json::{Value, json};

use crate::tools::failure::tool_error;
use crate::tools::fitting::fitting;

const MAX_NEAR_MATCHES: usize = 8;
const MAX_LIST_BYTES: usize = 800;
const MAX_NAME_CHARS: usize = 60;
const DIALECT: &str = "This is SQLite. Dates are text: date LIKE '2026%', month = '2026-03', \
    date('now', 'start of month', '-1 month'). LIKE ignores case.";
const READ_ONLY: &str = "Send several queries as several calls. To add rows use log_transactions, \
    and to change them the edit-ledger skill.";
const NO_RATE: &str = "Never supply a rate yourself. In one step, run the query with rate_missing \
    = 0, and find what that leaves out: for transactions, select only original_amount and \
    original_currency with rate_missing = 1; for other tables, missing_currency.";
const MIXED_TYPES: &str = "With no filter on type, this sum mixes spending, income and transfers. \
    For spending, add type = 'expense'.";
/// A sum that filters or groups by one of these is usually of one type already.
const NARROWING_COLUMNS: [&str; 10] = [
    "type",
    "category",
    "category_id",
    "payee",
    "note",
    "id",
    "transaction_id",
    "account_id",
    "counterpart_id",
    "file_id",
];

/// Blocks.
pub(crate) fn for_error(snapshot: &Snapshot, query: &Query, error: reports::Error) -> ToolError {
    let reports::Error::Query(cause) = &error else {
        return tool_error(error);
    };
    if let Some(error) = for_slip(snapshot, query, cause) {
        return error;
    }
    let hint = match cause {
        QueryError::Failed {
            is_other_dialect: true,
            ..
        } => DIALECT,
        QueryError::NotOneSelect | QueryError::NotAllowed { .. } => READ_ONLY,
        QueryError::RateMissing { .. } => NO_RATE,
        _ => return tool_error(error),
    };
    tool_error(error).with("hint", hint)
}

/// Names the real cause, and gives the corrected query if that runs.
fn for_slip(snapshot: &Snapshot, query: &Query, cause: &QueryError) -> Option<ToolError> {
    let message = match cause {
        QueryError::Failed { message, .. } => message,
        QueryError::NotOneSelect => "",
        _ => return None,
    };
    let slip = reports::slip_in(&query.sql, message)?;
    let runs = |sql: &String| snapshot.query(&Query::new(sql).max_rows(1)).is_ok();
    let error = match slip.mended.filter(runs) {
        Some(mended) => {
            let message = format!("{} Call again with correctedQuery.", slip.cause);
            ToolError::new("query_failed", message).with("correctedQuery", mended)
        }
        None if message.is_empty() => return None,
        None => ToolError::new("query_failed", format!("{} {cause}", slip.cause)),
    };
    Some(error.for_user(format!("The query failed. {}", slip.cause)))
}

/// Blocks.
pub(crate) fn for_result(
    snapshot: &Snapshot,
    query: &Query,
    result: &QueryResult,
) -> Result<Option<String>, ToolError> {
    if found_nothing(result) {
        return empty_hint(snapshot, query).map(Some);
    }
    let catalog = snapshot.catalog();
    let analysis = reports::analyze(&query.sql, catalog.home());
    let mut categories = category_names(catalog);
    categories.push(UNCATEGORIZED);
    let accounts: Vec<&str> = catalog.accounts.iter().map(|it| it.name.as_str()).collect();
    Ok(unknown_name(&analysis, "category", &categories)
        .or_else(|| unknown_name(&analysis, "account", &accounts))
        .or_else(|| mixes_types(&analysis).then(|| MIXED_TYPES.into())))
}

/// A guess among real names, as in `category IN ('Groceries', 'Restaurants')`, gives a total that
/// looks right and is too small.
fn unknown_name(analysis: &Analysis, column: &str, names: &[&str]) -> Option<String> {
    let unknown = analysis
        .comparisons
        .iter()
        .filter(|comparison| comparison.column == column)
        .find(|comparison| !names.iter().any(|name| same_name(name, &comparison.text)))?;
    Some(format!(
        "No {column} is called {:?}. If you meant one of these, query again: {}.",
        clip(&unknown.text, MAX_NAME_CHARS),
        listed(names)
    ))
}

fn mixes_types(analysis: &Analysis) -> bool {
    let sums_amounts =
        analysis.summed.contains("amount") || analysis.summed.contains("amount_minor");
    let is_narrowed = NARROWING_COLUMNS
        .iter()
        .any(|name| analysis.columns.contains(*name));
    analysis.tables.contains("transactions") && sums_amounts && !is_narrowed
}

fn category_names(catalog: &Catalog) -> Vec<&str> {
    catalog
        .categories
        .iter()
        .map(|it| it.name.as_str())
        .collect()
}

fn listed(names: &[&str]) -> Value {
    json!(fitting(
        names.iter().map(|name| json!(name)),
        MAX_LIST_BYTES
    ))
}

/// No rows, or what aggregates give for no rows.
fn found_nothing(result: &QueryResult) -> bool {
    let is_blank = |cell: &Value| cell.is_null() || *cell == 0;
    match result.rows.as_slice() {
        [] => result.row_count == 0,
        [row] => row.iter().any(is_blank) && row.iter().all(|it| is_blank(it) || it.is_string()),
        _ => false,
    }
}

/// Why a query may have matched nothing. Blocks.
pub(crate) fn empty_hint(snapshot: &Snapshot, query: &Query) -> Result<String, ToolError> {
    let Some((first, last)) = snapshot.overview().map_err(tool_error)?.dates else {
        return Ok("The ledger has no transactions yet. The user can log or import some.".into());
    };
    let mut hint = format!(
        "Nothing matched, which may be a misspelt filter rather than a true zero. \
         The ledger runs from {first} to {last}."
    );
    let analysis = reports::analyze(&query.sql, snapshot.catalog().home());
    let parameters = query.parameters.values().filter_map(Value::as_str);
    let texts = parameters.chain(analysis.texts.iter().map(String::as_str));
    let near_matches: Vec<String> = snapshot
        .near_matches(texts)
        .map_err(tool_error)?
        .iter()
        .take(MAX_NEAR_MATCHES)
        .map(|near| format!("{} '{}'", near.column, near.value.replace('\'', "''")))
        .collect();
    let is_about_categories = analysis.columns.contains("category")
        || analysis.columns.contains("category_id")
        || analysis.tables.contains("categories");
    if !near_matches.is_empty() {
        hint += &format!(" Near matches: {}.", near_matches.join(", "));
        hint += " Unless you have tried them, query again with the likeliest before you answer.";
    } else if is_about_categories {
        // "Food" is no misspelling of "Dining", so only the list can help.
        let names = category_names(snapshot.catalog());
        hint += &format!(" Categories include {}.", listed(&names));
    }
    if analysis.functions.contains("strftime") {
        hint += " strftime gives text, which never equals a number: compare it with '2026'.";
    }
    Ok(hint)
}
