//! Text without letter case or accents, as a search and `LIKE` compare it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ledger::text::fold_char;
use unicode_normalization::char::decompose_canonical;

const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// The plain form of each character in the alphabets that have accents or letter case.
static PLAIN: LazyLock<Vec<char>> = LazyLock::new(|| {
    let plain = |c: char| {
        let mut base = None;
        decompose_canonical(c, |part| base = base.or(Some(part)));
        fold_char(base.unwrap_or(c))
    };
    ('\0'..'\u{2000}').map(plain).collect()
});

pub(crate) fn push_plain(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        let letters = text.chars().filter(|c| !COMBINING_ACCENTS.contains(c));
        out.extend(letters.map(plain_char));
    }
}

pub(crate) fn plain_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        '’' => '\'',
        _ => PLAIN
            .get(c as usize)
            .copied()
            .unwrap_or_else(|| fold_char(c)),
    }
}
