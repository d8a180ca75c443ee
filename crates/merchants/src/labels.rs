//! The labels that banks give their rows.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{key, list_lines};
use crate::{Category, trade_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Means(Category),
    /// A bank's word that fits no one category, such as "Other".
    Vague,
    /// No bank's vocabulary.
    Unknown,
}

impl Label {
    pub fn of(label: &str) -> Self {
        if let Some(known) = known(label) {
            return known;
        }
        // As in "Merchandise & Supplies-Groceries".
        let Some((group, detail)) = label.split_once('-') else {
            return Self::Unknown;
        };
        let Some(of_group) = known(group) else {
            return Self::Unknown;
        };
        known(detail)
            .or(trade_in(detail).map(Self::Means))
            .unwrap_or(of_group)
    }
}

fn known(label: &str) -> Option<Label> {
    LABELS.get(&key(label)).copied()
}

static LABELS: LazyLock<HashMap<String, Label>> = LazyLock::new(|| {
    let mut labels = HashMap::new();
    for (heading, entries) in list_lines(include_str!("../data/labels.txt")) {
        let mut label = Label::Vague;
        if heading != "None" {
            label = Label::Means(Category::listed(heading));
            labels.insert(key(heading), label);
        }
        labels.extend(entries.split(", ").map(|entry| (key(entry), label)));
    }
    labels
});
