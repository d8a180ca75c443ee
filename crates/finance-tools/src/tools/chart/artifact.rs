//! A chart as it is stored with a thread.

use charts::{Chart, NumberFormat, Size, Spec, Style};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// It draws the same whatever happens to the ledger later.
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
