//! A chart of amounts, drawn for wide and for narrow screens.

use askama::Template;
use charts::{Chart, Kind, Size, Spec, Style};
use ledger::{Currency, Money};
use serde_json::Value;

use crate::page::Page;

const X_COLUMN: &str = "x";

#[derive(Template)]
#[template(path = "insights/plot.html")]
pub struct Plot {
    /// The wide and the narrow SVG, unless there is nothing to draw.
    sizes: Option<(String, String)>,
}

pub struct PlotData {
    spec: Spec,
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl PlotData {
    pub fn new(kind: Kind, title: &str, series: &[&str]) -> Self {
        let spec = Spec {
            kind,
            x: X_COLUMN.into(),
            y: series.join(","),
            series: None,
            title: Some(title.into()),
        };
        let mut columns = vec![X_COLUMN.to_owned()];
        columns.extend(series.iter().map(ToString::to_string));
        Self {
            spec,
            columns,
            rows: Vec::new(),
        }
    }

    /// One amount for each series, in their order.
    pub fn add(&mut self, x: impl ToString, amounts: &[Option<Money>]) {
        let mut row = vec![Value::from(x.to_string())];
        for amount in amounts {
            row.push(amount.map(Money::to_major).into());
        }
        self.rows.push(row);
    }

    pub fn draw(&self, currency: Currency, page: &Page) -> Plot {
        let Ok(chart) = Chart::new(&self.spec, &self.columns, &self.rows) else {
            return Plot { sizes: None };
        };
        let svg = |size| {
            chart.svg(&Style {
                format: finance_tools::number_format(currency, &page.user.locale),
                size,
                show_title: false,
                standalone: false,
            })
        };
        Plot {
            sizes: Some((svg(Size::Wide), svg(Size::Narrow))),
        }
    }
}
