//! A chart specification and its rows, drawn as SVG.
//!
//! [`Chart::new`] checks the rows and [`Chart::svg`] draws them. The SVG carries its light look in
//! presentation attributes and has no ids or `style` attributes, so any number of charts can be
//! inlined in a page with a strict content security policy. [`CSS`] adds dark colours and hover.

mod canvas;
mod data;
mod donut;
mod error;
mod horizontal;
mod marks;
mod number;
mod scale;
mod spec;
mod text;
mod time;
mod vertical;

pub use error::ChartError;
pub use number::NumberFormat;
pub use spec::{Kind, Size, Spec, Style};

use canvas::Canvas;
use data::Data;

/// Dark colours and hover emphasis, for the stylesheet of a page that inlines charts.
pub const CSS: &str = include_str!("chart.css");

/// The most distinct x values when they are not dates.
pub const MAX_CATEGORIES: usize = 60;
/// The most distinct x values when they are dates.
pub const MAX_TIME_POINTS: usize = 2_000;
/// The most series, or slices of a donut: one for each colour.
pub const MAX_SERIES: usize = canvas::PALETTE.len();
/// The largest value, of either sign.
pub const MAX_MAGNITUDE: f64 = 1e18;

/// Rows that are known to be drawable.
#[derive(Debug, Clone)]
pub struct Chart {
    kind: Kind,
    title: String,
    data: Data,
}

impl Chart {
    /// Checks a query's result against `spec`. A NULL value is a gap; numbers may be decimal text.
    pub fn new(
        spec: &Spec,
        columns: &[String],
        rows: &[Vec<serde_json::Value>],
    ) -> Result<Chart, ChartError> {
        let data = Data::new(spec, columns, rows)?;
        let kind = match (spec.kind, data.series.len()) {
            (Kind::GroupedBar | Kind::StackedBar, 1) => Kind::Bar,
            (Kind::Bar, 2..) => Kind::GroupedBar,
            (kind, _) => kind,
        };
        if kind == Kind::Donut {
            donut::check(&data)?;
        }
        let title = spec.title.as_deref().map(text::clean);
        let title = title.filter(|title| !title.is_empty());
        Ok(Chart {
            kind,
            title: title.unwrap_or_else(|| data.default_title()),
            data,
        })
    }

    /// The kind drawn: bars are grouped when there are several series and plain when there is one.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The spec's title, or one made from the column names. It holds no cell values.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// How many distinct x values are drawn.
    pub fn point_count(&self) -> usize {
        self.data.labels.len()
    }

    pub fn series_count(&self) -> usize {
        self.data.series.len()
    }

    /// One `<svg>` element, valid both as a file and inside HTML.
    pub fn svg(&self, style: &Style) -> String {
        let (data, kind) = (&self.data, self.kind);
        let mut canvas = Canvas::new(style);
        if style.show_title {
            canvas.heading(&self.title);
        }
        if data.series.len() > 1 || data.split_by_column {
            canvas.legend(data.series.iter().map(|series| series.name.as_str()));
        }
        match kind {
            Kind::Donut => donut::draw(&mut canvas, data),
            Kind::Line | Kind::Area => vertical::draw(&mut canvas, data, kind),
            _ if vertical::suits_bars(&canvas, data, kind) => {
                vertical::draw(&mut canvas, data, kind)
            }
            _ => horizontal::draw(&mut canvas, data, kind),
        }
        canvas.finish(&self.title, kind)
    }
}
