//! Small operations on text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_QUOTE: usize = 60;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Lower-case words and numbers without accents, one space apart: `BookingDate (€)` is `booking date`.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut previous = ' ';
    let mut push = |c: char| {
        if c.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric()
                || previous.is_ascii_digit() != c.is_ascii_digit()
                || previous.is_lowercase() && c.is_uppercase();
            if starts_word && !folded.is_empty() {
                folded.push(' ');
            }
            match c {
                _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
                'ß' => folded.push_str("ss"),
                'æ' | 'Æ' => folded.push_str("ae"),
                'ø' | 'Ø' => folded.push('o'),
                'ł' | 'Ł' => folded.push('l'),
                'đ' | 'Đ' | 'ð' | 'Ð' => folded.push('d'),
                'ı' => folded.push('i'),
                'ς' => folded.push('σ'),
                _ => folded.extend(c.to_lowercase()),
            }
        }
        previous = c;
    };
    if text.is_ascii() {
        text.chars().for_each(&mut push);
    } else {
        text.nfkd()
            .filter(|&c| !is_combining_mark(c))
            .for_each(&mut push);
    }
    folded
}

/// Whether a character shows as nothing or as a gap.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{feff}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with single spaces and composed accents.
pub fn tidy(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    append(&mut line, text);
    line
}

/// Adds the words of `more` to a tidy line.
pub fn append(line: &mut String, more: &str) {
    for word in more.split(is_blank).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        if word.is_ascii() {
            line.push_str(word)
        } else {
            line.extend(word.nfc())
        }
    }
}

/// The tidy text, unless it is empty.
pub fn filled(text: &str) -> Option<String> {
    Some(tidy(text)).filter(|text| !text.is_empty())
}

/// Text from the file, short enough for a message.
pub fn quote(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_QUOTE);
    format!(
        "\"{}{}\"",
        tidy(&text[..end]),
        if end < text.len() { "…" } else { "" }
    )
}

/// Full-width and Arabic digits and marks as their ASCII forms.
pub fn plain_digits(text: &str) -> Cow<'_, str> {
    let plain = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from_digit(c as u32 & 0xf, 10),
        '\u{66b}' => Some('.'),
        '\u{66c}' => Some(','),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        _ => None,
    };
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(|c| plain(c).unwrap_or(c)).collect()
    }
}

/// Numbered lines, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(
        text.lines()
            .flat_map(|line| line.trim_end_matches('\r').split('\r')),
    )
}

/// Turns rising byte offsets into line numbers.
pub struct LineCounter<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            bytes: text.as_bytes(),
            offset: 0,
            line: 1,
        }
    }

    pub fn line_at(&mut self, offset: usize) -> u32 {
        for at in self.offset..offset.min(self.bytes.len()) {
            let byte = self.bytes[at];
            self.line +=
                u32::from(byte == b'\n' || byte == b'\r' && self.bytes.get(at + 1) != Some(&b'\n'));
        }
        self.offset = self.offset.max(offset);
        self.line
    }
}
