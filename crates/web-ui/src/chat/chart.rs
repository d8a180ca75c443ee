//! A chart in the chat, and the data behind a chart or a figure.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};
use charts::Size;
use finance_tools::ChartArtifact;
use serde::Deserialize;
use serde_json::Value;
use store::{User, UserId};

use crate::page::{Page, download, html};
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/charts/{id}", get(chart_page))
        .route("/charts/{id}/data", get(chart_data))
        .route("/charts/{id}/data.csv", get(chart_csv))
        .route("/chat/{id}/sources/{reply}/{call}", get(figure_source))
}

pub async fn load_chart(app: &App, user: UserId, id: &str) -> Result<ChartArtifact> {
    serde_json::from_value(app.agent.artifact(user, id).await?).map_err(Error::internal)
}

#[derive(Template)]
#[template(path = "chat/chart.html")]
pub struct ChartView {
    id: String,
    chart: ChartArtifact,
}

impl ChartView {
    pub async fn load(app: &App, user: UserId, id: &str) -> Result<Self> {
        Ok(Self {
            id: id.to_owned(),
            chart: load_chart(app, user, id).await?,
        })
    }
}

/// For a chart drawn outside a chat.
#[derive(Template)]
#[template(path = "chat/chart_page.html")]
struct ChartPage {
    page: Page,
    view: ChartView,
}

async fn chart_page(
    State(app): State<App>,
    page: Page,
    Path(id): Path<String>,
) -> Result<Html<String>> {
    html(ChartPage {
        view: ChartView::load(&app, page.user.id, &id).await?,
        page,
    })
}

/// A query and what it returned, in a dialog.
#[derive(Template)]
#[template(path = "chat/evidence.html")]
struct Evidence {
    title: String,
    query: String,
    columns: Vec<Column>,
    rows: Vec<Vec<Value>>,
    /// A result that is not a table.
    other: String,
    marked: Marked,
}

#[derive(Default, Deserialize)]
struct Marked {
    row: Option<usize>,
    column: Option<usize>,
}

impl Marked {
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
    fn all(names: Vec<String>, rows: &[Vec<Value>]) -> Vec<Self> {
        let describe = |(index, name)| {
            let numbers = || {
                rows.iter()
                    .filter_map(|row: &Vec<Value>| Value::as_f64(row.get::<usize>(index)?))
            };
            let places = numbers()
                .filter_map(|number| Some(number.to_string().split_once('.')?.1.len().max(2)));
            Self {
                name,
                is_numeric: numbers().next().is_some(),
                places: places.max(),
            }
        };
        names.into_iter().enumerate().map(describe).collect()
    }

    fn show(&self, value: &Value) -> String {
        match (value, value.as_f64().zip(self.places)) {
            (_, Some((number, places))) => format!("{number:.places$}"),
            (Value::Null, _) => String::new(),
            (Value::String(text), _) => text.clone(),
            (other, _) => other.to_string(),
        }
    }
}

async fn chart_data(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Html<String>> {
    let ChartArtifact {
        title,
        query,
        columns,
        rows,
        ..
    } = load_chart(&app, user.id, &id).await?;
    html(Evidence {
        title,
        query,
        columns: Column::all(columns, &rows),
        rows,
        other: String::new(),
        marked: Marked::default(),
    })
}

async fn chart_csv(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    let chart = load_chart(&app, user.id, &id).await?;
    let csv = ledger::spreadsheet::table_csv(&chart.columns, &chart.rows);
    Ok((
        download("chart.csv"),
        [(header::CONTENT_TYPE, "text/csv; charset=utf-8")],
        csv,
    ))
}

async fn figure_source(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((id, reply, call)): Path<(String, usize, usize)>,
    Query(marked): Query<Marked>,
) -> Result<Html<String>> {
    let log = app.agent.thread(user.id, &id).await?.log;
    let exchanges = log.exchanges(reply..log.events().len());
    let exchange = exchanges
        .iter()
        .find(|exchange| (exchange.reply, exchange.index) == (reply, call))
        .ok_or(Error::not_found("result"))?;
    let output = exchange.result.ok_or(Error::not_found("result"))?.output();
    let table = Vec::deserialize(&output["columns"])
        .and_then(|columns| Ok((columns, Vec::deserialize(&output["rows"])?)));
    let other = if table.is_ok() {
        String::new()
    } else {
        format!("{output:#}")
    };
    let (columns, rows) = table.unwrap_or_default();
    let query = match exchange.call.arguments.get("query").and_then(Value::as_str) {
        Some(query) => query.to_owned(),
        None => format!(
            "{}({})",
            exchange.call.name,
            Value::from(exchange.call.arguments.clone())
        ),
    };
    html(Evidence {
        title: "Where this figure comes from".into(),
        query,
        columns: Column::all(columns, &rows),
        rows,
        other,
        marked,
    })
}
