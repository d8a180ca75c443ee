//! Small operations on text.

use std::borrow::Cow;

use crate::diagnostic::Report;
use crate::limits::MAX_DEFINITION_BYTES;

const QUOTED_CHARS: usize = 80;
const LISTED_ITEMS: usize = 10;

/// Estimates how many tokens a model needs for `text`, erring a little high.
pub fn estimate_tokens(text: &str) -> usize {
    let eighths = |character: char| match character {
        ' ' => 1,
        'a'..='z' => 2,
        'A'..='Z' => 4,
        // Many models spend a token on every digit.
        '0'..='9' => 9,
        _ => match character.len_utf8() {
            1 => 6,
            2 => 5,
            3 => 9,
            _ => 20,
        },
    };
    text.chars().map(eighths).sum::<usize>().div_ceil(8)
}

/// Reads UTF-8, or UTF-16 with a byte order mark. `None` for anything else.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed && !text.contains('\0')).then_some(text)
}

/// The text of `SKILL.md` or `tools.yaml`, with `\n` ending each line.
pub(crate) fn definition(bytes: &[u8], report: &mut Report) -> Option<String> {
    if bytes.len() > MAX_DEFINITION_BYTES {
        report.error(
            None,
            format!(
                "The file is larger than {} KiB.",
                MAX_DEFINITION_BYTES / 1024
            ),
            "Move the detail into other files in the skill.",
        );
        return None;
    }
    let text = decode(bytes);
    if text.is_none() {
        report.error(
            None,
            "The file is not UTF-8 text.",
            "Save it as plain text in UTF-8.",
        );
    }
    let text = text?.replace("\r\n", "\n").replace('\r', "\n");
    Some(unfence(&text).map_or_else(|| text.clone(), str::to_owned))
}

/// The inside of a file copied from a chat with its code fence. Line numbers stay the same.
fn unfence(text: &str) -> Option<&str> {
    let inside = text
        .strip_prefix("```")?
        .trim_end()
        .strip_suffix("```")?
        .trim_end_matches('`');
    Some(&inside[inside.find('\n')?..])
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
    let shown = items
        .by_ref()
        .take(LISTED_ITEMS)
        .map(quoted)
        .collect::<Vec<_>>()
        .join(", ");
    match items.count() {
        _ if shown.is_empty() => "none".to_owned(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
