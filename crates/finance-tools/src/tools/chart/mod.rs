//! `render_chart`. Its rows go into an artifact for the user, and never to the model.

mod unit;

use agent::{Output, ReadTool, ToolContext, ToolError};
use charts::{Chart, ChartError, Kind, NumberFormat, Size, Spec, Style};
use ledger::{Currency, Locale};
use reports::Reports;
use reports::{Query, Snapshot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tools::arguments::given;
use crate::tools::failure::tool_error;
use crate::tools::hints::empty_hint;
use crate::tools::sql::in_sandbox;
use unit::Unit;

const MAX_ROWS: usize = charts::MAX_TIME_POINTS * charts::MAX_SERIES;
const MAX_BYTES: usize = 2 << 20;

/// A chart as it is stored. It draws the same whatever happens to the ledger later.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChartArtifact {
    pub title: String,
    pub query: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    pub spec: Spec,
    /// How the values in the `y` columns are written.
    pub format: NumberFormat,
}

impl agent::Artifact for ChartArtifact {
    const KIND: &str = "chart";
    const PREDATES_KINDS: bool = true;
}

impl ChartArtifact {
    /// A standalone chart is a file of its own, with its title and colours inside it. Empty if the
    /// rows cannot be drawn, which `render_chart` never stores.
    pub fn svg(&self, size: Size, standalone: bool) -> String {
        let style = Style {
            format: self.format.clone(),
            size,
            show_title: standalone,
            standalone,
        };
        let chart = Chart::new(&self.spec, &self.columns, &self.rows);
        chart.map(|chart| chart.svg(&style)).unwrap_or_default()
    }
}

/// How a chart writes amounts of `currency` for a BCP 47 `locale` such as `de-DE`.
pub fn number_format(currency: Currency, locale: &str) -> NumberFormat {
    let style = Locale::new(locale).money_style(currency);
    let decimals = style.decimals as u8;
    NumberFormat {
        prefix: style.prefix,
        suffix: style.suffix,
        decimals,
        ..plain_format(locale)
    }
}

fn plain_format(locale: &str) -> NumberFormat {
    let locale = Locale::new(locale);
    NumberFormat {
        group_separator: locale.group_mark.into(),
        decimal_separator: locale.decimal_mark.into(),
        ..NumberFormat::default()
    }
}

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
        let Arguments {
            query,
            chart_type,
            x,
            y,
            series,
            title,
        } = arguments;
        let kind: Kind = chart_type.parse().map_err(refusal)?;
        let spec = Spec {
            kind,
            x,
            y,
            series: given(series),
            title,
        };
        let locale = context.user.locale.clone();
        in_sandbox(&self.0, context, move |snapshot| {
            render(snapshot, query, spec, &locale)
        })
        .await
    }
}

fn render(snapshot: &Snapshot, sql: String, spec: Spec, locale: &str) -> Result<Output, ToolError> {
    let query = Query::new(sql).max_rows(MAX_ROWS).max_bytes(MAX_BYTES);
    let result = snapshot.query(&query).map_err(tool_error)?;
    if result.truncated {
        let message = format!(
            "The query gave {} rows, too much to draw in full. Aggregate with GROUP BY, and select \
             only the columns to draw.",
            result.row_count
        );
        return Err(ToolError::new("too_many_rows", message));
    }
    let chart = match Chart::new(&spec, &result.columns, &result.rows) {
        Ok(chart) => chart,
        Err(error @ ChartError::Empty) => {
            return Err(refusal(error).with("hint", empty_hint(snapshot, &query)?));
        }
        Err(error) => return Err(refusal(error)),
    };
    let format = match Unit::of(&spec.y, &query.sql, snapshot.catalog())? {
        Unit::Money => number_format(snapshot.catalog().home(), locale),
        Unit::Percent => NumberFormat {
            suffix: "%".into(),
            ..plain_format(locale)
        },
        Unit::Plain => plain_format(locale),
    };
    let receipt = json!({
        "title": chart.title(),
        "chartType": chart.kind(),
        "points": chart.point_count(),
        "note": "The user sees the chart. Quote figures only from run_sql.",
    });
    let (title, columns, rows) = (chart.title().to_owned(), result.columns, result.rows);
    let artifact = ChartArtifact {
        title,
        query: query.sql,
        columns,
        rows,
        spec,
        format,
    };
    Ok(Output::new(receipt).with_artifact(&artifact))
}

fn refusal(error: ChartError) -> ToolError {
    ToolError::new(error.code(), error)
}
