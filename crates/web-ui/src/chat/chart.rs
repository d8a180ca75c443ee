//! A chart that a tool drew: in a chat, on its own page, and as CSV.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use charts::Size;
use finance_tools::ChartArtifact;
use store::{User, UserId};

use crate::page::{Page, html};
use crate::reply::download;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/charts/{id}", get(chart_page))
        .route("/charts/{id}/data.csv", get(chart_csv))
}

pub async fn load_chart(app: &App, user: UserId, id: &str) -> Result<ChartArtifact> {
    let chart = app.agent.artifact(user, id).await?;
    chart.ok_or_else(|| Error::not_found("chart"))
}

#[derive(Template)]
#[template(path = "chat/chart.html")]
pub struct ChartView {
    id: String,
    chart: ChartArtifact,
}

impl ChartView {
    /// `None` for an artifact that is no chart.
    pub async fn load(app: &App, user: UserId, id: &str) -> Result<Option<Self>> {
        let chart = app.agent.artifact(user, id).await?;
        Ok(chart.map(|chart| Self {
            id: id.to_owned(),
            chart,
        }))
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
    let chart = load_chart(&app, page.user.id, &id).await?;
    let view = ChartView { id, chart };
    html(ChartPage { page, view })
}

async fn chart_csv(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let chart = load_chart(&app, user.id, &id).await?;
    let csv = reports::spreadsheet::table_csv(&chart.columns, &chart.rows);
    Ok(download("chart.csv", "text/csv; charset=utf-8", csv))
}
