//! HTML as tests match it.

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
