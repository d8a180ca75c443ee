//! HTML as tests match it.

use super::text::after_last;

/// The page on one line, so that a match does not depend on where the formatter wraps a template.
/// Each run of whitespace becomes one space, and none is left beside a tag's brackets.
pub fn unwrapped(html: &str) -> String {
    let words: Vec<&str> = html.split_ascii_whitespace().collect();
    words
        .join(" ")
        .replace(" >", ">")
        .replace("> ", ">")
        .replace(" <", "<")
}

/// The text that a reader sees, without the tags.
pub fn words(html: &str) -> String {
    let texts = html.split('<').map(|piece| after_last(piece, '>'));
    let words: Vec<&str> = texts.flat_map(str::split_whitespace).collect();
    words.join(" ")
}
