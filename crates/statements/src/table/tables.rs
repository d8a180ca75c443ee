//! Gathers the sections that share a header into tables.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::grid::{Grid, MAX_COLUMNS, Record};
use super::sections::{Section, sections};
use crate::Format;
use crate::builder::StatementBuilder;
use crate::skip_reason::SkipReason;
use crate::words::HEADERS;
use crate::words::sense::{PAYEE, TEXT};

/// The sections that share a header.
pub struct Table<'a> {
    /// At least one.
    pub sections: Vec<Section<'a>>,
    /// A first guess, made before the columns are known.
    pub likely_transactions: Vec<Record<'a>>,
    /// A row with more cells has a separator inside one of them.
    pub width: usize,
    /// No other table in the file has transactions.
    pub is_alone: bool,
}

/// The file's tables, the main one first. Titles and repeated headers are listed as skipped.
pub fn find<'a>(
    grids: &'a [Grid],
    format: Format,
    builder: &mut StatementBuilder<'_>,
) -> Vec<Table<'a>> {
    let mut groups: Vec<Vec<Section<'a>>> = Vec::new();
    let mut group_by_header = HashMap::new();
    for grid in grids {
        let sections = sections(grid);
        skip_titles_and_headers(grid, &sections, builder);
        for section in sections {
            let group = *group_by_header.entry(section.key()).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(section);
        }
    }

    let mut tables: Vec<Table<'a>> = groups
        .into_iter()
        .map(|sections| Table::new(sections, format))
        .collect();
    tables.sort_by_key(|table| Reverse((table.likely_transactions.len(), table.has_description())));
    if let Some((main, others)) = tables.split_first_mut() {
        main.is_alone = others
            .iter()
            .all(|table| table.likely_transactions.is_empty());
    }
    tables
}

fn skip_titles_and_headers(
    grid: &Grid,
    sections: &[Section<'_>],
    builder: &mut StatementBuilder<'_>,
) {
    let titles_end = sections
        .first()
        .map_or(grid.len(), |first| first.header.start);
    for record in grid.records_in(0..titles_end) {
        builder.skip(record.line, SkipReason::Title);
    }
    for section in sections.iter().skip(1) {
        for record in grid.records_in(section.header.clone()) {
            builder.skip(record.line, SkipReason::Header);
        }
    }
}

impl<'a> Table<'a> {
    fn new(sections: Vec<Section<'a>>, format: Format) -> Self {
        let names = &sections[0].names;
        let transactions = likely_transactions(&sections);
        let width = if format != Format::Csv {
            let lengths = transactions.iter().map(|record| record.len());
            lengths.max().unwrap_or(0)
        } else if names.is_empty() {
            usual_length(&transactions)
        } else {
            length_with_trailing_separator(&transactions).unwrap_or(0)
        };
        Self {
            width: width.max(names.len()),
            sections,
            likely_transactions: transactions,
            is_alone: false,
        }
    }

    /// Empty when the table has no header.
    pub fn names(&self) -> &[String] {
        &self.sections[0].names
    }

    /// Every row under a header.
    pub fn records(&self) -> impl Iterator<Item = Record<'a>> {
        self.sections.iter().flat_map(Section::records)
    }

    /// Whether a header names a payee or a description.
    pub fn has_description(&self) -> bool {
        self.names()
            .iter()
            .any(|name| HEADERS.sense(name).any(TEXT | PAYEE))
    }
}

fn likely_transactions<'a>(sections: &[Section<'a>]) -> Vec<Record<'a>> {
    let records = sections.iter().flat_map(Section::records);
    let dated: Vec<Record<'a>> = records
        .clone()
        .filter(|record| record.has_date_and_number())
        .collect();
    if dated.len() * 4 >= records.clone().count() {
        return dated;
    }
    // So few rows have a plain date that the dates may be bare numbers, or have no year.
    let has_two_values = |record: &Record<'_>| {
        let with_digits = record
            .filled()
            .filter(|cell| cell.contains(char::is_numeric));
        with_digits.count() > 1
    };
    let with_values: Vec<Record<'a>> = records.filter(has_two_values).collect();
    if with_values.len() > dated.len() * 2 {
        with_values
    } else {
        dated
    }
}

/// The number of cells that most rows have, or on a tie the smallest.
fn usual_length(records: &[Record<'_>]) -> usize {
    let mut rows_by_length = [0; MAX_COLUMNS + 1];
    for record in records {
        rows_by_length[record.len()] += 1;
    }
    (0..=MAX_COLUMNS)
        .max_by_key(|&length| (rows_by_length[length], Reverse(length)))
        .unwrap_or(0)
}

/// Rows that end in a separator are longer than their header, though nothing is wrong with them.
fn length_with_trailing_separator(records: &[Record<'_>]) -> Option<usize> {
    let shortest = records.iter().min_by_key(|record| record.len())?;
    let last_cell = shortest.cell(shortest.len() - 1);
    last_cell.is_empty().then_some(shortest.len())
}
