//! A query cut into tokens, which join up to the same text again.

use sqlite3_parser::lexer::Splitter;
use sqlite3_parser::lexer::sql::{Error, Tokenizer};

#[derive(Clone, Copy, Default)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    /// White space or a comment.
    pub is_blank: bool,
}

impl Token<'_> {
    /// In any letter case.
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

/// What is not valid SQL is passed on as it is, for SQLite to complain of.
pub(crate) fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    let mut tokenizer = Tokenizer::new();
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (length, is_blank) = match tokenizer.split(rest.as_bytes()) {
            Ok((token, length)) => (length, token.is_none()),
            // SQLite lets a comment run to the end.
            Err(Error::UnterminatedBlockComment(_)) => (rest.len(), true),
            Err(Error::UnterminatedLiteral(_) | Error::UnterminatedBracket(_)) => {
                (rest.len(), false)
            }
            Err(_) => (word_length(rest), false),
        };
        let (text, after) = rest.split_at(rest.ceil_char_boundary(length.max(1)));
        rest = after;
        Some(Token { text, is_blank })
    })
}

/// The tokens that are not blank.
pub(crate) fn words(sql: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(sql).filter(|token| !token.is_blank)
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

/// A name or a text as it reads without its quotes.
pub(crate) fn unquoted(token: &str) -> String {
    if let Some(inner) = token.strip_prefix('[') {
        return inner.trim_end_matches(']').to_owned();
    }
    for quote in ["'", "\"", "`"] {
        let inner = token
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote));
        if let Some(inner) = inner {
            return inner.replace(&quote.repeat(2), quote);
        }
    }
    token.to_owned()
}
