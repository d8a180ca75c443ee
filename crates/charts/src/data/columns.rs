//! Finds the columns that a spec names.

use crate::limits::MAX_SERIES;
use crate::{ChartError, Spec};

/// Indexes into a query's columns.
pub struct ChosenColumns {
    pub x: usize,
    pub ys: Vec<usize>,
    /// The column whose values split the rows into series. With one, there is a single y.
    pub split: Option<usize>,
}

impl ChosenColumns {
    pub fn new(spec: &Spec, columns: &[String]) -> Result<ChosenColumns, ChartError> {
        let x = find(columns, "x", &spec.x)?;
        let ys = find_ys(columns, &spec.y)?;
        if ys.len() > MAX_SERIES {
            return Err(ChartError::TooManySeries { count: ys.len() });
        }
        let split = match &spec.series {
            Some(name) if !name.trim().is_empty() => Some(find(columns, "series", name)?),
            _ => None,
        };
        // Models often repeat x or y as the series, meaning no split at all.
        let split = split.filter(|split| *split != x && !ys.contains(split));
        if split.is_some() && ys.len() > 1 {
            return Err(ChartError::SeriesTwice);
        }
        Ok(ChosenColumns { x, ys, split })
    }
}

/// The indexes of the columns that a spec's `y` names.
pub fn find_ys(columns: &[String], names: &str) -> Result<Vec<usize>, ChartError> {
    // A single name can hold a comma, as in `round(total, 2)`.
    if let Ok(only) = find(columns, "y", names) {
        return Ok(vec![only]);
    }
    names
        .split(',')
        .map(|name| find(columns, "y", name))
        .collect()
}

/// The column with exactly this name, or else with this name in any letter case.
fn find(columns: &[String], field: &'static str, name: &str) -> Result<usize, ChartError> {
    let fold = |name: &str| name.trim().to_lowercase();
    let exact = columns.iter().position(|column| column == name);
    let similar = columns.iter().position(|column| fold(column) == fold(name));
    exact.or(similar).ok_or_else(|| ChartError::UnknownColumn {
        field,
        name: name.trim().to_owned(),
        columns: columns.to_vec(),
    })
}
