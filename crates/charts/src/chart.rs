//! A chart whose rows have been checked, and the choice of how to draw it.

use crate::canvas::Canvas;
use crate::data::Data;
use crate::{ChartError, Kind, Spec, Style, donut, horizontal, text, vertical};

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
        let mut title = text::clean(spec.title.as_deref().unwrap_or_default());
        if title.is_empty() {
            title = data.default_title();
        }
        Ok(Chart { kind, title, data })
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

    /// One `<svg>` element, valid both as a file and inside HTML.
    pub fn svg(&self, style: &Style) -> String {
        let data = &self.data;
        let mut canvas = Canvas::new(style);
        if style.show_title {
            canvas.heading(&self.title);
        }
        if data.series.len() > 1 || data.split_by_column {
            canvas.legend(data.series.iter().map(|series| series.name.as_str()));
        }
        if self.kind == Kind::Donut {
            donut::draw(&mut canvas, data);
        } else if self.kind.is_line() || vertical::suits_bars(&canvas, data, self.kind) {
            vertical::draw(&mut canvas, data, self.kind);
        } else {
            horizontal::draw(&mut canvas, data, self.kind);
        }
        canvas.finish(&self.title, self.kind)
    }
}
