//! Rewriting a query where SQLite would give a silently wrong answer to what was meant.
//!
//! It edits tokens and not the syntax tree, so that all else reaches SQLite exactly as written.

use jiff::civil::Date;

use super::functions::DATE_FUNCTIONS;
use super::tokens::{Token, tokens, words};
use crate::error::QueryError;

pub(super) const MAX_SQL_BYTES: usize = 64 << 10;

/// The functions that a corrected query calls, which the sandbox provides.
pub(crate) const EXACT_SUM: &str = "exact_sum";
pub(crate) const IN_UNITS: &str = "in_units";
pub(crate) const DENOISED: &str = "denoised";
/// How many units [`IN_UNITS`] makes of 1. No currency has more than four decimals.
pub(crate) const UNITS: f64 = 10_000.0;

/// Refuses all but one query, and gives it in a form that compiles.
pub(crate) fn single_query(sql: &str) -> Result<String, QueryError> {
    if sql.len() > MAX_SQL_BYTES {
        return Err(QueryError::Refused(format!(
            "A query can be at most {} KiB. Shorten it.",
            MAX_SQL_BYTES >> 10
        )));
    }
    let first = words(sql).next().unwrap_or_default();
    let is_query = first.is_any(&["select", "with", "values"]);
    let has_second_statement = words(sql)
        .skip_while(|word| !word.is(";"))
        .any(|word| !word.is(";"));
    if !is_query || has_second_statement || sql.contains('\0') {
        return Err(QueryError::NotOneSelect);
    }
    Ok(quoted(sql))
}

/// The query as written, but for `transaction`, which is a keyword.
pub(super) fn quoted(sql: &str) -> String {
    let mut quoted = String::new();
    for token in tokens(sql) {
        if token.is("transaction") {
            quoted += "\"transaction\"";
        } else {
            quoted += token.text;
        }
    }
    quoted
}

/// Makes sums exact and dates the user's. `sql` has compiled, so its brackets match.
pub(crate) fn corrected(sql: &str, today: Date) -> Result<String, QueryError> {
    let mut rewrite = Rewrite::new(sql);
    for index in 0..rewrite.pieces.len() {
        let word = rewrite.word(index);
        let is_call = rewrite.word(index + 1).is("(");
        if word.is("current_date") {
            rewrite.refuse_arithmetic_after(index)?;
            rewrite.replace(index, format!("date('{today}')"));
        } else if word.is("current_timestamp") {
            rewrite.replace(index, format!("datetime('{today}')"));
        } else if is_call && word.is_any(&["sum", "total", "avg"]) {
            rewrite.add_exactly(rewrite.call_at(index));
        } else if is_call && word.is("cast") {
            rewrite.cast(rewrite.call_at(index));
        } else if is_call && word.is_any(&DATE_FUNCTIONS) {
            rewrite.date(rewrite.call_at(index), today)?;
        }
    }
    Ok(rewrite.finish())
}

/// A word of the query, and what it has become.
struct Piece<'a> {
    word: Token<'a>,
    /// The space and comments before it.
    blank: String,
    edited: String,
    /// For an opening bracket, the index of its closing one. For any other word, its own.
    end: usize,
}

/// The indexes of a function's name and of its brackets.
#[derive(Clone, Copy)]
struct Call {
    name: usize,
    open: usize,
    close: usize,
}

struct Rewrite<'a> {
    pieces: Vec<Piece<'a>>,
}

impl<'a> Rewrite<'a> {
    fn new(sql: &'a str) -> Self {
        let mut pieces: Vec<Piece> = Vec::new();
        let mut blank = String::new();
        let mut open_brackets = Vec::new();
        for word in tokens(sql) {
            if word.is_blank {
                blank += word.text;
                continue;
            }
            let index = pieces.len();
            pieces.push(Piece {
                word,
                blank: std::mem::take(&mut blank),
                edited: word.text.to_owned(),
                end: index,
            });
            if word.is("(") {
                open_brackets.push(index);
            } else if word.is(")")
                && let Some(open) = open_brackets.pop()
            {
                pieces[open].end = index;
            }
        }
        Self { pieces }
    }

    fn finish(self) -> String {
        self.pieces
            .into_iter()
            .flat_map(|piece| [piece.blank, piece.edited])
            .collect()
    }

