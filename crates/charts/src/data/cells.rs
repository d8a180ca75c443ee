//! Reads one column of the rows, as numbers or as labels.

use std::collections::HashMap;

use serde_json::Value;

use crate::limits::MAX_MAGNITUDE;
use crate::{ChartError, text};

/// Each row's number, or `None` where it is NULL. `name` is the column's, for an error.
pub fn numbers(
    rows: &[Vec<Value>],
    column: usize,
    name: &str,
) -> Result<Vec<Option<f64>>, ChartError> {
    let numbers: Vec<_> = cells(rows, column).map(number).collect();
    let unreadable = cells(rows, column)
        .zip(&numbers)
        .filter(|(cell, number)| number.is_none() && !cell.is_null())
        .count();
    let is_too_large = |number: &f64| number.abs() > MAX_MAGNITUDE;
    let column = name.to_owned();
    if unreadable > 0 {
        Err(ChartError::NotNumeric {
            column,
            count: unreadable,
        })
    } else if numbers.iter().flatten().any(is_too_large) {
        Err(ChartError::ValueTooLarge { column })
    } else {
        Ok(numbers)
    }
}

fn number(cell: &Value) -> Option<f64> {
    let number = match cell {
        Value::String(text) => text.trim().parse().ok()?,
        other => other.as_f64()?,
    };
    number.is_finite().then_some(number)
}

/// A column's distinct values.
pub struct Distinct {
    /// In order of appearance.
    pub labels: Vec<String>,
    /// For each row, an index into `labels`.
    pub label_of_row: Vec<usize>,
}

impl Distinct {
    pub fn new(rows: &[Vec<Value>], column: usize) -> Distinct {
        let mut labels = Vec::new();
        let mut label_of_row = Vec::new();
        let mut seen = HashMap::new();
        for cell in cells(rows, column) {
            let index = *seen.entry(cell).or_insert(labels.len());
            if index == labels.len() {
                labels.push(label(cell));
            }
            label_of_row.push(index);
        }
        Distinct {
            labels,
            label_of_row,
        }
    }

    /// `order` lists the labels' present indexes in their new order.
    pub fn reorder(&mut self, order: &[usize]) {
        let mut new_indexes = vec![0; order.len()];
        for (new, &old) in order.iter().enumerate() {
            new_indexes[old] = new;
        }
        self.labels = order.iter().map(|&old| self.labels[old].clone()).collect();
        for label in &mut self.label_of_row {
            *label = new_indexes[*label];
        }
    }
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

fn cells(rows: &[Vec<Value>], column: usize) -> impl Iterator<Item = &Value> {
    rows.iter()
        .map(move |row| row.get(column).unwrap_or(&Value::Null))
}
