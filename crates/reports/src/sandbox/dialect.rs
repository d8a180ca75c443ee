//! Rewriting a query where SQLite would give a silently wrong answer to what was meant.

use jiff::civil::Date;

use super::QueryError;
use super::functions::{DENOISED, EXACT_SUM, IN_UNITS, UNITS};
use super::tokens::{Kind, tokens};

const DATE_FUNCTIONS: [&str; 7] = [
    "date",
    "time",
    "datetime",
    "julianday",
    "unixepoch",
    "strftime",
    "timediff",
];

/// The query as written, but for `transaction`, which is a keyword.
pub(super) fn quoted(sql: &str) -> String {
    let quote = |(_, token)| {
        if is(token, &["transaction"]) {
            "\"transaction\""
        } else {
            token
        }
    };
    tokens(sql).map(quote).collect()
}

/// Makes sums exact and dates the user's. `sql` has compiled, so its brackets match.
pub(super) fn corrected(sql: &str, today: Date) -> Result<String, QueryError> {
    let mut text = Text::new(sql);
    for at in 0..text.words.len() {
        let word = text.word(at);
        if is(word, &["current_date"]) {
            text.refuse_arithmetic(at)?;
            text.edited[at] = format!("date('{today}')");
        } else if is(word, &["current_timestamp"]) {
            text.edited[at] = format!("datetime('{today}')");
        } else if text.word(at + 1) != "(" {
            continue;
        } else if is(word, &["sum", "total", "avg"]) {
            text.add_exactly(at);
        } else if is(word, &["cast"]) {
            text.cast(at);
        } else if is(word, &DATE_FUNCTIONS) {
            text.date(at, today)?;
        }
    }
    let pieces = text.edited.iter().zip(&text.blanks);
    Ok(pieces
        .flat_map(|(word, blank)| [blank.as_str(), word])
        .collect())
}

fn is(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// A query's tokens. Each method takes the place of a function's name.
#[derive(Default)]
struct Text<'a> {
    words: Vec<&'a str>,
    /// The space and comments before each word.
    blanks: Vec<String>,
    edited: Vec<String>,
    /// For an opening bracket, the place of its closing one. For any other word, its own.
    ends: Vec<usize>,
}

impl<'a> Text<'a> {
    fn new(sql: &'a str) -> Self {
        let (mut text, mut blank, mut open) = (Self::default(), String::new(), Vec::new());
        for (kind, token) in tokens(sql) {
            if kind == Kind::Blank {
                blank += token;
                continue;
            }
            let at = text.words.len();
            text.words.push(token);
            text.blanks.push(std::mem::take(&mut blank));
            text.edited.push(token.into());
            text.ends.push(at);
            if token == "(" {
                open.push(at);
            } else if token == ")"
                && let Some(start) = open.pop()
            {
                text.ends[start] = at;
            }
        }
        text
    }

    fn word(&self, at: usize) -> &'a str {
        self.words.get(at).copied().unwrap_or_default()
    }

    fn end(&self, at: usize) -> usize {
        self.ends.get(at).copied().unwrap_or(at)
    }

    /// Writes `before` and `after` around the words from `first` to `last`.
    fn wrap(&mut self, first: usize, last: usize, before: &str, after: &str) {
        if last < self.edited.len() {
            self.edited[first].insert_str(0, before);
            self.edited[last] += after;
        }
    }

    /// A window cannot call [`EXACT_SUM`], so it adds whole units, which floats hold exactly.
    fn add_exactly(&mut self, name: usize) {
        let close = self.end(name + 1);
        let mut last = close;
        if is(self.word(last + 1), &["filter"]) && self.word(last + 2) == "(" {
            last = self.end(last + 2);
        }
        let is_window = is(self.word(last + 1), &["over"]);
        if is_window {
            last = self.end(last + 2);
        } else if is(self.word(last + 1), &["as"])
            && is(self.word(last + 2), &["(", "not", "materialized"])
        {
            // A WITH table of this name.
            return;
        }
        if is(self.word(name), &["sum"]) && !is_window {
            self.edited[name] = EXACT_SUM.into();
            return;
        }
        let before_value = name + 1 + usize::from(is(self.word(name + 2), &["distinct", "all"]));
        self.edited[before_value] += &format!(" {IN_UNITS}(");
        self.edited[close].insert(0, ')');
        self.wrap(name, last, "(", &format!(" / {UNITS})"));
    }

    /// `CAST(1.15 * 100 AS INTEGER)` would be 114, and `CAST(date AS DATE)` the year.
    fn cast(&mut self, name: usize) {
        let close = self.end(name + 1);
        let Some(kind) = close.checked_sub(1).filter(|kind| *kind > name + 2) else {
            return;
        };
        if !is(self.word(kind - 1), &["as"]) {
            return;
        }
        let function = match self.word(kind) {
            word if is(word, &["date", "datetime", "timestamp"]) => {
                self.edited[kind] = "TEXT".into();
                "date"
            }
            word if is(word, &["integer", "int", "bigint", "text"]) => DENOISED,
            _ => return,
        };
        self.edited[name + 1] += &format!("{function}(");
        self.edited[kind - 1].insert_str(0, ") ");
    }

    /// SQLite's own "now" is in UTC, and a month before its 31 March is 3 March.
    fn date(&mut self, name: usize, today: Date) -> Result<(), QueryError> {
        let close = self.end(name + 1);
        if is(self.word(name), &["date", "datetime"]) {
            self.refuse_arithmetic(close)?;
        }
        if close == name + 2 {
            self.edited[name + 1] += &format!("'{today}'");
        } else if close == name + 3 && is(self.word(name), &["strftime"]) {
            self.edited[close].insert_str(0, &format!(", '{today}'"));
        }
        let mut at = name + 2;
        while at < close {
            let word = self.word(at).to_ascii_lowercase();
            let is_shift = ["month'", "months'", "year'", "years'"]
                .iter()
                .any(|unit| word.ends_with(unit) && !word.contains("start of"));
            if word == "'now'" {
                self.edited[at] = format!("'{today}'");
            } else if is(&word, &["'localtime'", "'utc'"]) {
                self.edited[at] = "'+0 days'".into();
            } else if is_shift
                && is(self.word(at + 1), &[",", ")"])
                && !is(self.word(at + 2), &["'floor'", "'ceiling'"])
            {
                self.edited[at] += ", 'floor'";
            }
            at = self.end(at) + 1;
        }
        Ok(())
    }

    /// `current_date - 30` would be the year less 30.
    fn refuse_arithmetic(&self, last: usize) -> Result<(), QueryError> {
        match is(self.word(last + 1), &["+", "-"]) {
            true => Err(QueryError::Refused(
                "Dates are text, so + and - do not work on them. Write date('now', '-30 days'), \
                 or julianday(a) - julianday(b) for the days between two dates."
                    .into(),
            )),
            false => Ok(()),
        }
    }
}
