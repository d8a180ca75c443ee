//! The tables that a query reads, each with the conditions of its `WHERE`.

use super::bounds::constant_at;
use super::tokens::{Token, unquoted, words};
use crate::tables::query_tables;

const AFTER_WHERE: [&str; 9] = [
    "group",
    "having",
    "window",
    "order",
    "limit",
    "union",
    "intersect",
    "except",
    ";",
];
/// With one of these, rows may be chosen outside the `WHERE` that reads the table.
const CHOOSING: [&str; 7] = [
    "case",
    "iif",
    "filter",
    "join",
    "having",
    "except",
    "intersect",
];
/// These leave a column's meaning as it is.
const SEE_THROUGH: [&str; 3] = ["lower", "upper", "trim"];
/// Each start of a date: its name, its format and its length.
pub(crate) const DATE_PARTS: [(&str, &str, usize); 3] = [
    ("year", "'%Y'", 4),
    ("month", "'%Y-%m'", 7),
    ("date", "'%Y-%m-%d'", 10),
];

/// One `FROM` that names a query table.
pub(crate) struct Reading {
    pub table: &'static str,
    /// All must hold.
    pub conditions: Vec<Condition>,
}

pub(crate) enum Condition {
    /// One of these must hold.
    AnyOf(Vec<Test>),
    /// Too involved to put in words.
    Other,
}

/// A column against a constant.
pub(crate) struct Test {
    /// In lower case. The start of a date has its name in [`DATE_PARTS`].
    pub column: String,
    pub operator: Operator,
    /// An expression that names no column.
    pub constant: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Is,
    IsNot,
    Like,
    NotLike,
    Over,
    AtLeast,
    Under,
    AtMost,
}

/// The first `limit` of them.
pub(crate) fn readings(sql: &str, limit: usize) -> Vec<Reading> {
    let words: Vec<Token> = words(sql).collect();
    let starts = (0..words.len()).filter(|&index| words[index].is("from"));
    let readings = starts.filter_map(|start| reading(&words[start..]));
    readings.take(limit).collect()
}

/// Whether anything but the conditions of these readings may choose among the rows.
pub(crate) fn chooses_elsewhere(sql: &str, readings: &[Reading]) -> bool {
    let count = |wanted: &[&str]| words(sql).filter(|word| word.is_any(wanted)).count();
    let filtered = readings.iter().filter(|it| !it.conditions.is_empty());
    let has_other_filter = count(&["where"]) > filtered.count();
    let may_limit_a_subquery = count(&["limit"]) > 0 && count(&["select"]) > 1;
    count(&CHOOSING) > 0 || has_other_filter || may_limit_a_subquery
}

/// Of several tables, it is the transactions that an answer is about.
fn reading(from: &[Token]) -> Option<Reading> {
    let (sources, filter) = clauses(from);
    let outside = outside_brackets(sources);
    let names = outside
        .windows(2)
        .filter(|pair| pair[0].1.is_any(&["from", "join", ","]))
        .map(|pair| unquoted(pair[1].1.text));
    let table = names
        .filter_map(|name| query_tables().find(|table| table.is_called(&name)))
        .min_by_key(|table| table.name != "transactions")?;
    Some(Reading {
        table: table.name,
        conditions: conditions(filter),
    })
}

/// The words that are outside all brackets, with their indexes, up to a bracket that closes an
/// earlier one.
fn outside_brackets<'s>(words: &[Token<'s>]) -> Vec<(usize, Token<'s>)> {
    let mut outside = Vec::new();
    let mut depth = 0;
    for (index, &word) in words.iter().enumerate() {
        match word.text {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            ")" => {
                outside.push((index, word));
                break;
            }
            _ if depth == 0 => outside.push((index, word)),
            _ => {}
        }
    }
    outside
}

/// The `FROM` clause with which the words start, and what its `WHERE` says.
fn clauses<'w, 's>(from: &'w [Token<'s>]) -> (&'w [Token<'s>], &'w [Token<'s>]) {
    let outside = outside_brackets(from);
    let position = |wanted: &dyn Fn(Token) -> bool| {
        let found = outside.iter().find(|(_, word)| wanted(*word));
        found.map(|(index, _)| *index)
    };
    let end = position(&|word| word.is(")") || word.is_any(&AFTER_WHERE)).unwrap_or(from.len());
    match position(&|word| word.is("where")) {
        Some(start) if start < end => (&from[..start], &from[start + 1..end]),
        _ => (&from[..end], &[]),
    }
}

/// Cuts at each `joint` outside brackets, but for the `AND` of a `BETWEEN`.
fn split<'w, 's>(words: &'w [Token<'s>], joint: &str) -> Vec<&'w [Token<'s>]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut is_in_between = false;
    for (index, word) in outside_brackets(words) {
        if word.is("between") {
            is_in_between = true;
        } else if word.is("and") && is_in_between {
            is_in_between = false;
        } else if word.is(joint) {
            parts.push(&words[start..index]);
            start = index + 1;
        }
    }
    parts.push(&words[start..]);
    parts
}

