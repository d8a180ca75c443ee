//! Finds who made each payment, on a card or in an app that several people use.

use super::grid::Record;
use super::layout::Layout;
use super::profile::Profile;
use crate::Role;
use crate::payee::capitalised;
use crate::text::{non_empty, tidy};
use crate::words::sense::*;

/// A column with more names than this holds the other party's.
const MAX_PEOPLE: usize = 12;

#[derive(Clone, Copy)]
pub struct CardholderColumn(usize);

impl CardholderColumn {
    pub fn find(layout: &Layout<'_>) -> Option<Self> {
        let names_people = |column: &&Profile| {
            let header = column.header;
            let names_something_else = header.any(OTHER | PAYER | NUMBER | ID | CATEGORY | TYPE);
            let holds_names = column.is_mostly_words() && column.distinct <= MAX_PEOPLE;
            let is_unused = layout.roles[column.index] == Role::Ignore;
            header.any(PERSON) && !names_something_else && holds_names && is_unused
        };
        let column = layout.profiles.iter().find(names_people)?;
        Some(Self(column.index))
    }

    /// Cards print names in capitals.
    pub fn name(self, record: Record<'_>) -> Option<String> {
        let name = tidy(record.cell(self.0));
        if !name.chars().any(char::is_alphabetic) {
            return None;
        }
        if name.chars().any(char::is_lowercase) {
            return non_empty(&name);
        }
        let words: Vec<String> = name.split(' ').map(capitalised).collect();
        Some(words.join(" "))
    }
}
