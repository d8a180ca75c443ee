//! `LIKE` for every alphabet, without regard to letter case or accents.

use crate::plain_text::plain_char;

const MAX_PATTERN_CHARS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    AnyRun,
    AnyOne,
    Char(char),
}

pub(super) struct Pattern(Vec<Piece>);

impl Pattern {
    pub fn new(pattern: &str, escape: Option<char>) -> Result<Self, String> {
        let mut pieces = Vec::new();
        let mut chars = pattern.chars();
        while let Some(c) = chars.next() {
            pieces.push(match c {
                _ if Some(c) == escape => Piece::Char(plain_char(chars.next().unwrap_or(c))),
                '%' => Piece::AnyRun,
                '_' => Piece::AnyOne,
                _ => Piece::Char(plain_char(c)),
            });
        }
        if pieces.len() > MAX_PATTERN_CHARS {
            return Err(format!(
                "a LIKE pattern can be at most {MAX_PATTERN_CHARS} characters long"
            ));
        }
        Ok(Self(pieces))
    }

    pub fn matches(&self, subject: &str) -> bool {
        let pieces = &self.0;
        let mut index = 0;
        let mut rest = subject.chars();
        // Where to start again, one character later, when what follows the latest `%` fails.
        let mut retry = None;
        loop {
            if pieces.get(index) == Some(&Piece::AnyRun) {
                index += 1;
                if index == pieces.len() {
                    return true;
                }
                retry = Some((index, rest.clone()));
                continue;
            }
            match (pieces.get(index), rest.next()) {
                (piece, None) => return piece.is_none(),
                (Some(Piece::AnyOne), _) => index += 1,
                (Some(Piece::Char(wanted)), Some(c)) if *wanted == plain_char(c) => index += 1,
                _ => {
                    let Some((after_run, from)) = &mut retry else {
                        return false;
                    };
                    from.next();
                    index = *after_run;
                    rest = from.clone();
                }
            }
        }
    }
}