fn unbracketed<'w, 's>(words: &'w [Token<'s>]) -> &'w [Token<'s>] {
    match words {
        [first, inner @ .., _] if first.is("(") && outside_brackets(words).is_empty() => inner,
        _ => words,
    }
}

fn conditions(clause: &[Token]) -> Vec<Condition> {
    if clause.is_empty() {
        return Vec::new();
    }
    let clause = unbracketed(clause);
    if split(clause, "or").len() > 1 {
        return vec![alternatives(clause)];
    }
    let mut conditions = Vec::new();
    for part in split(clause, "and").into_iter().map(unbracketed) {
        if split(part, "or").len() > 1 {
            conditions.push(alternatives(part));
        } else {
            conditions.extend(comparison(part).unwrap_or(vec![Condition::Other]));
        }
    }
    conditions
}

fn alternatives(words: &[Token]) -> Condition {
    let mut all = Vec::new();
    for alternative in split(words, "or") {
        match comparison(unbracketed(alternative)).as_deref_mut() {
            Some([Condition::AnyOf(tests)]) => all.append(tests),
            _ => return Condition::Other,
        }
    }
    Condition::AnyOf(all)
}

/// `BETWEEN` and `NOT IN` are several conditions.
fn comparison(words: &[Token]) -> Option<Vec<Condition>> {
    let is_operator =
        |word: Token| operator_of(word, false).is_some() || word.is_any(&["not", "in", "between"]);
    let outside = outside_brackets(words);
    let (at, _) = outside.into_iter().find(|(_, word)| is_operator(*word))?;
    let column = column_of(&words[..at])?;
    let is_negated = words[at].is("not");
    let (operator, rest) = words[at + usize::from(is_negated)..].split_first()?;
    let test = |operator: Operator, constant: &[Token]| {
        Some(Test {
            column: column.clone(),
            operator,
            constant: constant_in(constant)?,
        })
    };
    let only = |test: Test| Condition::AnyOf(vec![test]);

    if operator.is("in") {
        let items = split(unbracketed(rest), ",").into_iter();
        if is_negated {
            return items
                .map(|item| test(Operator::IsNot, item).map(only))
                .collect();
        }
        let tests: Option<Vec<Test>> = items.map(|item| test(Operator::Is, item)).collect();
        return Some(vec![Condition::AnyOf(tests?)]);
    }
    if operator.is("between") && !is_negated {
        let [low, high] = split(rest, "and")[..] else {
            return None;
        };
        let from = test(Operator::AtLeast, low)?;
        return Some(vec![only(from), only(test(Operator::AtMost, high)?)]);
    }
    Some(vec![only(test(operator_of(*operator, is_negated)?, rest)?)])
}

fn operator_of(word: Token, is_negated: bool) -> Option<Operator> {
    Some(match word.text {
        _ if word.is("like") && is_negated => Operator::NotLike,
        _ if is_negated => return None,
        _ if word.is("like") => Operator::Like,
        "=" | "==" => Operator::Is,
        "<>" | "!=" => Operator::IsNot,
        ">" => Operator::Over,
        ">=" => Operator::AtLeast,
        "<" => Operator::Under,
        "<=" => Operator::AtMost,
        _ => return None,
    })
}

fn column_of(words: &[Token]) -> Option<String> {
    match words {
        [function, arguments @ ..] if arguments.first().is_some_and(|it| it.is("(")) => {
            column_in_call(*function, &split(unbracketed(arguments), ","))
        }
        _ => plain_column(words),
    }
}

fn plain_column(words: &[Token]) -> Option<String> {
    let is_name = |word: &Token| {
        word.text
            .starts_with(|c: char| c.is_alphabetic() || c == '"')
    };
    match words {
        [name] | [_, Token { text: ".", .. }, name] if is_name(name) => {
            Some(unquoted(name.text).to_lowercase())
        }
        _ => None,
    }
}

fn column_in_call(function: Token, arguments: &[&[Token]]) -> Option<String> {
    let is_date = |words: &[Token]| plain_column(words).is_some_and(|name| name == "date");
    let mut parts = DATE_PARTS.iter();
    let part = match *arguments {
        [text] if function.is_any(&SEE_THROUGH) => return plain_column(text),
        [date] if function.is("date") && is_date(date) => parts.next_back(),
        [[format], date] if function.is("strftime") && is_date(date) => {
            parts.find(|(_, known, _)| format.text == *known)
        }
        [date, [start], [length]] if function.is("substr") && is_date(date) && start.is("1") => {
            parts.find(|(_, _, known)| length.text.parse() == Ok(*known))
        }
        _ => None,
    };
    part.map(|(name, _, _)| (*name).to_owned())
}

fn constant_in(words: &[Token]) -> Option<String> {
    let is_number = matches!(words, [only] if only.text.parse::<f64>().is_ok());
    let is_constant = is_number || constant_at(words)?.len() == words.len();
    let texts: Vec<&str> = words.iter().map(|word| word.text).collect();
    is_constant.then(|| texts.join(" "))
}
