//! Slips that small models make in a query, and for which SQLite's own error misleads.

use super::tokens::{Token, tokens, unquoted, words};
use crate::tables::{QueryTable, query_tables};

const CLAUSES_AFTER_FROM: [&str; 5] = ["where", "group", "order", "limit", ";"];
const COMPARING: [&str; 9] = ["=", "==", "<>", "!=", "<", ">", "<=", ">=", "like"];
/// In the brackets after one of these, a word that names no column must be text.
const TAKING_TEXTS: [&str; 3] = ["in", "date", "strftime"];
/// How SQLite starts the message that ends with the name.
const NO_SUCH_COLUMN: &str = "no such column: ";

pub struct Slip {
    pub cause: String,
    /// The query without the slip, if there is only one way to mend it. It may still have others.
    pub mended: Option<String>,
}

/// What is really wrong with `sql`, which failed with SQLite's `message`.
pub fn slip_in(sql: &str, message: &str) -> Option<Slip> {
    let has = |wanted| words(sql).any(|word| word.is(wanted));
    if !has("select") || !has("from") {
        return missing_clause(sql, has("select"), has("from"));
    }
    let (column, _advice) = message
        .strip_prefix(NO_SUCH_COLUMN)
        .map(|rest| rest.split_once(" - ").unwrap_or((rest, "")))?;
    text_in_double_quotes(sql).or_else(|| column_of_other_table(column))
}

fn has_column(table: &QueryTable, name: &str) -> bool {
    let mut columns = table.columns.iter();
    columns.any(|column| column.name.eq_ignore_ascii_case(name))
}

fn is_column(name: &str) -> bool {
    query_tables().any(|table| has_column(table, name))
}

fn missing_clause(sql: &str, has_select: bool, has_from: bool) -> Option<Slip> {
    let writes = ["insert", "update", "delete", "drop", "create", "alter"];
    if words(sql).next()?.is_any(&writes) {
        return None;
    }
    let named: Vec<Token> = words(sql).filter(|word| is_column(word.text)).collect();
    if named.is_empty() {
        return None;
    }
    let mut mended = Some(sql.to_owned());
    if !has_from {
        let table = query_tables().find(|table| named.iter().all(|it| has_column(table, it.text)));
        mended = table.map(|table| with_from(sql, table.name));
    }
    if !has_select {
        mended = mended.map(|rest| format!("SELECT {rest}"));
    }
    let missing = if has_select { "FROM" } else { "SELECT" };
    Some(Slip {
        cause: format!("The query has no {missing}. A query is SELECT … FROM table WHERE …"),
        mended,
    })
}

fn with_from(sql: &str, table: &str) -> String {
    let before = tokens(sql).take_while(|token| !token.is_any(&CLAUSES_AFTER_FROM));
    let (results, rest) = sql.split_at(before.map(|token| token.text.len()).sum());
    let whole = format!("{} FROM {table} {rest}", results.trim_end());
    whole.trim_end().to_owned()
}

/// As in `category = "Dining"`. In `SUM("cost")` it is a wrong name, and as text would sum to 0.
fn text_in_double_quotes(sql: &str) -> Option<Slip> {
    let mut mended = String::new();
    let mut previous = Token::default();
    let mut before_open_brackets = Vec::new();
    for token in tokens(sql) {
        if token.is("(") {
            before_open_brackets.push(previous);
        } else if token.is(")") {
            before_open_brackets.pop();
        }
        let text = unquoted(token.text);
        let opener = before_open_brackets.last();
        let is_listed =
            previous.is_any(&["(", ","]) && opener.is_some_and(|word| word.is_any(&TAKING_TEXTS));
        let is_value = is_listed || previous.is_any(&COMPARING);
        if token.text.starts_with('"') && is_value && !is_column(&text) {
            mended += &format!("'{}'", text.replace('\'', "''"));
        } else {
            mended += token.text;
        }
        if !token.is_blank {
            previous = token;
        }
    }
    (mended != sql).then(|| Slip {
        cause: "Text goes in single quotes. Double quotes name a column.".into(),
        mended: Some(mended),
    })
}

fn column_of_other_table(column: &str) -> Option<Slip> {
    let tables = query_tables().filter(|table| has_column(table, column));
    let names: Vec<&str> = tables.map(|table| table.name).collect();
    (!names.is_empty()).then(|| Slip {
        cause: format!(
            "What the query selects FROM has no {column}. These tables do: {}.",
            names.join(", ")
        ),
        mended: None,
    })
}
