//! What the model is told about a query that failed, or whose result may mislead it.

use agent::ToolError;
use ledger::text::{clip, same_name};
use ledger::{Catalog, UNCATEGORIZED};
use reports::{Query, QueryError, QueryResult, Snapshot};
use serde_json::{Value, json};

use crate::tools::failure::tool_error;
use crate::tools::sql::fitting;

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

pub(crate) fn for_error(error: reports::Error) -> ToolError {
    let hint = match &error {
        reports::Error::Query(QueryError::Failed { message, .. })
            if message.contains("syntax error") || message.contains("no such function") =>
        {
            DIALECT
        }
        reports::Error::Query(QueryError::Refused(message)) if message.contains("SELECT") => {
            READ_ONLY
        }
        reports::Error::Query(QueryError::RateMissing { .. }) => NO_RATE,
        _ => return tool_error(error),
    };
    tool_error(error).with("hint", hint)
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
    let mixed = || mixes_types(&query.sql).then(|| MIXED_TYPES.into());
    Ok(unknown_name(snapshot.catalog(), &query.sql).or_else(mixed))
}

/// A guess among real names, as in `category IN ('Groceries', 'Restaurants')`, gives a total that
/// looks right and is too small.
fn unknown_name(catalog: &Catalog, sql: &str) -> Option<String> {
    let categories = catalog
        .categories
        .iter()
        .map(|it| &*it.name)
        .chain([UNCATEGORIZED]);
    let accounts = catalog.accounts.iter().map(|it| &*it.name);
    let columns: [(&str, Vec<&str>); 2] = [
        ("category", categories.collect()),
        ("account", accounts.collect()),
    ];
    columns.into_iter().find_map(|(column, names)| {
        let is_unknown = |text: &String| !names.iter().any(|name| same_name(name, text));
        let unknown = compared_with(column, sql).into_iter().find(is_unknown)?;
        Some(format!(
            "No {column} is called {:?}. If you meant one of these, query again: {}.",
            clip(&unknown, MAX_NAME_CHARS),
            listed(names)
        ))
    })
}

/// The texts in `column = 'a'` and `column IN ('a', 'b')`.
fn compared_with(column: &str, sql: &str) -> Vec<String> {
    let starts = [format!("{column}="), format!("{column}in(")];
    let (mut texts, mut is_compared) = (Vec::<String>::new(), false);
    let mut pieces = sql.split('\'');
    while let (Some(code), Some(text)) = (pieces.next(), pieces.next()) {
        let bare: String = code.to_lowercase().split_whitespace().collect();
        // No code between two texts is a doubled quotation mark.
        is_compared = starts.iter().any(|start| bare.ends_with(start))
            || (is_compared && (bare == "," || code.is_empty()));
        match texts.last_mut() {
            Some(last) if is_compared && code.is_empty() => *last += &format!("'{text}"),
            _ if is_compared => texts.push(text.into()),
            _ => {}
        }
    }
    texts
}

/// A sum for a category, a payee or chosen rows is usually of one type already.
fn mixes_types(sql: &str) -> bool {
    let sql = sql.to_lowercase();
    let words: Vec<&str> = sql.split(|c: char| !c.is_alphanumeric()).collect();
    words.windows(2).any(|pair| pair == ["sum", "amount"])
        && words.contains(&"transactions")
        && !["type", "category", "payee", "note", "id"]
            .iter()
            .any(|word| words.contains(word))
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Value {
    json!(fitting(names.into_iter().map(Value::from), MAX_LIST_BYTES))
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
    let bound = query.parameters.values().filter_map(Value::as_str);
    let literals: String = bound
        .map(|text| format!("'{}' ", text.replace('\'', "''")))
        .collect();
    let near = snapshot
        .near_matches(&(literals + &query.sql))
        .map_err(tool_error)?;
    let near = near.iter().take(MAX_NEAR_MATCHES);
    let near: Vec<String> = near
        .map(|it| format!("{} '{}'", it.column, it.value.replace('\'', "''")))
        .collect();
    if !near.is_empty() {
        hint += &format!(" Near matches: {}.", near.join(", "));
    } else if query.sql.to_lowercase().contains("category") {
        // "Food" is no misspelling of "Dining", so only the list can help.
        let names = snapshot
            .catalog()
            .categories
            .iter()
            .map(|category| &*category.name);
        hint += &format!(" Categories include {}.", listed(names));
    }
    if query.sql.to_lowercase().contains("strftime") {
        hint += " strftime gives text, which never equals a number: compare it with '2026'.";
    }
    Ok(hint)
}
