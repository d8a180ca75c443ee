//! The column in which an app gives the group of each category.

use std::collections::{HashMap, HashSet};

use crate::Role;
use crate::table::codes::{is_nothing, is_null};
use crate::table::grid::Record;
use crate::table::transactions::Transactions;
use crate::text::tidy;

const HEADERS: [&str; 5] = [
    "group",
    "category group",
    "master category",
    "parent category",
    "kategoriegruppe",
];
/// YNAB has this column besides one for each of the two.
const JOINT_HEADER: &str = "category group category";

/// Whether a folded header names more than the category alone.
pub fn names_group(header: &str) -> bool {
    HEADERS.contains(&header) || header == JOINT_HEADER
}

pub struct GroupColumn<'a> {
    index: usize,
    /// The names that are in more than one group, such as "Insurance" in "Car" and in "Home".
    shared_names: HashSet<&'a str>,
}

impl<'a> GroupColumn<'a> {
    pub fn find(transactions: &Transactions<'a>) -> Option<Self> {
        let layout = transactions.layout;
        let mut column = Self {
            index: layout.unused_column(&HEADERS)?,
            shared_names: HashSet::new(),
        };
        let mut first_groups = HashMap::new();
        for row in transactions.rows {
            let category = layout.cell(row.record, Role::Category);
            let group = column.group(row.record);
            if group.is_empty() || category.is_empty() {
                continue;
            }
            if *first_groups.entry(category).or_insert(group) != group {
                column.shared_names.insert(category);
            }
        }
        Some(column)
    }

    /// Empty for none.
    pub fn group<'r>(&self, record: Record<'r>) -> &'r str {
        label_in(record, self.index)
    }

    /// "Car: Insurance", where the name alone would make one category of two.
    pub fn longer_name(&self, record: Record<'_>, category: &str) -> Option<String> {
        let group = self.group(record);
        let is_needed = !group.is_empty() && self.shared_names.contains(category);
        is_needed.then(|| tidy(&format!("{group}: {category}")))
    }
}

/// The user's own text in a cell, without the apostrophe that keeps a spreadsheet from running it
/// as a formula. Empty for none.
pub(super) fn label_in(record: Record<'_>, column: usize) -> &str {
    let cell = record.cell(column).trim();
    if is_nothing(cell) || is_null(cell) {
        return "";
    }
    let rest = cell.strip_prefix('\'');
    let formula = rest.filter(|rest| rest.starts_with(['=', '+', '-', '@']));
    formula.unwrap_or(cell)
}
