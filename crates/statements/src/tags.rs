//! Tags and the text after each, for OFX and HTML, which an XML parser would refuse.

use crate::text::{LineCounter, split_digits};

const LONGEST_TAG: usize = 2048;
const LONGEST_ENTITY: usize = 10;

pub struct Tag<'a> {
    pub line: u32,
    /// In upper case, without a namespace prefix.
    pub name: String,
    pub closes: bool,
    /// What stands between `<` and `>`.
    inside: &'a str,
    /// What stands between this tag and the next.
    after: &'a str,
}

impl Tag<'_> {
    /// The text up to the next tag.
    pub fn text(&self) -> String {
        match self.after.split_once("<![CDATA[") {
            Some((before, data)) => unescape(before) + &data.replacen("]]>", "", 1),
            None => unescape(self.after),
        }
    }

    /// Whether `text` is among the tag's attributes.
    pub fn mentions(&self, text: &str) -> bool {
        self.inside.contains(text)
    }

    /// The value of a numeric attribute, given its name in lower case.
    pub fn number(&self, attribute: &str) -> Option<usize> {
        let inside = self.inside.to_ascii_lowercase();
        let (_, after_name) = inside.split_once(attribute)?;
        let value = after_name
            .strip_prefix('=')?
            .trim_start_matches(['"', '\'']);
        let (digits, _) = split_digits(value);
        digits.parse().ok()
    }
}

/// The offsets of a tag's `<` and `>`.
#[derive(Clone, Copy)]
struct Brackets {
    open: usize,
    close: usize,
}

pub fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let mut lines = LineCounter::new(text);
    let mut next = next_tag(text, 0);
    std::iter::from_fn(move || {
        let Brackets { open, close } = next?;
        next = next_tag(text, close + 1);
        let text_end = next.map_or(text.len(), |next| next.open);
        let inside = &text[open + 1..close];
        let full_name = inside
            .trim_start_matches('/')
            .split(|c: char| c.is_whitespace() || c == '/')
            .next()?;
        let local_name = full_name.rsplit(':').next()?;
        Some(Tag {
            line: lines.line_at(open),
            name: local_name.to_ascii_uppercase(),
            closes: inside.starts_with('/'),
            inside,
            after: &text[close + 1..text_end],
        })
    })
}

/// Whether `text` has a tag with one of these names, which are in upper case.
pub fn has_tag(text: &str, names: &[&str]) -> bool {
    tags(text).any(|tag| names.contains(&tag.name.as_str()))
}

/// The next tag or comment. A `<` that starts neither is text.
fn next_tag(text: &str, mut from: usize) -> Option<Brackets> {
    loop {
        let open = from + text[from..].find('<')?;
        from = open + 1;
        let rest = &text[from..];
        if rest.starts_with("![CDATA[") {
            from += rest.find("]]>")?;
        } else if rest.starts_with("!--") {
            let close = from + rest.find("-->")? + "--".len();
            return Some(Brackets { open, close });
        } else if let Some(length) = tag_length(rest) {
            let close = from + length;
            return Some(Brackets { open, close });
        }
    }
}

/// How far it is to the `>`, if what follows a `<` is a tag.
fn tag_length(rest: &str) -> Option<usize> {
    if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/?!".contains(c)) {
        return None;
    }
    let length = rest
        .bytes()
        .take(LONGEST_TAG)
        .position(|byte| byte == b'>' || byte == b'<')?;
    rest[length..].starts_with('>').then_some(length)
}

/// Resolves entities, and keeps an `&` that starts none.
pub fn unescape(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((name, rest)) = piece.split_once(';')
            && name.len() <= LONGEST_ENTITY
            && let Some(letter) = entity(name)
        {
            plain.push_str(&letter);
            plain.push_str(rest);
        } else {
            plain.push('&');
            plain.push_str(piece);
        }
    }
    plain
}

fn entity(name: &str) -> Option<String> {
    if let Some(sign) = html_sign(name) {
        return Some(sign.to_string());
    }
    // As in `eacute`: a letter, then the name of its accent.
    let (letter, accent_name) = name.split_at_checked(1)?;
    if let Some(accent) = combining_accent(accent_name) {
        return Some(format!("{letter}{accent}"));
    }
    let written = format!("&{name};");
    quick_xml::escape::unescape(&written).ok().map(String::from)
}

fn html_sign(name: &str) -> Option<char> {
    match name {
        "nbsp" => Some(' '),
        "euro" => Some('€'),
        "pound" => Some('£'),
        "yen" => Some('¥'),
        "minus" | "ndash" => Some('-'),
        "szlig" => Some('ß'),
        "oslash" => Some('ø'),
        "aelig" => Some('æ'),
        _ => None,
    }
}

fn combining_accent(name: &str) -> Option<char> {
    match name {
        "grave" => Some('\u{300}'),
        "acute" => Some('\u{301}'),
        "circ" => Some('\u{302}'),
        "tilde" => Some('\u{303}'),
        "uml" => Some('\u{308}'),
        "ring" => Some('\u{30a}'),
        "cedil" => Some('\u{327}'),
        _ => None,
    }
}
