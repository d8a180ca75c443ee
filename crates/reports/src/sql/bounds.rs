//! The constants that a query compares with, from which the days that it is about can be told.

use super::tokens::{Token, words};

const DATE_FUNCTIONS: [&str; 2] = ["date", "strftime"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    From,
    Through,
    Before,
    Exactly,
}

/// As `>= date('now', '-1 month')` is. Only its value shows whether it is a date.
pub(crate) struct Bound {
    pub side: Side,
    /// An expression that names no column.
    pub sql: String,
}

/// Empty for a query with a `NOT`, which may turn any of them round.
pub(crate) fn bounds(sql: &str) -> Vec<Bound> {
    let words: Vec<Token> = words(sql).collect();
    if words.iter().any(|word| word.is("not")) {
        return Vec::new();
    }
    let mut bounds = Vec::new();
    // Adds the constant that starts at this word, if one does, and gives the index after it.
    let mut take = |side: Side, start: usize| {
        let constant = constant_at(words.get(start..)?)?;
        let texts: Vec<&str> = constant.iter().map(|word| word.text).collect();
        let sql = texts.join(" ");
        bounds.push(Bound { side, sql });
        Some(start + constant.len())
    };
    for (index, word) in words.iter().enumerate() {
        if let Some(side) = side_of(*word) {
            take(side, index + 1);
        } else if word.is("between") {
            if let Some(and) = take(Side::From, index + 1) {
                take(Side::Through, and + 1);
            }
        } else if word.is("in") {
            let mut separator = index + 1;
            while words
                .get(separator)
                .is_some_and(|it| it.is_any(&["(", ","]))
                && let Some(next) = take(Side::Exactly, separator + 1)
            {
                separator = next;
            }
        }
    }
    bounds
}

fn side_of(operator: Token) -> Option<Side> {
    match operator.text {
        ">" | ">=" => Some(Side::From),
        "<=" => Some(Side::Through),
        "<" => Some(Side::Before),
        _ if operator.is_any(&["=", "==", "like", "glob"]) => Some(Side::Exactly),
        _ => None,
    }
}

/// The text, parameter or date function of those with which `words` start.
pub(super) fn constant_at<'w, 's>(words: &'w [Token<'s>]) -> Option<&'w [Token<'s>]> {
    let mut depth = 0_usize;
    for (index, word) in words.iter().enumerate() {
        let next_is = |text| words.get(index + 1).is_some_and(|next| next.is(text));
        let is_call = word.is_any(&DATE_FUNCTIONS) && next_is("(");
        let is_value = word.text.starts_with(['\'', ':']) || word.is("current_date");
        let is_joint = word.is("||") || (word.is(",") && depth > 0);
        if is_call || is_joint {
            continue;
        }
        match word.text {
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1)?,
            _ if is_value => {}
            _ => return None,
        }
        if depth == 0 && !next_is("||") {
            return Some(&words[..=index]);
        }
    }
    None
}
