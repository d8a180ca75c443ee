//! Cutting a list to the room that a result has.

use serde_json::Value;

/// The first items that fit in `bytes` as a JSON list.
pub(crate) fn fitting(items: impl IntoIterator<Item = Value>, bytes: usize) -> Vec<Value> {
    let mut used = 0;
    let fits = |item: &Value| {
        used += item.to_string().len() + 1;
        used <= bytes
    };
    items.into_iter().take_while(fits).collect()
}