    /// Empty past the end.
    fn word(&self, index: usize) -> Token<'a> {
        self.pieces
            .get(index)
            .map_or(Token::default(), |piece| piece.word)
    }

    fn end(&self, index: usize) -> usize {
        self.pieces.get(index).map_or(index, |piece| piece.end)
    }

    fn call_at(&self, name: usize) -> Call {
        Call {
            name,
            open: name + 1,
            close: self.end(name + 1),
        }
    }

    fn replace(&mut self, index: usize, text: String) {
        self.pieces[index].edited = text;
    }

    fn insert_before(&mut self, index: usize, text: &str) {
        self.pieces[index].edited.insert_str(0, text);
    }

    fn insert_after(&mut self, index: usize, text: &str) {
        self.pieces[index].edited += text;
    }

    /// A window cannot call [`EXACT_SUM`], so it adds whole units, which floats hold exactly.
    fn add_exactly(&mut self, call: Call) {
        let mut last = call.close;
        if self.word(last + 1).is("filter") && self.word(last + 2).is("(") {
            last = self.end(last + 2);
        }
        let names_a_with_table = self.word(last + 1).is("as")
            && self.word(last + 2).is_any(&["(", "not", "materialized"]);
        if names_a_with_table {
            return;
        }
        let is_window = self.word(last + 1).is("over") && last + 2 < self.pieces.len();
        if is_window {
            last = self.end(last + 2);
        } else if self.word(call.name).is("sum") {
            self.replace(call.name, EXACT_SUM.into());
            return;
        }
        let before_value = if self.word(call.open + 1).is_any(&["distinct", "all"]) {
            call.open + 1
        } else {
            call.open
        };
        self.insert_after(before_value, &format!(" {IN_UNITS}("));
        self.insert_before(call.close, ")");
        self.insert_before(call.name, "(");
        self.insert_after(last, &format!(" / {UNITS})"));
    }

    /// `CAST(1.15 * 100 AS INTEGER)` would be 114, and `CAST(date AS DATE)` the year.
    fn cast(&mut self, call: Call) {
        let ends_with_one_word_type =
            call.close > call.open + 2 && self.word(call.close - 2).is("as");
        if !ends_with_one_word_type {
            return;
        }
        let type_index = call.close - 1;
        let type_name = self.word(type_index);
        let function = if type_name.is_any(&["date", "datetime", "timestamp"]) {
            self.replace(type_index, "TEXT".into());
            "date"
        } else if type_name.is_any(&["integer", "int", "bigint", "text"]) {
            DENOISED
        } else {
            return;
        };
        self.insert_after(call.open, &format!("{function}("));
        self.insert_before(type_index - 1, ") ");
    }

    /// SQLite's own "now" is in UTC, and a month before its 31 March is 3 March.
    fn date(&mut self, call: Call, today: Date) -> Result<(), QueryError> {
        let name = self.word(call.name);
        if name.is_any(&["date", "datetime"]) {
            self.refuse_arithmetic_after(call.close)?;
        }
        let has_no_arguments = call.close == call.open + 1;
        let has_only_a_format = name.is("strftime") && call.close == call.open + 2;
        if has_no_arguments {
            self.insert_after(call.open, &format!("'{today}'"));
        } else if has_only_a_format {
            self.insert_before(call.close, &format!(", '{today}'"));
        }
        let mut index = call.open + 1;
        while index < call.close {
            self.date_argument(index, today);
            index = self.end(index) + 1;
        }
        Ok(())
    }

    fn date_argument(&mut self, index: usize, today: Date) {
        let word = self.word(index);
        let ends_argument = self.word(index + 1).is_any(&[",", ")"]);
        let says_how_to_round = self.word(index + 2).is_any(&["'floor'", "'ceiling'"]);
        if word.is("'now'") {
            self.replace(index, format!("'{today}'"));
        } else if word.is_any(&["'localtime'", "'utc'"]) {
            self.replace(index, "'+0 days'".into());
        } else if shifts_by_months(word) && ends_argument && !says_how_to_round {
            self.insert_after(index, ", 'floor'");
        }
    }

    /// `current_date - 30` would be the year less 30.
    fn refuse_arithmetic_after(&self, index: usize) -> Result<(), QueryError> {
        if self.word(index + 1).is_any(&["+", "-"]) {
            return Err(QueryError::Refused(
                "Dates are text, so + and - do not work on them. Write date('now', '-30 days'), \
                 or julianday(a) - julianday(b) for the days between two dates."
                    .into(),
            ));
        }
        Ok(())
    }
}

fn shifts_by_months(modifier: Token) -> bool {
    let text = modifier.text.to_ascii_lowercase();
    let units = ["month'", "months'", "year'", "years'"];
    units.iter().any(|unit| text.ends_with(unit)) && !text.contains("start of")
}
