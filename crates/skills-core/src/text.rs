//! Decodes an author's text, and quotes it in messages.

use std::borrow::Cow;

const QUOTED_CHARS: usize = 80;
const LISTED_ITEMS: usize = 10;

/// Reads UTF-8, or UTF-16 with a byte order mark. `None` for anything else.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed && !text.contains('\0')).then_some(text)
}

/// At most `max_chars` characters, the last being `…` if any were dropped.
pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(max_chars - 1).chain(['…']).collect()
}

/// An author's text, made short and free of control characters for a message.
pub(crate) fn printable(text: &str) -> String {
    shorten(text, QUOTED_CHARS).replace(char::is_control, "\u{fffd}")
}

pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", printable(text))
}

/// The first few items, quoted, and a count of the rest.
pub(crate) fn listed<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let mut items = items.into_iter();
    let first_few: Vec<String> = items.by_ref().take(LISTED_ITEMS).map(quoted).collect();
    if first_few.is_empty() {
        return "none".to_owned();
    }
    let shown = first_few.join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
