//! Untrusted text: cleaning, escaping, and fitting it without knowing the reader's font.

use unicode_width::UnicodeWidthChar;

/// Longer labels are cut, since a label is repeated in every mark that it names.
const MAX_LABEL_CHARS: usize = 200;

/// One line of text of bounded length.
pub fn clean(text: &str) -> String {
    let words = text
        .split_whitespace()
        .flat_map(|word| word.chars().chain([' ']));
    let line: String = words
        .filter(|&c| is_allowed(c))
        .take(MAX_LABEL_CHARS)
        .collect();
    line.trim().to_owned()
}

/// A column name as words: `net_income` becomes `Net income`.
pub fn words(column: &str) -> String {
    let name = clean(&column.replace('_', " "));
    let mut chars = name.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

/// Safe as element content and in a double-quoted attribute, in XML and HTML.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars().filter(|&c| c == '\n' || is_allowed(c)) {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            c => out.push(c),
        }
    }
    out
}

/// Excludes what XML forbids, and direction overrides, which could reverse the figure after a label.
fn is_allowed(c: char) -> bool {
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    let overrides_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !c.is_control() && !is_noncharacter && !overrides_direction
}

/// An upper estimate of the width in pixels, which holds for fonts as wide as DejaVu Sans.
pub fn width(text: &str, size: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * size
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts
        .into_iter()
        .map(|text| width(text, size))
        .fold(0.0, f64::max)
}

/// The width of a character, as a share of the font's size.
fn ems(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | 'I' | '\'' | ' ' | '\u{a0}' | '\u{202f}' | '.' | ',' => 0.32,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '\\' | ':' | ';' | '!' | '|' => 0.42,
        'm' | 'M' | 'W' | '@' | '%' | '…' | 'æ' | 'œ' | 'Æ' => 1.02,
        'w' => 0.84,
        'c' | 's' | 'z' => 0.56,
        'a'..='z' | '0'..='9' | '$' | '€' | '£' | '¥' | 'ß'..='ž' if !c.is_uppercase() => {
            0.64
        }
        'A'..='Z' => 0.79,
        '!'..='~' | '−' => 0.84,
        // Asks for the wide, emoji form of the character before it.
        '\u{fe0f}' => 0.4,
        _ => match c.width() {
            None | Some(0) => 0.0,
            Some(1) if c.is_lowercase() => 0.85,
            Some(1) => 1.1,
            Some(_) if c.is_alphabetic() => 1.05,
            Some(_) => 1.4,
        },
    }
}

/// The text, cut with an ellipsis if it is wider than `room`.
pub fn fit(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let kept = &text[..fitting_bytes(text, size, room - width("…", size))];
    format!("{}…", kept.trim_end())
}

/// The text on one or two lines no wider than `room`, broken at a space where there is one.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let end = fitting_bytes(text, size, room);
    if end == text.len() {
        return vec![text.to_owned()];
    }
    let space = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .take_while(|&at| at <= end)
        .last();
    // The last few letters of a word look like a mistake on a line of their own.
    if space.is_none() && text.len() - end < 6 {
        return vec![fit(text, size, room)];
    }
    let (first, rest) = text.split_at(space.unwrap_or(end));
    vec![first.to_owned(), fit(rest.trim_start(), size, room)]
}

/// How much of the start of `text` is no wider than `room`.
fn fitting_bytes(text: &str, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    for (at, c) in text.char_indices() {
        used += ems(c);
        if used * size > room {
            return at;
        }
    }
    text.len()
}
