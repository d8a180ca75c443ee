//! Tables: CSV, workbooks and HTML. A file is cut into sections at its headers, and the sections
//! that share a header are read together.

mod accounts;
mod balance;
pub mod blocks;
mod columns;
pub mod delimited;
mod entries;
mod grid;
mod layout;
pub mod markup;
mod profile;
mod reading;
mod sections;
mod sign;
pub mod split_dates;
pub mod two_sided;
mod unnamed;
pub mod workbook;

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::findings::Findings;
use crate::text::{fold, quote};
use crate::words::{HEADERS, PAYEE, TEXT};
use crate::{Columns, Format, Need, Options, Question, ReadError, Role, Statement, TableView};
use grid::{Grid, Record};
use layout::Layout;
use profile::Profile;
use sections::Section;

const SAMPLES_SHOWN: usize = 5;
/// Rows that are enough to tell what named columns hold. Unnamed ones are judged by all rows.
const ROWS_TO_PROFILE: usize = 200;
const MAX_TABLES: usize = 20;

/// The sections that share a header.
struct Table<'a> {
    sections: Vec<Section<'a>>,
    /// The rows that look like transactions.
    records: Vec<Record<'a>>,
    /// A row with more cells has a separator inside one of them.
    width: usize,
    /// No other table in the file has rows.
    is_alone: bool,
}

pub fn read(grids: &[Grid], format: Format, options: &Options) -> Result<Statement, ReadError> {
    let mut findings = Findings::new(options);
    let mut by_header = Vec::<Vec<Section<'_>>>::new();
    let mut places = HashMap::new();
    for grid in grids {
        let sections = sections::sections(grid);
        let titles = sections
            .first()
            .map_or(grid.len(), |first| first.header.start);
        grid.records(0..titles)
            .for_each(|record| findings.skip(record.line, "a title or note"));
        for section in sections {
            if !section.is_first {
                grid.records(section.header.clone())
                    .for_each(|record| findings.skip(record.line, "a header"));
            }
            let place = *places.entry(section.key()).or_insert(by_header.len());
            by_header.resize_with(by_header.len().max(place + 1), Vec::new);
            by_header[place].push(section);
        }
    }
    let mut tables: Vec<Table<'_>> = by_header
        .into_iter()
        .map(|sections| Table::new(sections, format))
        .collect();
    tables.sort_by_key(|table| Reverse((table.records.len(), table.names_text())));
    if let [main, others @ ..] = &mut tables[..] {
        main.is_alone = others.iter().all(|table| table.records.is_empty());
    }
    let Some((main, others)) = tables.split_first().filter(|_| tables.len() <= MAX_TABLES) else {
        return Err(if grids.iter().all(|grid| grid.len() == 0) {
            ReadError::Empty
        } else {
            ReadError::NotAStatement
        });
    };
    let (layout, view) = main.read(options.columns.as_ref(), options, &mut findings)?;
    for table in others {
        if table.names_text() && !table.records.is_empty() {
            table
                .read(None, options, &mut findings)
                .map_err(|error| match error {
                    ReadError::Needs { questions, .. } => ReadError::Needs {
                        questions,
                        layout: layout.clone(),
                        table: Some(Box::new(view.clone())),
                    },
                    other => other,
                })?;
        } else {
            table.rows().for_each(|record| {
                findings.skip(record.line, "in a table that does not list transactions")
            });
            if let [first, _, ..] = table.records[..] {
                findings.warn(format!(
                    "The table at line {} has no description column, and was left out.",
                    first.line
                ));
            }
        }
    }
    findings.finish(format, layout, Some(view))
}

impl<'a> Table<'a> {
    fn new(sections: Vec<Section<'a>>, format: Format) -> Self {
        let names = &sections[0].names;
        let rows = || sections.iter().flat_map(Section::rows);
        let mut records: Vec<Record<'a>> = rows()
            .filter(|record| record.date_beside_number().is_some())
            .collect();
        // Dates may be bare numbers, which only the header reveals.
        if records.len() * 4 < rows().count() {
            let valued: Vec<_> = rows()
                .filter(|record| {
                    record
                        .filled()
                        .filter(|cell| cell.contains(char::is_numeric))
                        .count()
                        > 1
                })
                .collect();
            records = if valued.len() > records.len() * 2 {
                valued
            } else {
                records
            };
        }
        let lengths = || records.iter().map(|record| record.len());
        let width = if format != Format::Csv {
            lengths().max().unwrap_or(0)
        } else if names.is_empty() {
            let mut counts = [0; grid::MAX_COLUMNS + 1];
            lengths().for_each(|length| counts[length] += 1);
            (0..counts.len())
                .max_by_key(|&length| (counts[length], Reverse(length)))
                .unwrap_or(0)
        } else {
            let shortest = records.iter().min_by_key(|record| record.len());
            shortest
                .filter(|record| record.cell(record.len() - 1).is_empty())
                .map_or(0, |record| record.len())
        };
        Self {
            width: width.max(names.len()),
            sections,
            records,
            is_alone: false,
        }
    }

