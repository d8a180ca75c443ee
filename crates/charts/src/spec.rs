//! What to draw.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ChartError;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[strum(serialize_all = "snake_case")]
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
    /// Whether values are joined by a line, filled or not.
    pub(crate) fn is_line(self) -> bool {
        matches!(self, Kind::Line | Kind::Area)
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
