//! `bursar sql`.

use std::io::{BufWriter, Write};

use anyhow::Result;
use clap::Args;
use reports::{Query, QueryResult, Reports};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::Invocation;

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
        let result = Reports::new(ledger)
            .query(
                &user,
                Query::new(self.query)
                    .max_rows(MAX_ROWS)
                    .max_bytes(MAX_BYTES),
            )
            .await?;
        if result.truncated {
            eprintln!(
                "Showing {} of {} rows.",
                result.rows.len(),
                result.row_count
            );
        }
        let mut out = BufWriter::new(std::io::stdout().lock());
        if self.json {
            let rows: Value = result.rows.into_iter().map(Value::Array).collect();
            let mut json =
                json!({ "columns": result.columns, "rows": null, "truncated": result.truncated });
            json["rows"] = rows;
            writeln!(out, "{json}")?;
        } else {
            write_table(&mut out, &result)?;
        }
        Ok(out.flush()?)
    }
}

fn write_table(out: &mut impl Write, result: &QueryResult) -> std::io::Result<()> {
    // A payee must not be able to send escape codes to the terminal.
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.replace(char::is_control, " "),
        number => number.to_string(),
    };
    let header: Vec<Value> = result
        .columns
        .iter()
        .map(|name| name.as_str().into())
        .collect();
    let lines = || [&header].into_iter().chain(&result.rows);
    let layout: Vec<(usize, bool)> = (0..header.len())
        .map(|column| {
            (
                lines()
                    .map(|row| text(&row[column]).width())
                    .max()
                    .unwrap_or(0),
                lines().any(|row| row[column].is_number()),
            )
        })
        .collect();
    for row in lines() {
        let cells = row
            .iter()
            .map(text)
            .zip(&layout)
            .map(|(cell, (width, is_numeric))| {
                let padding = " ".repeat(width - cell.width());
                if *is_numeric {
                    padding + &cell
                } else {
                    cell + &padding
                }
            });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
