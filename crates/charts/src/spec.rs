//! What to draw and how it should look.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{ChartError, NumberFormat};

/// Which columns to draw. Names match in any letter case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    pub kind: Kind,
    /// The column of categories or dates.
    pub x: String,
    /// A numeric column, or several separated by commas for one series each.
    pub y: String,
    /// A column whose values split the rows into series.
    pub series: Option<String>,
    pub title: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
pub enum Kind {
    Bar,
    GroupedBar,
    StackedBar,
    Line,
    /// Several series overlap rather than stack, since their sum may mean nothing.
    Area,
    Donut,
}

impl Kind {
    pub const ALL: [Kind; 6] = [
        Kind::Bar,
        Kind::GroupedBar,
        Kind::StackedBar,
        Kind::Line,
        Kind::Area,
        Kind::Donut,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Bar => "bar",
            Kind::GroupedBar => "grouped_bar",
            Kind::StackedBar => "stacked_bar",
            Kind::Line => "line",
            Kind::Area => "area",
            Kind::Donut => "donut",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Kind {
    type Err = ChartError;

    /// Accepts the names models use, in any case and with any separator.
    fn from_str(name: &str) -> Result<Kind, ChartError> {
        let mut name = name.to_lowercase().replace("column", "bar");
        name.retain(char::is_alphanumeric);
        for filler in ["chart", "graph", "horizontal", "vertical"] {
            name = name.replace(filler, "");
        }
        match name.trim_end_matches('s') {
            "bar" => Ok(Kind::Bar),
            "groupedbar" | "bargrouped" | "clusteredbar" | "grouped" => Ok(Kind::GroupedBar),
            "stackedbar" | "barstacked" | "stacked" => Ok(Kind::StackedBar),
            "line" => Ok(Kind::Line),
            "area" => Ok(Kind::Area),
            "donut" | "doughnut" | "pie" => Ok(Kind::Donut),
            _ => Err(ChartError::UnknownKind),
        }
    }
}

impl TryFrom<String> for Kind {
    type Error = ChartError;

    fn try_from(name: String) -> Result<Kind, ChartError> {
        name.parse()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Size {
    /// 720 px.
    #[default]
    Wide,
    /// 360 px with the same text size, for phones and dashboard cards.
    Narrow,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Style {
    pub format: NumberFormat,
    pub size: Size,
    /// Draw the title. Screen readers get it either way.
    pub show_title: bool,
    /// Embed [`CSS`](crate::CSS) and a background, for a file that is opened on its own.
    pub standalone: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            format: NumberFormat::default(),
            size: Size::Wide,
            show_title: true,
            standalone: false,
        }
    }
}
