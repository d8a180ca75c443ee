//! Tags and the text after each, for OFX and HTML, which an XML parser would refuse.

use crate::text::LineCounter;

const LONGEST_TAG: usize = 2048;
const LONGEST_ENTITY: usize = 10;

pub struct Tag<'a> {
    pub line: u32,
    /// In upper case, without a namespace prefix.
    pub name: String,
    pub closes: bool,
    inside: &'a str,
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
        let value = inside
            .split_once(attribute)?
            .1
            .strip_prefix('=')?
            .trim_start_matches(['"', '\'']);
        value
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    }
}

pub fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let mut lines = LineCounter::new(text);
    let mut next = next_tag(text, 0);
    std::iter::from_fn(move || {
        let (start, end) = next?;
        next = next_tag(text, end + 1);
        let inside = &text[start + 1..end];
        let name = inside
            .trim_start_matches('/')
            .split(|c: char| c.is_whitespace() || c == '/')
            .next()?;
        Some(Tag {
            line: lines.line_at(start),
            name: name.rsplit(':').next()?.to_ascii_uppercase(),
            closes: inside.starts_with('/'),
            inside,
            after: &text[end + 1..next.map_or(text.len(), |(start, _)| start)],
        })
    })
}

/// Where the next tag's `<` and `>` are. A `<` that starts no tag is text.
fn next_tag(text: &str, mut from: usize) -> Option<(usize, usize)> {
    loop {
        let start = from + text[from..].find('<')?;
        let rest = &text[start + 1..];
        from = start + 1;
        if rest.starts_with("![CDATA[") {
            from += rest.find("]]>")?;
        } else if rest.starts_with("!--") {
            return Some((start, from + rest.find("-->")? + 2));
        } else if rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/?!".contains(c))
            && let Some(end) = rest
                .bytes()
                .take(LONGEST_TAG)
                .position(|b| b == b'>' || b == b'<')
            && rest[end..].starts_with('>')
        {
            return Some((start, from + end));
        }
    }
}

/// Resolves entities, and keeps an `&` that starts none.
pub fn unescape(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let named = piece
            .split_once(';')
            .filter(|(name, _)| name.len() <= LONGEST_ENTITY);
        match named.and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((letter, rest)) => plain.extend([&letter, rest]),
            None => plain.extend(["&", piece]),
        }
    }
    plain
}

fn entity(name: &str) -> Option<String> {
    const SIGNS: [(&str, char); 9] = [
        ("nbsp", ' '),
        ("euro", '€'),
        ("pound", '£'),
        ("yen", '¥'),
        ("minus", '-'),
        ("ndash", '-'),
        ("szlig", 'ß'),
        ("oslash", 'ø'),
        ("aelig", 'æ'),
    ];
    const ACCENTS: [(&str, char); 7] = [
        ("grave", '\u{300}'),
        ("acute", '\u{301}'),
        ("circ", '\u{302}'),
        ("tilde", '\u{303}'),
        ("uml", '\u{308}'),
        ("ring", '\u{30a}'),
        ("cedil", '\u{327}'),
    ];
    let find = |table: &[(&str, char)], name: &str| {
        table
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.1)
    };
    let (letter, accent) = name.split_at_checked(1)?;
    (find(&SIGNS, name).map(String::from))
        .or_else(|| find(&ACCENTS, accent).map(|accent| format!("{letter}{accent}")))
        .or_else(|| {
            quick_xml::escape::unescape(&format!("&{name};"))
                .ok()
                .map(String::from)
        })
}
