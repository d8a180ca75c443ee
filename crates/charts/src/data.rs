//! Query rows, checked and arranged as one value per x and series.

use std::collections::HashMap;

use serde_json::Value;

use crate::{
    ChartError, MAX_CATEGORIES, MAX_MAGNITUDE, MAX_SERIES, MAX_TIME_POINTS, NumberFormat, Spec,
    text, time::Timeline,
};

#[derive(Debug, Clone)]
pub struct Data {
    /// The x values: dates in time order, anything else in the query's order.
    pub labels: Vec<String>,
    pub timeline: Option<Timeline>,
    pub series: Vec<Series>,
    /// Whether series are named by a column's values, which makes even a lone name worth showing.
    pub split_by_column: bool,
    x_name: String,
    y_names: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    /// One for each label.
    pub values: Vec<Option<f64>>,
}

impl Series {
    /// The values that are present, each with the index of its label.
    pub fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        let values = self.values.iter().enumerate();
        values.filter_map(|(index, value)| Some((index, (*value)?)))
    }
}

impl Data {
    pub fn new(spec: &Spec, columns: &[String], rows: &[Vec<Value>]) -> Result<Data, ChartError> {
        let Chosen { x, ys, split } = Chosen::new(spec, columns)?;
        let numbers = ys.iter().map(|&y| numbers(rows, y, &columns[y]));
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        if numbers.iter().flatten().all(Option::is_none) {
            return Err(ChartError::Empty);
        }

        let (labels, label_of_row) = distinct(rows, x);
        let (timeline, order) = Timeline::new(&labels).unzip();
        let (column, count) = (columns[x].clone(), labels.len());
        if timeline.is_none() && count > MAX_CATEGORIES {
            return Err(ChartError::TooManyCategories { column, count });
        }
        if count > MAX_TIME_POINTS {
            return Err(ChartError::TooManyPoints { column, count });
        }

        let y_names: Vec<_> = ys.iter().map(|&y| text::words(&columns[y])).collect();
        let (names, series_of_row) = match split {
            Some(split) => distinct(rows, split),
            None => (y_names.clone(), vec![0; rows.len()]),
        };
        if names.len() > MAX_SERIES {
            return Err(ChartError::TooManySeries { count: names.len() });
        }

        // The row that holds each label's value, for each value of the series column.
        let groups = if split.is_some() { names.len() } else { 1 };
        let mut row_at = vec![vec![None; count]; groups];
        let mut repeats = 0;
        for (row, (&label, &group)) in label_of_row.iter().zip(&series_of_row).enumerate() {
            repeats += usize::from(row_at[group][label].replace(row).is_some());
        }
        if repeats > 0 {
            let group_by = match split {
                Some(split) => format!("{column}, {}", columns[split]),
                None => column,
            };
            let count = repeats;
            return Err(ChartError::DuplicateX { group_by, count });
        }

        let order = order.unwrap_or_else(|| (0..count).collect());
        let series = names.into_iter().enumerate().map(|(index, name)| {
            let (group, y) = if split.is_some() {
                (index, 0)
            } else {
                (0, index)
            };
            let value = |&label: &usize| row_at[group][label].and_then(|row| numbers[y][row]);
            let values = order.iter().map(value).collect();
            Series { name, values }
        });
        Ok(Data {
            series: series.collect(),
            labels: order.iter().map(|&label| labels[label].clone()).collect(),
            timeline,
            split_by_column: split.is_some(),
            x_name: text::clean(&columns[x].replace('_', " ")),
            y_names,
        })
    }

    pub fn default_title(&self) -> String {
        format!("{} by {}", self.y_names.join(", "), self.x_name)
    }

    /// How many slots along the x axis a label is from the first.
    pub fn slot(&self, index: usize) -> i64 {
        self.timeline
            .as_ref()
            .map_or(index as i64, |time| time.slot(index))
    }

