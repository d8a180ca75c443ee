//! Compares what a run produced with what a case expects, which is written loosely.

use serde_json::Value;

/// Whether `found` has all that is `wanted`. Lists may have more items, in any order.
pub fn value_fits(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::String(text), Value::String(pattern)) => text_fits(text, pattern, Extent::Whole),
        // Tools take numbers and lists that are sent as text.
        (Value::String(text), _) => {
            serde_json::from_str(text).is_ok_and(|parsed| value_fits(&parsed, wanted))
        }
        (Value::Object(_), Value::Object(wanted_fields)) => wanted_fields
            .iter()
            .all(|(name, wanted)| value_fits(&found[name], wanted)),
        (Value::Array(items), Value::Array(wanted_items)) => wanted_items
            .iter()
            .all(|wanted| items.iter().any(|item| value_fits(item, wanted))),
        (Value::Number(found), Value::Number(wanted)) => found.as_f64() == wanted.as_f64(),
        _ => found == wanted,
    }
}

/// Whether there are just the wanted rows, in the same order.
pub fn rows_fit(rows: &[Vec<Value>], wanted: &[Vec<Value>]) -> bool {
    rows.len() == wanted.len()
        && std::iter::zip(rows, wanted).all(|(row, wanted)| row_fits(row, wanted))
}

fn row_fits(row: &[Value], wanted: &[Value]) -> bool {
    row.len() == wanted.len()
        && std::iter::zip(row, wanted).all(|(cell, wanted)| value_fits(cell, wanted))
}

/// How much of a text a pattern must cover.
#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    Anywhere,
}

/// In any letter case. `a|b` is either, and `*a*` may have more around it.
pub fn text_fits(text: &str, pattern: &str, extent: Extent) -> bool {
    let text = fold(text);
    // This is how an empty pattern matches an empty text.
    if text == pattern {
        return true;
    }
    fold(pattern)
        .split('|')
        .map(str::trim)
        .filter(|alternative| !alternative.is_empty())
        .any(|alternative| alternative_fits(&text, alternative, extent))
}

fn alternative_fits(text: &str, alternative: &str, extent: Extent) -> bool {
    let between_stars = alternative
        .strip_prefix('*')
        .and_then(|rest| rest.strip_suffix('*'));
    if let Some(part) = between_stars {
        return text.contains(part);
    }
    match extent {
        Extent::Whole => text == alternative,
        Extent::Anywhere => text.contains(alternative),
    }
}

fn fold(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}
