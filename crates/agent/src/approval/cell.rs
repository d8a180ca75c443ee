//! A value in a card's table. It says what it is, so that a page need not guess how to show it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    /// An amount, a count or a rate, already written as the user reads it.
    Number(String),
    Date(Date),
    /// A date and then some words, which together name a record.
    Dated {
        date: Date,
        text: String,
    },
    Change {
        before: Box<Cell>,
        after: Box<Cell>,
    },
    /// Stored as a plain string, as every cell of an older card is.
    #[serde(untagged)]
    Text(String),
}

impl Cell {
    /// A change, or just the value if it stays the same.
    pub fn change(before: Self, after: Self) -> Self {
        if before == after {
            return after;
        }
        Self::Change {
            before: Box::new(before),
            after: Box::new(after),
        }
    }

    pub fn is_number(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Change { before, after } => before.is_number() || after.is_number(),
            Self::Date(_) | Self::Dated { .. } | Self::Text(_) => false,
        }
    }

    pub fn is_date(&self) -> bool {
        match self {
            Self::Date(_) => true,
            Self::Change { before, after } => before.is_date() || after.is_date(),
            Self::Number(_) | Self::Dated { .. } | Self::Text(_) => false,
        }
    }

    /// The cell in words. A change reads `before → after`.
    pub fn written(&self, write_date: &impl Fn(Date) -> String) -> String {
        match self {
            Self::Text(text) | Self::Number(text) => text.clone(),
            Self::Date(date) => write_date(*date),
            Self::Dated { date, text } => format!("{} {text}", write_date(*date)),
            Self::Change { before, after } => {
                let before = or_none(before.written(write_date));
                let after = or_none(after.written(write_date));
                format!("{before} → {after}")
            }
        }
    }
}

fn or_none(text: String) -> String {
    if text.is_empty() {
        "(none)".into()
    } else {
        text
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
