//! CSV that a spreadsheet shows as written and never runs.

use std::borrow::Cow;

use serde_json::Value;

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Starts with the byte-order mark, which makes Excel read it as UTF-8. Text is quoted so that a
/// spreadsheet which splits at semicolons finds no cell inside it.
pub(crate) fn new_file() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new()
        .flexible(true)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"))
}

/// A query's result, or a report's table.
pub fn table_csv(columns: &[String], rows: &[Vec<Value>]) -> Vec<u8> {
    let mut writer = new_file();
    let header: Vec<Value> = columns.iter().map(|name| name.as_str().into()).collect();
    for row in [&header].into_iter().chain(rows) {
        writer
            .write_record(row.iter().map(cell))
            .expect("memory can be written to");
    }
    writer.into_inner().expect("memory can be written to")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text).into_owned(),
        number => number.to_string(),
    }
}
