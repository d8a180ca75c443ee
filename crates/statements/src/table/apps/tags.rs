//! The column in which an app keeps the user's tags, and how it writes several.

use std::collections::HashSet;

use super::groups::label_in;
use crate::Role;
use crate::table::grid::Record;
use crate::table::transactions::Transactions;
use crate::text::non_empty;

const HEADERS: [&str; 9] = [
    "tags",
    "labels",
    "tag s",
    "hashtags",
    "etiquetas",
    "etiquettes",
    "etichette",
    "schlagworte",
    "schlagworter",
];
/// In a bank's file these head something else, such as the German for "day".
const HEADERS_OF_APPS: [&str; 3] = ["tag", "label", "class"];
/// Those that every Mint account began with.
const MINT_LABELS: [&str; 3] = ["Reimbursable", "Tax Related", "Vacation"];
/// A longer cell is not searched for the labels that it is made of.
const LONGEST_SPACED_LIST: usize = 200;

pub struct TagColumn<'a> {
    index: usize,
    style: Style<'a>,
    /// Whether the header means tags only in an app's export.
    needs_app: bool,
}

enum Style<'a> {
    /// With commas between, or else bars or semicolons.
    Listed,
    /// Only a comma divides, as in Bursar's own export.
    Commas,
    /// Mint puts only a space between labels, which may hold spaces too. So a cell is divided
    /// where it is made of these, which occur alone.
    Spaced(HashSet<&'a str>),
    /// Actual keeps tags in the note, each after a `#`.
    InNote,
}

impl<'a> TagColumn<'a> {
    pub fn find(transactions: &Transactions<'a>) -> Option<Self> {
        let layout = transactions.layout;
        let has = |name: &str| layout.profiles.iter().any(|column| column.name == name);
        if let Some(index) = layout.unused_column(&HEADERS) {
            let style = if has("original description") && has("labels") {
                let cells = transactions.rows.iter().map(|row| row.record.cell(index));
                Style::Spaced(cells.chain(MINT_LABELS).collect())
            } else if has("group") {
                Style::Commas
            } else {
                Style::Listed
            };
            return Some(Self {
                index,
                style,
                needs_app: false,
            });
        }
        let (index, style) = if has("split amount") {
            (layout.profile(Role::Note)?.index, Style::InNote)
        } else if has("category group") {
            // YNAB's flags.
            (layout.unused_column(&["flag"])?, Style::Commas)
        } else {
            (layout.unused_column(&HEADERS_OF_APPS)?, Style::Listed)
        };
        Some(Self {
            index,
            style,
            needs_app: true,
        })
    }

    pub fn read(&self, record: Record<'_>, is_from_app: bool) -> Vec<String> {
        if self.needs_app && !is_from_app {
            return Vec::new();
        }
        let cell = label_in(record, self.index);
        let names: Vec<&str> = match &self.style {
            Style::Listed if !cell.contains(',') => cell.split(['|', ';']).collect(),
            Style::Listed | Style::Commas => cell.split(',').collect(),
            Style::Spaced(lone_labels) => spaced_labels(cell, lone_labels).unwrap_or(vec![cell]),
            Style::InNote => cell.split_whitespace().filter_map(hashtag).collect(),
        };
        names.into_iter().filter_map(non_empty).collect()
    }
}

/// `None` unless the whole cell is a run of labels that also occur alone.
fn spaced_labels<'c>(cell: &'c str, lone_labels: &HashSet<&str>) -> Option<Vec<&'c str>> {
    if cell.len() > LONGEST_SPACED_LIST {
        return None;
    }
    let mut labels = Vec::new();
    let mut rest = cell;
    while !rest.is_empty() {
        let spaces = rest.match_indices(' ').map(|(index, _)| index);
        let mut ends = spaces.chain([rest.len()]);
        let end = ends.find(|&end| end < cell.len() && lone_labels.contains(&rest[..end]))?;
        labels.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    Some(labels)
}

/// A number, as in "table #12", is no tag.
fn hashtag(word: &str) -> Option<&str> {
    let tag = word.strip_prefix('#')?.trim_end_matches([',', '.', ';']);
    (tag.contains(char::is_alphabetic) && !tag.starts_with('#')).then_some(tag)
}
