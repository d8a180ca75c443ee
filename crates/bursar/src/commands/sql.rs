//! `bursar sql`.

use std::io::{BufWriter, Write};

use anyhow::Result;
use clap::Args;
use finance_tools::reports_with_questions;
use reports::{Query, QueryResult};
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::invocation::Invocation;
use crate::terminal::printable;

const MAX_ROWS: usize = 250_000;
const MAX_BYTES: usize = 128 << 20;

#[derive(Args)]
pub struct Sql {
    /// One SELECT, in SQLite's dialect
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// Print {"columns", "rows", "truncated"}
    #[arg(long)]
    json: bool,
}

impl Sql {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let (ledger, user) = invocation.open().await?;
        let query = Query::new(self.query)
            .max_rows(MAX_ROWS)
            .max_bytes(MAX_BYTES);
        let result = reports_with_questions(ledger).query(&user, query).await?;
        if result.truncated {
            eprintln!(
                "Showing {} of {} rows.",
                result.rows.len(),
                result.row_count
            );
        }
        let mut out = BufWriter::new(std::io::stdout().lock());
        if self.json {
            write_json(&mut out, &result)?;
        } else {
            write_table(&mut out, &result)?;
        }
        Ok(out.flush()?)
    }
}

#[derive(Serialize)]
struct JsonResult<'a> {
    columns: &'a [String],
    rows: &'a [Vec<Value>],
    truncated: bool,
}

fn write_json(out: &mut impl Write, result: &QueryResult) -> std::io::Result<()> {
    let json = JsonResult {
        columns: &result.columns,
        rows: &result.rows,
        truncated: result.truncated,
    };
    serde_json::to_writer(&mut *out, &json)?;
    writeln!(out)
}

fn write_table(out: &mut impl Write, result: &QueryResult) -> std::io::Result<()> {
    let header: Vec<Value> = result.columns.iter().cloned().map(Value::from).collect();
    let rows: Vec<&Vec<Value>> = std::iter::once(&header).chain(&result.rows).collect();
    let layouts: Vec<ColumnLayout> = (0..header.len())
        .map(|column| ColumnLayout::fitting(rows.iter().map(|row| &row[column])))
        .collect();
    for row in rows {
        let cells: Vec<String> = row
            .iter()
            .zip(&layouts)
            .map(|(value, layout)| layout.pad(value))
            .collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

#[derive(Default)]
struct ColumnLayout {
    /// In cells of the terminal, of which some characters take two.
    width: usize,
    has_numbers: bool,
}

impl ColumnLayout {
    fn fitting<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        let mut layout = Self::default();
        for value in values {
            layout.width = layout.width.max(cell_text(value).width());
            layout.has_numbers |= value.is_number();
        }
        layout
    }

    /// Numbers line up on the right, and text on the left.
    fn pad(&self, value: &Value) -> String {
        let text = cell_text(value);
        let padding = " ".repeat(self.width - text.width());
        if self.has_numbers {
            padding + &text
        } else {
            text + &padding
        }
    }
}

fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => printable(text),
        number => number.to_string(),
    }
}
