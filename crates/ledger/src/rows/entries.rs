//! A transaction as its rows in the query tables, and the tags that each of those has.

use super::tags::Tags;
use super::transaction::{Part, Transaction};

impl Transaction {
    /// Its rows in the query tables, each with all its tags: its parts, or else itself with no note.
    pub fn entries(&self) -> Vec<Part> {
        if !self.is_split() {
            return vec![Part {
                id: self.id,
                flow: self.flow,
                kind: self.kind,
                category_id: self.category_id,
                note: String::new(),
                tags: self.tags.clone(),
            }];
        }
        let with_all_tags = |part: &Part| Part {
            tags: self.tags.with(&part.tags),
            ..part.clone()
        };
        self.parts.iter().map(with_all_tags).collect()
    }

    /// Its own and those of its parts, as far as they fit.
    pub fn all_tags(&self) -> Tags {
        let of_parts = self.parts.iter().flat_map(|part| part.tags.iter());
        self.tags.with_fitting(&of_parts.collect())
    }

    /// Ends any split. The parts' tags pass to the whole.
    pub(crate) fn join_parts(&mut self) {
        self.tags = self.all_tags();
        self.parts.clear();
    }

    /// Takes the tags of another record of the same payment. A part's tags go to the part of the
    /// same amount, or else to the whole.
    pub(crate) fn take_tags_of(&mut self, other: &Self) {
        self.tags = self.tags.with_fitting(&other.tags);
        for theirs in &other.parts {
            let same = self.parts.iter().position(|own| own.id == theirs.id);
            let alike = || self.parts.iter().position(|own| own.flow == theirs.flow);
            let tags = match same.or_else(alike) {
                Some(index) => &mut self.parts[index].tags,
                None => &mut self.tags,
            };
            *tags = tags.with_fitting(&theirs.tags);
        }
    }
}
