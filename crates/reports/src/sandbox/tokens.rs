//! Just enough of SQL's grammar to tell words from strings and comments.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    /// In single quotes.
    Literal,
    /// White space or a comment.
    Blank,
    Other,
}

/// The pieces join up to `sql` again.
pub(super) fn tokens(mut sql: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let first = sql.chars().next()?;
        let through = |from: usize, end: &str| {
            sql[from..]
                .find(end)
                .map_or(sql.len(), |at| from + at + end.len())
        };
        let is_word = |c: char| c.is_alphanumeric() || "_$:@".contains(c);
        let (kind, length) = match first {
            '\'' => {
                let mut end = through(1, "'");
                while sql[end..].starts_with('\'') {
                    end = through(end + 1, "'");
                }
                (Kind::Literal, end)
            }
            '"' | '`' => (Kind::Other, through(1, &sql[..1])),
            '[' => (Kind::Other, through(1, "]")),
            _ if sql.starts_with("--") => (Kind::Blank, through(2, "\n")),
            _ if sql.starts_with("/*") => (Kind::Blank, through(2, "*/")),
            _ if is_word(first) => (Kind::Word, sql.find(|c| !is_word(c)).unwrap_or(sql.len())),
            _ if first.is_whitespace() => (Kind::Blank, first.len_utf8()),
            _ => (Kind::Other, first.len_utf8()),
        };
        let (token, rest) = sql.split_at(length);
        sql = rest;
        Some((kind, token))
    })
}
