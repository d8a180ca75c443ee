//! Picking parts out of pages, logs and manuals.

/// What follows the first `start`, up to the next `end` or to the end of the text.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text
        .split_once(start)
        .unwrap_or_else(|| panic!("no {start} in {text}"));
    up_to(rest, end)
}

/// The same, for every `start`.
pub fn each_between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let after_each_start = text.split(start).skip(1);
    after_each_start.map(|rest| up_to(rest, end)).collect()
}

pub fn up_to<'a>(text: &'a str, end: &str) -> &'a str {
    text.split(end).next().unwrap()
}

pub fn after_last(text: &str, separator: char) -> &str {
    text.rsplit(separator).next().unwrap()
}
