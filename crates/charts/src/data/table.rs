//! The values of a chart, by label and series.

use std::collections::HashSet;
use std::hash::Hash;

use serde_json::Value;

use super::cells::{self, Distinct};
use super::columns::ChosenColumns;
use crate::limits::{MAX_CATEGORIES, MAX_SERIES, MAX_TIME_POINTS};
use crate::time::Timeline;
use crate::{ChartError, NumberFormat, Spec, text};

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

/// A value that is present.
#[derive(Clone, Copy)]
pub struct DataPoint {
    /// The index of its label.
    pub index: usize,
    pub value: f64,
}

impl Series {
    fn empty(name: String, labels: usize) -> Series {
        let values = vec![None; labels];
        Series { name, values }
    }

    pub fn points(&self) -> impl Iterator<Item = DataPoint> {
        let values = self.values.iter().enumerate();
        values.filter_map(|(index, value)| value.map(|value| DataPoint { index, value }))
    }
}

impl Data {
    pub fn new(spec: &Spec, columns: &[String], rows: &[Vec<Value>]) -> Result<Data, ChartError> {
        let ChosenColumns { x, ys, split } = ChosenColumns::new(spec, columns)?;
        let mut numbers = Vec::new();
        for &y in &ys {
            numbers.push(cells::numbers(rows, y, &columns[y])?);
        }
        if numbers.iter().flatten().all(Option::is_none) {
            return Err(ChartError::Empty);
        }

        let mut xs = Distinct::new(rows, x);
        let timeline = Timeline::new(&xs.labels);
        if let Some(timeline) = &timeline {
            xs.reorder(timeline.label_order());
        }
        check_label_count(&columns[x], xs.labels.len(), timeline.is_some())?;

        let y_names: Vec<_> = ys.iter().map(|&y| text::words(&columns[y])).collect();
        let series = match split {
            Some(split) => {
                let group_by = format!("{}, {}", columns[x], columns[split]);
                series_by_value(&xs, Distinct::new(rows, split), &numbers[0], &group_by)?
            }
            None => series_by_column(&xs, &y_names, &numbers, &columns[x])?,
        };
        Ok(Data {
            labels: xs.labels,
            timeline,
            series,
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
    pub fn describe(&self, series: usize, point: DataPoint, format: &NumberFormat) -> String {
        let label = &self.labels[point.index];
        let value = format.exact(point.value);
        if self.series.len() > 1 {
            format!("{label}, {}: {value}", self.series[series].name)
        } else {
            format!("{label}: {value}")
        }
    }
}

fn check_label_count(column: &str, count: usize, is_time: bool) -> Result<(), ChartError> {
    let column = column.to_owned();
    if !is_time && count > MAX_CATEGORIES {
        Err(ChartError::TooManyCategories { column, count })
    } else if count > MAX_TIME_POINTS {
        Err(ChartError::TooManyPoints { column, count })
    } else {
        Ok(())
    }
}

/// One series for each y column.
fn series_by_column(
    xs: &Distinct,
    names: &[String],
    numbers: &[Vec<Option<f64>>],
    group_by: &str,
) -> Result<Vec<Series>, ChartError> {
    check_no_repeats(xs.label_of_row.iter(), group_by)?;
    let mut all = Vec::new();
    for (name, column) in names.iter().zip(numbers) {
        let mut series = Series::empty(name.clone(), xs.labels.len());
        for (&label, &number) in xs.label_of_row.iter().zip(column) {
            series.values[label] = number;
        }
        all.push(series);
    }
    Ok(all)
}

/// One series for each value of the column that splits the rows.
fn series_by_value(
    xs: &Distinct,
    split: Distinct,
    numbers: &[Option<f64>],
    group_by: &str,
) -> Result<Vec<Series>, ChartError> {
    let count = split.labels.len();
    if count > MAX_SERIES {
        return Err(ChartError::TooManySeries { count });
    }
    check_no_repeats(xs.label_of_row.iter().zip(&split.label_of_row), group_by)?;
    let mut all: Vec<Series> = split
        .labels
        .into_iter()
        .map(|name| Series::empty(name, xs.labels.len()))
        .collect();
    for (row, &number) in numbers.iter().enumerate() {
        let series = &mut all[split.label_of_row[row]];
        series.values[xs.label_of_row[row]] = number;
    }
    Ok(all)
}

/// `places` says where in the chart each row goes. No two may be the same.
fn check_no_repeats(
    places: impl ExactSizeIterator<Item = impl Eq + Hash>,
    group_by: &str,
) -> Result<(), ChartError> {
    let rows = places.len();
    let repeats = rows - places.collect::<HashSet<_>>().len();
    if repeats > 0 {
        return Err(ChartError::DuplicateX {
            group_by: group_by.to_owned(),
            count: repeats,
        });
    }
    Ok(())
}
