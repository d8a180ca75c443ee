//! Runs a chart's query, checks that its rows can be drawn, and stores them.

use agent::{Output, ReadTool, ToolContext, ToolError};
use charts::{Chart, ChartError, Spec};
use reports::{Query, Reports, Snapshot, Unit};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::artifact::ChartArtifact;
use super::format::format_for;
use crate::tools::arguments::given;
use crate::tools::hints::{empty_hint, for_error};
use crate::tools::sql::{COVERS, in_sandbox};

const MAX_ROWS: usize = charts::MAX_TIME_POINTS * charts::MAX_SERIES;
const MAX_BYTES: usize = 2 << 20;

pub(crate) struct RenderChart(pub Reports);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    query: String,
    /// bar, grouped_bar, stacked_bar, line, area or donut
    chart_type: String,
    /// Column of labels or dates
    x: String,
    /// Column of numbers
    y: String,
    /// Column that splits rows into series
    series: Option<String>,
    title: Option<String>,
}

impl ReadTool for RenderChart {
    const NAME: &str = "render_chart";
    const DESCRIPTION: &str = "Show the user a chart of a query's rows. You get no values back.";
    type Arguments = Arguments;

    async fn run(&self, context: &ToolContext, arguments: Arguments) -> Result<Output, ToolError> {
        let spec = Spec {
            kind: arguments.chart_type.parse().map_err(refusal)?,
            x: arguments.x,
            y: arguments.y,
            series: given(arguments.series),
            title: arguments.title,
        };
        let locale = context.user.locale.clone();
        in_sandbox(&self.0, context, move |snapshot| {
            render(snapshot, arguments.query, spec, &locale)
        })
        .await
    }
}

fn render(snapshot: &Snapshot, sql: String, spec: Spec, locale: &str) -> Result<Output, ToolError> {
    let query = Query::new(sql).max_rows(MAX_ROWS).max_bytes(MAX_BYTES);
    let result = snapshot
        .query(&query)
        .map_err(|error| for_error(snapshot, &query, error))?;
    if result.truncated {
        let message = format!(
            "The query gave {} rows, too much to draw in full. Aggregate with GROUP BY, and select \
             only the columns to draw.",
            result.row_count
        );
        return Err(ToolError::new("too_many_rows", message).for_user("There is too much to draw."));
    }
    let chart = match Chart::new(&spec, &result.columns, &result.rows) {
        Ok(chart) => chart,
        Err(error @ ChartError::Empty) => {
            let error = refusal(error).for_user("There is nothing to draw.");
            return Err(error.with("hint", empty_hint(snapshot, &query)?));
        }
        Err(error) => return Err(refusal(error)),
    };
    let catalog = snapshot.catalog();
    let analysis = reports::analyze(&query.sql, catalog.home());
    let units = analysis.units(&result.columns);
    let y_indexes = charts::find_ys(&result.columns, &spec.y).map_err(refusal)?;
    let y_units: Vec<Option<Unit>> = y_indexes.into_iter().map(|index| units[index]).collect();
    let format = format_for(&y_units, catalog, locale)?;
    let receipt = json!({
        "title": chart.title(),
        "chartType": chart.kind(),
        "points": chart.point_count(),
        COVERS: snapshot.scope_of(&query).map(|scope| scope.words),
        "note": "The user sees the chart. Quote figures only from run_sql.",
    });
    let artifact = ChartArtifact {
        title: chart.title().to_owned(),
        query: query.sql,
        columns: result.columns,
        rows: result.rows,
        spec,
        format,
    };
    Ok(Output::new(receipt).with_artifact(&artifact))
}

fn refusal(error: ChartError) -> ToolError {
    ToolError::new(error.code(), error).for_user("These rows do not fit that kind of chart.")
}
