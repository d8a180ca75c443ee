//! Format 4 knew a card's dates and numbers by their columns' names.

use jiff::civil::Date;
use serde_json::{Value, json};

const NUMBER_COLUMNS: &[&str] = &[
    "amount",
    "total",
    "net",
    "count",
    "rows",
    "balance",
    "opening balance",
    "rate",
    "money in",
    "money out",
];

/// `None` if the JSON is no card.
pub fn with_typed_cells(card: &str) -> Option<String> {
    let mut card: Value = serde_json::from_str(card).ok()?;
    for section in card.get_mut("sections")?.as_array_mut()? {
        let Some(table) = section.get_mut("table") else {
            continue;
        };
        let columns = table.get("columns")?.as_array()?.clone();
        for row in table.get_mut("rows")?.as_array_mut()? {
            for (cell, column) in row.as_array_mut()?.iter_mut().zip(&columns) {
                if let Some(typed) = typed(column.as_str()?, cell.as_str()?) {
                    *cell = typed;
                }
            }
        }
    }
    Some(card.to_string())
}

/// `None` for plain text.
fn typed(column: &str, text: &str) -> Option<Value> {
    if NUMBER_COLUMNS.contains(&column.to_lowercase().as_str()) {
        return Some(json!({ "number": text }));
    }
    match column {
        "Date" => match text.split_once(" → ") {
            Some((before, after)) => Some(json!({
                "change": { "before": { "date": date(before)? }, "after": { "date": date(after)? } }
            })),
            None => Some(json!({ "date": date(text)? })),
        },
        "With" => {
            let (first_word, rest) = text.split_once(' ')?;
            Some(json!({ "dated": { "date": date(first_word)?, "text": rest } }))
        }
        _ => None,
    }
}

fn date(text: &str) -> Option<Date> {
    text.parse().ok()
}