    fn names(&self) -> &[String] {
        &self.sections[0].names
    }

    fn rows(&self) -> impl Iterator<Item = Record<'a>> {
        self.sections.iter().flat_map(Section::rows)
    }

    /// With no header, a balance may be just a date, an amount and an account number.
    fn is_stub(&self, record: Record<'_>) -> bool {
        self.names().is_empty()
            && record.len() * 2 <= self.width
            && record
                .filled()
                .all(|cell| cell.starts_with(|c: char| !c.is_alphabetic()))
            && record.date_beside_number().is_some()
    }

    fn names_text(&self) -> bool {
        self.names()
            .iter()
            .any(|name| HEADERS.sense(name).any(TEXT | PAYEE))
    }

    /// Adds the table's rows to `findings`, and returns its fingerprint and preview.
    fn read(
        &self,
        chosen: Option<&Columns>,
        options: &Options,
        findings: &mut Findings<'_>,
    ) -> Result<(String, TableView), ReadError> {
        if self.records.is_empty() {
            return Err(if self.names_text() {
                ReadError::NoTransactions
            } else {
                ReadError::NotAStatement
            });
        }
        let mut header = self.names().to_vec();
        header.resize(self.width, String::new());
        let mut sample: Vec<Record<'_>> = self
            .records
            .iter()
            .copied()
            .filter(|record| record.len() <= self.width)
            .collect();
        if sample.is_empty() {
            sample.clone_from(&self.records);
        }
        if sections::names_date_and_money(&header) {
            sample = sample
                .iter()
                .copied()
                .step_by(sample.len().div_ceil(ROWS_TO_PROFILE))
                .collect();
        }
        let mut profiles: Vec<Profile> = header
            .iter()
            .enumerate()
            .map(|(at, name)| Profile::new(at, name, &sample))
            .collect();
        profile::mark_foreign(&mut profiles);
        let detected = columns::detect(&profiles, &sample);
        let is_doubtful = chosen.is_none() && detected.is_doubtful;
        let layout = Layout::new(
            &profiles,
            chosen.map_or(detected.roles, |columns| columns.0.clone()),
        );

        let shown = |record: &Record<'_>| {
            (0..self.width)
                .map(|at| record.cell(at).to_owned())
                .collect()
        };
        let samples = self.records.iter().take(SAMPLES_SHOWN).map(shown).collect();
        let fingerprint = fingerprint(&header, &profiles);
        let mut view = TableView {
            header,
            samples,
            columns: Columns(layout.roles.clone()),
        };
        let has_money = [Role::Amount, Role::MoneyOut, Role::MoneyIn]
            .into_iter()
            .any(|role| layout.has(role));
        let is_unexplained = chosen.is_none()
            && !sections::names_date_and_money(&view.header)
            && !layout.has(Role::Payee)
            && !layout.has(Role::Balance);
        let outcome = if layout.has(Role::Date) && has_money && !is_doubtful && !is_unexplained {
            reading::read(self, &layout, chosen.is_some(), options, findings)?
        } else {
            Err(vec![self.columns_question(&layout)])
        };
        match outcome {
            Ok(fee_column) => {
                fee_column
                    .into_iter()
                    .for_each(|at| view.columns.0[at] = Role::Fee);
                Ok((fingerprint, view))
            }
            Err(questions) => Err(ReadError::Needs {
                questions,
                layout: fingerprint,
                table: Some(Box::new(view)),
            }),
        }
    }

    fn columns_question(&self, layout: &Layout<'_>) -> Question {
        let first = self.records[0];
        let cells: Vec<String> = first.filled().take(8).map(quote).collect();
        let wanted = if layout.has(Role::Date) {
            "amount"
        } else {
            "date, with its day, month and year"
        };
        Question {
            need: Need::Columns,
            message: format!(
                "Which column holds the {wanted}? Line {} has {}.",
                first.line,
                cells.join(", ")
            ),
        }
    }
}

/// A hash (FNV-1a, which never changes) of the header, or else of the number of columns and where the dates are.
fn fingerprint(header: &[String], profiles: &[Profile]) -> String {
    let named = header.iter().rposition(|name| !name.is_empty());
    let parts: Vec<String> = match named {
        Some(last) => header[..=last].iter().map(|name| fold(name)).collect(),
        None => profiles
            .iter()
            .map(|column| column.is_dates().to_string())
            .collect(),
    };
    let hash = parts
        .join("|")
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
    format!("table-{hash:016x}")
}
