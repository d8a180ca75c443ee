//! The tags of a transaction, of a part of one, or that a rule gives.

use std::fmt;

use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;

use super::column::Column;
use crate::error::Result;
use crate::invalid;
use crate::text::{check_length, clip, compare_folded, same_name, tidy};

pub const MAX_TAGS: usize = 20;
pub const MAX_TAG_CHARS: usize = 60;

/// In alphabetical order, each once whatever its letter case. No tag holds a comma, so the list
/// displays, and is stored, with commas between.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tags(Vec<String>);

impl Tags {
    /// A comma separates two tags, and a `#` before one is dropped.
    pub fn parse(list: &str) -> Self {
        Self::from_iter([list])
    }

    /// What the bounds allow of a file's tags, so that they never stop an import.
    pub fn clipped(names: &[String]) -> Self {
        let all = Self::from_iter(names);
        let first = all.iter().take(MAX_TAGS);
        first.map(|tag| clip(tag, MAX_TAG_CHARS)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, tag: &str) -> bool {
        self.0
            .binary_search_by(|own| compare_folded(own, tag))
            .is_ok()
    }

    /// A tag that both have keeps its spelling here.
    pub fn with(&self, more: &Self) -> Self {
        self.iter().chain(more.iter()).collect()
    }

    /// As [`with`](Self::with), up to [`MAX_TAGS`], for a step that must not fail.
    pub fn with_fitting(&self, more: &Self) -> Self {
        let room = MAX_TAGS.saturating_sub(self.0.len());
        let new = more.iter().filter(|tag| !self.contains(tag));
        self.iter().chain(new.take(room)).collect()
    }

    pub fn without(&self, unwanted: &Self) -> Self {
        self.iter().filter(|tag| !unwanted.contains(tag)).collect()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.len() > MAX_TAGS {
            return Err(invalid!(
                "That makes more than {MAX_TAGS} tags. Remove some."
            ));
        }
        self.iter()
            .try_for_each(|tag| check_length("A tag", tag, MAX_TAG_CHARS))
    }
}

/// Each item is read as by [`Tags::parse`].
impl<S: AsRef<str>> FromIterator<S> for Tags {
    fn from_iter<I: IntoIterator<Item = S>>(lists: I) -> Self {
        let mut tags = Vec::new();
        for list in lists {
            for typed in list.as_ref().split(',') {
                let tag = tidy(typed);
                let tag = tag.trim_start_matches(['#', ' ']);
                if !tag.is_empty() {
                    tags.push(tag.to_owned());
                }
            }
        }
        tags.sort_by(|a, b| compare_folded(a, b));
        tags.dedup_by(|a, b| same_name(a, b));
        Self(tags)
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join(", "))
    }
}

impl Column for Tags {
    fn cell(&self) -> Cell<'_> {
        self.to_string().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        row.try_get(index).map(Self::parse)
    }
}
