//! Text with a comma, semicolon, tab, bar or tilde between its cells.

use std::borrow::Cow;

use super::grid::{Grid, is_value};
use crate::ReadError;
use crate::text::{LineCounter, lines};

const DELIMITERS: [u8; 5] = [b'~', b'|', b'\t', b';', b','];
const SAMPLE_BYTES: usize = 32 << 10;
const SAMPLE_ROWS: usize = 80;

pub fn grid(text: &str) -> Result<Grid, ReadError> {
    let (mut text, mut delimiter) = (Cow::from(text), best_delimiter(text));
    // A spreadsheet that took each line for one cell saves it in quotes.
    if let Ok(top) = split(sample(&text), delimiter, SAMPLE_ROWS)
        && top
            .records(0..top.len())
            .filter(|record| record.filled().count() > 1)
            .count()
            * 2
            < top.len()
        && lines(sample(&text))
            .filter(|(_, line)| line.starts_with('"'))
            .count()
            * 2
            >= top.len()
    {
        let unquoted = |line: &str| match line
            .strip_prefix('"')
            .and_then(|line| line.strip_suffix('"'))
        {
            Some(inner) if !inner.replace("\"\"", "").contains('"') => {
                inner.replace("\"\"", "\"") + "\n"
            }
            _ => format!("{line}\n"),
        };
        text = lines(&text).map(|(_, line)| unquoted(line)).collect();
        delimiter = best_delimiter(&text);
    }
    let grid = split(&text, delimiter, usize::MAX)?;
    refuse_swallowed_rows(&grid, delimiter)?;
    Ok(grid)
}

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

/// The one that gives the most rows with a date and a number, then the most values, then the most cells.
fn best_delimiter(text: &str) -> u8 {
    let present = DELIMITERS
        .into_iter()
        .filter(|delimiter| sample(text).as_bytes().contains(delimiter));
    let best = present.max_by_key(|&delimiter| {
        let grid = split(sample(text), delimiter, SAMPLE_ROWS).ok()?;
        let records = || grid.records(0..grid.len());
        let cells = || {
            records()
                .filter(|record| record.len() > 2)
                .flat_map(|record| record.filled())
        };
        let transactions = records()
            .filter_map(|record| record.date_beside_number())
            .count();
        // Commas cut amounts into more numbers, so they count only when the first row has them too.
        let splits_header = records().any(|record| record.is_words() && record.len() > 1);
        Some((
            transactions,
            splits_header,
            cells().filter(|cell| is_value(cell)).count(),
            cells().count(),
        ))
    });
    best.unwrap_or(b',')
}

fn split(text: &str, delimiter: u8, most_rows: usize) -> Result<Grid, ReadError> {
    // A quote counts only at the very start of a cell, so `, "a"` and `,="a"` need closing up.
    let mut text = Cow::from(text.strip_prefix("=\"").map_or(text, |_| &text[1..]));
    if text.contains('"') {
        let delimiter = char::from(delimiter);
        for (start, padding) in [(delimiter, ' '), (delimiter, '='), ('\n', '=')] {
            let padded = format!("{start}{padding}\"");
            let ends_cell = format!("{padded}{delimiter}");
            if text.contains(&padded)
                && !text.contains(&ends_cell)
                && !text.contains(&format!("{padded}\r"))
                && !text.contains(&format!("{padded}\n"))
            {
                text = text.replace(&padded, &format!("{start}\"")).into();
            }
        }
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut grid, mut record, mut lines) = (
        Grid::new(String::new()),
        csv::StringRecord::new(),
        LineCounter::new(&text),
    );
    while grid.len() < most_rows
        && reader
            .read_record(&mut record)
            .map_err(|error| ReadError::Damaged(error.to_string()))?
    {
        let offset = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let blank = text.as_bytes()[offset..]
            .iter()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .count();
        record.iter().for_each(|cell| grid.push(cell));
        grid.end_row(lines.line_at(offset + blank))?;
    }
    Ok(grid)
}

/// A quote that is never closed turns the rows below it into one cell.
fn refuse_swallowed_rows(grid: &Grid, delimiter: u8) -> Result<(), ReadError> {
    let holds_row = |cell: &str| {
        let Some(end) = cell.bytes().position(|byte| byte == b'\n' || byte == b'\r') else {
            return false;
        };
        let Ok(inner) = split(sample(&cell[end..]), delimiter, 2) else {
            return false;
        };
        inner
            .records(0..inner.len())
            .any(|record| record.len() > 2 && record.date_beside_number().is_some())
    };
    match grid
        .records(0..grid.len())
        .find(|record| record.cells().any(holds_row))
    {
        Some(record) => Err(ReadError::at(
            record.line,
            "a quotation mark is opened and never closed".to_owned(),
        )),
        None => Ok(()),
    }
}