    /// The length of the x axis in slots, missing periods included.
    pub fn slot_count(&self) -> f64 {
        (self.slot(self.labels.len() - 1) + 1) as f64
    }

    /// What hovering over a mark, or a screen reader, says about it.
    pub fn describe(
        &self,
        index: usize,
        series: usize,
        value: f64,
        format: &NumberFormat,
    ) -> String {
        let (label, value) = (&self.labels[index], format.exact(value));
        if self.series.len() > 1 {
            format!("{label}, {}: {value}", self.series[series].name)
        } else {
            format!("{label}: {value}")
        }
    }
}

/// The positions of the columns that a spec names.
struct Chosen {
    x: usize,
    ys: Vec<usize>,
    split: Option<usize>,
}

impl Chosen {
    fn new(spec: &Spec, columns: &[String]) -> Result<Chosen, ChartError> {
        let find = |field, name: &str| {
            let folded = name.trim().to_lowercase();
            let exact = columns.iter().position(|column| column == name);
            exact
                .or_else(|| {
                    columns
                        .iter()
                        .position(|c| c.trim().to_lowercase() == folded)
                })
                .ok_or_else(|| ChartError::UnknownColumn {
                    field,
                    name: name.trim().to_owned(),
                    columns: columns.to_vec(),
                })
        };
        let x = find("x", &spec.x)?;
        // A single name can hold a comma, as in `round(total, 2)`.
        let ys: Vec<_> = match find("y", &spec.y) {
            Ok(y) => vec![y],
            Err(_) => spec
                .y
                .split(',')
                .map(|y| find("y", y))
                .collect::<Result<_, _>>()?,
        };
        if ys.len() > MAX_SERIES {
            return Err(ChartError::TooManySeries { count: ys.len() });
        }
        let split = spec
            .series
            .as_deref()
            .filter(|name| !name.trim().is_empty());
        let split = split.map(|name| find("series", name)).transpose()?;
        // Models often repeat x or y as the series, meaning no split at all.
        let split = split.filter(|split| *split != x && !ys.contains(split));
        if split.is_some() && ys.len() > 1 {
            return Err(ChartError::SeriesTwice);
        }
        Ok(Chosen { x, ys, split })
    }
}

fn cells(rows: &[Vec<Value>], column: usize) -> impl Iterator<Item = &Value> {
    rows.iter()
        .map(move |row| row.get(column).unwrap_or(&Value::Null))
}

fn numbers(rows: &[Vec<Value>], column: usize, name: &str) -> Result<Vec<Option<f64>>, ChartError> {
    let mut count = 0;
    let read = |cell: &Value| {
        let number = cell.as_f64().or_else(|| cell.as_str()?.trim().parse().ok());
        let number = number.filter(|number| number.is_finite());
        count += usize::from(number.is_none() && !cell.is_null());
        number
    };
    let numbers: Vec<_> = cells(rows, column).map(read).collect();
    let column = name.to_owned();
    if count > 0 {
        Err(ChartError::NotNumeric { column, count })
    } else if numbers.iter().flatten().any(|n| n.abs() > MAX_MAGNITUDE) {
        Err(ChartError::ValueTooLarge { column })
    } else {
        Ok(numbers)
    }
}

/// A column's distinct values as labels, in order of appearance, and each row's index among them.
fn distinct(rows: &[Vec<Value>], column: usize) -> (Vec<String>, Vec<usize>) {
    let mut labels = Vec::new();
    let mut seen = HashMap::new();
    let index = |cell| {
        *seen.entry(cell).or_insert_with(|| {
            labels.push(label(cell));
            labels.len() - 1
        })
    };
    let of_row = cells(rows, column).map(index).collect();
    (labels, of_row)
}

fn label(cell: &Value) -> String {
    let label = match cell {
        Value::Null => String::new(),
        Value::String(label) => text::clean(label),
        other => text::clean(other.to_string().trim_end_matches(".0")),
    };
    if label.is_empty() {
        "(none)".to_owned()
    } else {
        label
    }
}
