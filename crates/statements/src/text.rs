//! Small operations on text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_QUOTE: usize = 60;

/// The text, in whichever encoding its bytes suggest.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text
}

/// Lower-case words and numbers without accents, one space apart: `BookingDate (€)` is `booking date`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        fold_chars(text.chars(), text.len())
    } else {
        let unaccented = text.nfkd().filter(|&c| !is_combining_mark(c));
        fold_chars(unaccented, text.len())
    }
}

fn fold_chars(chars: impl Iterator<Item = char>, capacity: usize) -> String {
    let mut folded = String::with_capacity(capacity);
    let mut previous = ' ';
    for c in chars {
        if c.is_alphanumeric() {
            if !folded.is_empty() && starts_word(previous, c) {
                folded.push(' ');
            }
            push_folded(&mut folded, c);
        }
        previous = c;
    }
    folded
}

fn starts_word(previous: char, c: char) -> bool {
    let follows_gap = !previous.is_alphanumeric();
    let joins_letter_and_digit = previous.is_ascii_digit() != c.is_ascii_digit();
    let is_camel_case = previous.is_lowercase() && c.is_uppercase();
    follows_gap || joins_letter_and_digit || is_camel_case
}

/// Adds the letter in lower case, respelling those that Unicode does not count as accented.
fn push_folded(folded: &mut String, c: char) {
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

/// Whether a character shows as nothing or as a gap.
pub fn is_blank(c: char) -> bool {
    let is_zero_width = matches!(c, '\u{feff}' | '\u{200b}');
    let sets_writing_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    c.is_whitespace() || c.is_control() || is_zero_width || sets_writing_direction
}

/// Whether `text` holds nothing but ASCII digits. It may be empty.
pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` holds nothing but the letters A to Z. It may be empty.
pub fn is_capitals(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_uppercase())
}

pub fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// The digits that `text` starts with, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    text.split_at(length)
}

/// Whether `text` is one of `words`, in any letter case.
pub fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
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
pub fn non_empty(text: &str) -> Option<String> {
    let text = tidy(text);
    if text.is_empty() { None } else { Some(text) }
}

/// Text from the file, short enough for a message.
pub fn quote(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_QUOTE);
    let ellipsis = if end < text.len() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", tidy(&text[..end]))
}

/// Full-width and Arabic digits and marks as their ASCII forms.
pub fn plain_digits(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(|c| ascii_form(c).unwrap_or(c)).collect()
    }
}

fn ascii_form(c: char) -> Option<char> {
    match c {
        // Full-width forms
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        // Arabic and Persian digits, then their decimal and group marks
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from_digit(c as u32 & 0xf, 10),
        '\u{66b}' => Some('.'),
        '\u{66c}' => Some(','),
        // Dashes and the minus sign
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        _ => None,
    }
}

/// One line of a file.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counting from 1.
    pub number: u32,
    pub text: &'a str,
}

/// The lines of a file, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'))
        .zip(1..)
        .map(|(text, number)| Line { number, text })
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
            let ends_line = match self.bytes[at] {
                b'\n' => true,
                b'\r' => self.bytes.get(at + 1) != Some(&b'\n'),
                _ => false,
            };
            if ends_line {
                self.line += 1;
            }
        }
        self.offset = self.offset.max(offset);
        self.line
    }
}
