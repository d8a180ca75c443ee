//! The query and the data behind a chart or a figure, in a dialog.

use agent::{Call, Event};
use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use axum::routing::get;
use finance_tools::figures;
use serde::Deserialize;
use serde_json::Value;
use store::User;

use super::chart::load_chart;
use crate::page::html;
use crate::{App, Error, Result, Routes};

const MIN_DECIMAL_PLACES: usize = 2;

pub fn routes() -> Routes {
    Routes::new()
        .route("/charts/{id}/data", get(chart_data))
        .route("/chat/{id}/sources/{reply}/{call}", get(figure_source))
        .route("/chat/{id}/workings/{reply}/{figure}", get(figure_working))
}

#[derive(Template, Default)]
#[template(path = "chat/evidence.html")]
struct Evidence {
    title: String,
    query: String,
    columns: Vec<Column>,
    rows: Vec<Vec<Value>>,
    /// A result that is not a table.
    other: String,
    marked: MarkedCell,
}

async fn chart_data(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Html<String>> {
    let chart = load_chart(&app, user.id, &id).await?;
    html(Evidence {
        title: chart.title,
        query: chart.query,
        ..Evidence::of_table(chart.columns, chart.rows)
    })
}

async fn figure_source(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, reply, call)): Path<(String, usize, usize)>,
    Query(marked): Query<MarkedCell>,
) -> Result<Html<String>> {
    let log = app.agent.thread(user.id, &id).await?.log;
    let exchange = log
        .exchanges(reply..log.events().len())
        .into_iter()
        .find(|exchange| exchange.reply == reply && exchange.index == call)
        .ok_or_else(|| Error::not_found("result"))?;
    let result = exchange.result.ok_or_else(|| Error::not_found("result"))?;
    html(Evidence {
        title: "Where this figure comes from".into(),
        query: query_of(&exchange.call),
        marked,
        ..Evidence::of_output(&result.output())
    })
}

#[derive(Template)]
#[template(path = "chat/working.html")]
struct Working<'a> {
    working: String,
    figure: &'a str,
}

async fn figure_working(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, reply, figure)): Path<(String, usize, usize)>,
) -> Result<Html<String>> {
    let log = app.agent.thread(user.id, &id).await?.log;
    let figures = match log.events().get(reply).map(|event| &**event) {
        Some(Event::Reply(reply)) => figures::stored(reply),
        _ => Vec::new(),
    };
    let working = figures.get(figure).and_then(|figure| {
        Some(Working {
            working: figure.working()?,
            figure: &figure.text,
        })
    });
    html(working.ok_or_else(|| Error::not_found("figure"))?)
}

/// The SQL of a call, or else the call itself.
fn query_of(call: &Call) -> String {
    match call.arguments.get("query").and_then(Value::as_str) {
        Some(query) => query.to_owned(),
        None => format!("{}({})", call.name, Value::from(call.arguments.clone())),
    }
}

impl Evidence {
    fn of_table(names: Vec<String>, rows: Vec<Vec<Value>>) -> Self {
        let columns = names
            .into_iter()
            .enumerate()
            .map(|(index, name)| Column::new(name, index, &rows))
            .collect();
        Self {
            columns,
            rows,
            ..Self::default()
        }
    }

    fn of_output(output: &Value) -> Self {
        #[derive(Deserialize)]
        struct Table {
            columns: Vec<String>,
            rows: Vec<Vec<Value>>,
        }

        match Table::deserialize(output) {
            Ok(table) => Self::of_table(table.columns, table.rows),
            Err(_) => Self {
                other: format!("{output:#}"),
                ..Self::default()
            },
        }
    }
}

/// Where in the table a figure was found.
#[derive(Default, Deserialize)]
struct MarkedCell {
    row: Option<usize>,
    column: Option<usize>,
}

impl MarkedCell {
    fn is_row(&self, index: &usize) -> bool {
        self.row == Some(*index)
    }

    fn is_column(&self, index: &usize) -> bool {
        self.column == Some(*index)
    }
}

struct Column {
    name: String,
    is_numeric: bool,
    /// If any value has a fraction, all get as many places, so that they line up.
    places: Option<usize>,
}

impl Column {
    fn new(name: String, index: usize, rows: &[Vec<Value>]) -> Self {
        let numbers: Vec<f64> = rows
            .iter()
            .filter_map(|row| row.get(index)?.as_f64())
            .collect();
        let most_places = numbers.iter().copied().filter_map(decimal_places).max();
        Self {
            name,
            is_numeric: !numbers.is_empty(),
            places: most_places.map(|places| places.max(MIN_DECIMAL_PLACES)),
        }
    }

    fn show(&self, value: &Value) -> String {
        if let Some(number) = value.as_f64()
            && let Some(places) = self.places
        {
            return format!("{number:.places$}");
        }
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

/// `None` for a whole number.
fn decimal_places(number: f64) -> Option<usize> {
    let written = number.to_string();
    let (_whole, fraction) = written.split_once('.')?;
    Some(fraction.len())
}
