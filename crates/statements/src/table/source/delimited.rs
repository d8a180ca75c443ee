//! Text with a comma, semicolon, tab, bar or tilde between its cells.

use std::borrow::Cow;

use crate::ReadError;
use crate::table::grid::{Grid, Record, is_value};
use crate::text::{LineCounter, lines};

/// Of those that do equally well, the last is chosen.
const DELIMITERS: [u8; 5] = [b'~', b'|', b'\t', b';', b','];
const SAMPLE_BYTES: usize = 32 << 10;
const SAMPLE_ROWS: usize = 80;

pub fn grid(text: &str) -> Result<Grid, ReadError> {
    let delimiter = best_delimiter(text);
    if has_whole_lines_quoted(text, delimiter) {
        let text = unquote_lines(text);
        return split_all(&text, best_delimiter(&text));
    }
    split_all(text, delimiter)
}

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

/// How well a delimiter cuts a file. Each field counts for more than those below it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DelimiterRank {
    transactions: usize,
    /// Commas cut amounts into more numbers, so those count only if a row of words is cut too.
    splits_header: bool,
    dates_and_numbers: usize,
    cells: usize,
}

fn best_delimiter(text: &str) -> u8 {
    let sample = sample(text);
    DELIMITERS
        .into_iter()
        .filter(|delimiter| sample.as_bytes().contains(delimiter))
        .max_by_key(|&delimiter| rank(sample, delimiter))
        .unwrap_or(b',')
}

fn rank(sample: &str, delimiter: u8) -> Option<DelimiterRank> {
    let grid = split(sample, delimiter, SAMPLE_ROWS).ok()?;
    let transactions = grid.records().filter(|record| record.has_date_and_number());
    let cells = grid
        .records()
        .filter(|record| record.len() > 2)
        .flat_map(Record::filled);
    Some(DelimiterRank {
        transactions: transactions.count(),
        splits_header: grid
            .records()
            .any(|record| record.len() > 1 && record.is_words()),
        dates_and_numbers: cells.clone().filter(|cell| is_value(cell)).count(),
        cells: cells.count(),
    })
}

/// A spreadsheet that took each line for one cell saves it in quotes.
fn has_whole_lines_quoted(text: &str, delimiter: u8) -> bool {
    let sample = sample(text);
    let Ok(top) = split(sample, delimiter, SAMPLE_ROWS) else {
        return false;
    };
    let with_several_cells = top.records().filter(|record| record.filled().count() > 1);
    let quoted = lines(sample).filter(|line| line.text.starts_with('"'));
    let most_are_one_cell = with_several_cells.count() * 2 < top.len();
    let most_are_quoted = quoted.count() * 2 >= top.len();
    most_are_one_cell && most_are_quoted
}

fn unquote_lines(text: &str) -> String {
    let mut unquoted = String::with_capacity(text.len());
    for line in lines(text) {
        match inside_quotes(line.text) {
            Some(inside) => unquoted.push_str(&inside.replace("\"\"", "\"")),
            None => unquoted.push_str(line.text),
        }
        unquoted.push('\n');
    }
    unquoted
}

/// What is between the quotes, if the line is a single quoted cell.
fn inside_quotes(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('"')?.strip_suffix('"')?;
    let has_lone_quote = inside.replace("\"\"", "").contains('"');
    if has_lone_quote { None } else { Some(inside) }
}

fn split_all(text: &str, delimiter: u8) -> Result<Grid, ReadError> {
    let grid = split(text, delimiter, usize::MAX)?;
    for record in grid.records() {
        if record
            .cells()
            .any(|cell| has_swallowed_row(cell, delimiter))
        {
            let problem = "a quotation mark is opened and never closed";
            return Err(ReadError::bad_line(record.line, problem));
        }
    }
    Ok(grid)
}

/// A quote that is never closed turns the rows below it into one cell.
fn has_swallowed_row(cell: &str, delimiter: u8) -> bool {
    let Some(line_end) = cell.bytes().position(|byte| byte == b'\n' || byte == b'\r') else {
        return false;
    };
    let Ok(inside) = split(sample(&cell[line_end..]), delimiter, 2) else {
        return false;
    };
    inside
        .records()
        .any(|record| record.len() > 2 && record.has_date_and_number())
}

fn split(text: &str, delimiter: u8, max_rows: usize) -> Result<Grid, ReadError> {
    let text = without_padding_before_quotes(text, char::from(delimiter));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut grid = Grid::unnamed();
    let mut record = csv::StringRecord::new();
    let mut lines = LineCounter::new(&text);
    let damaged = |error: csv::Error| ReadError::damaged(error.to_string());
    while grid.len() < max_rows && reader.read_record(&mut record).map_err(damaged)? {
        // A record's position is before any empty lines above it.
        let position = record.position().map_or(0, |position| position.byte()) as usize;
        let line_ends = text.as_bytes()[position..]
            .iter()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let line = lines.line_at(position + line_ends.count());
        grid.push_row(line, &record)?;
    }
    Ok(grid)
}

/// A quote counts only at the very start of a cell, so `, "a"` and `,="a"` must become `,"a"`.
fn without_padding_before_quotes(text: &str, delimiter: char) -> Cow<'_, str> {
    let starts_with_formula = text.starts_with("=\"");
    let mut text = Cow::from(if starts_with_formula {
        &text[1..]
    } else {
        text
    });
    if !text.contains('"') {
        return text;
    }
    for (cell_start, padding) in [(delimiter, ' '), (delimiter, '='), ('\n', '=')] {
        let padded = format!("{cell_start}{padding}\"");
        // The same characters can also be the end of a quoted cell.
        let ends_a_cell = |cell_end| text.contains(&format!("{padded}{cell_end}"));
        if text.contains(&padded) && ![delimiter, '\r', '\n'].into_iter().any(ends_a_cell) {
            text = text.replace(&padded, &format!("{cell_start}\"")).into();
        }
    }
    text
}
