//! A report's table as a file, with a line for every name.

use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Response;
use axum::routing::get;
use ledger::{Money, Period};
use reports::insights::{Compared, Total};
use reports::listing::Dimension;
use reports::period_report::Flows;
use reports::spreadsheet::table_csv;
use serde_json::Value;
use store::User;

use super::loaded::Loaded;
use super::wording::{heading, kind_label, step_heading};
use crate::fields::Fields;
use crate::reply::download;
use crate::{App, Result, Routes};

pub const PATH: &str = "/reports/table.csv";

/// A line of the file: each column's name and its cell.
type Line = Vec<(String, Value)>;

pub fn routes() -> Routes {
    Routes::new().route(PATH, get(table)).heavy()
}

async fn table(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(fields): Query<Fields>,
) -> Result<Response> {
    let snapshot = app.reports.snapshot(&user).await?;
    let writing = snapshot.run(move |snapshot| {
        let loaded = Loaded::new(snapshot, &fields, usize::MAX)?;
        let name = format!("report-{}-to-{}.csv", loaded.days.from, loaded.days.to);
        Ok(download(&name, "text/csv; charset=utf-8", file(&loaded)))
    });
    writing.await?
}

fn file(loaded: &Loaded) -> Vec<u8> {
    let report = &loaded.report;
    let mut lines = Vec::new();
    if let Some(by) = loaded.address.by {
        for named in &report.breakdown.lines {
            lines.push(name_line(loaded, by, &named.name, &named.amounts));
        }
        lines.push(name_line(loaded, by, "Total", &loaded.total()));
    } else {
        for (days, flows) in &report.over_time {
            let label = report.step.label(days.from);
            lines.push(time_line(loaded, &label, *days, flows));
        }
        lines.push(time_line(loaded, "Total", loaded.days, &report.now));
        if let Some(before) = loaded.before {
            lines.push(time_line(loaded, "Compared with", before, &report.before));
        }
    }
    let columns: Vec<String> = lines[0].iter().map(|(name, _)| name.clone()).collect();
    let cells = |line: Line| line.into_iter().map(|(_, cell)| cell).collect();
    let rows: Vec<Vec<Value>> = lines.into_iter().map(cells).collect();
    table_csv(&columns, &rows)
}

fn name_line(loaded: &Loaded, by: Dimension, name: &str, amounts: &Compared) -> Line {
    let kind = kind_label(loaded.address.kind);
    let column = |days: Period| format!("{kind} {} to {}", days.from, days.to);
    let mut line: Line = vec![(heading(by).into(), name.into())];
    line.extend(amount_cells(loaded, &column(loaded.days), &amounts.now));
    if let Some(before) = loaded.before {
        let change = amounts.difference().map(Money::to_major);
        line.extend(amount_cells(loaded, &column(before), &amounts.before));
        line.push(("Change".into(), change.into()));
    }
    line.push(currency_cell(loaded));
    line
}

fn time_line(loaded: &Loaded, label: &str, days: Period, flows: &Flows) -> Line {
    let mut line: Line = vec![
        (step_heading(loaded.report.step).into(), label.into()),
        ("From".into(), days.from.to_string().into()),
        ("To".into(), days.to.to_string().into()),
    ];
    line.extend(amount_cells(loaded, "Income", &flows.income));
    line.extend(amount_cells(loaded, "Spending", &flows.spending));
    line.extend(amount_cells(loaded, "Saved", &flows.saved()));
    line.push(("Savings rate %".into(), flows.savings_rate().into()));
    line.push(currency_cell(loaded));
    line
}

/// Where the report lacks a rate, each amount has a second column for what it leaves out.
fn amount_cells(loaded: &Loaded, column: &str, total: &Total) -> Line {
    let mut cells: Line = vec![(column.into(), total.money.to_major().into())];
    if loaded.report.lacks_rates {
        // The code comes first, so that a minus sign does not start the cell.
        let written = |money: &Money| format!("{} {}", money.currency, money.decimal());
        let parts: Vec<String> = total.unconverted.iter().map(written).collect();
        cells.push((format!("{column}, not converted"), parts.join(", ").into()));
    }
    cells
}

fn currency_cell(loaded: &Loaded) -> (String, Value) {
    ("Currency".into(), loaded.contents.home.code().into())
}
