//! Cells that hold a short code instead of a value: a direction, a status, or a sign for "nothing".

use std::collections::HashMap;

use crate::text::is_one_of;
use crate::words::VALUES;
use crate::words::sense::{IN, NEITHER, OUT, Sense};

const LONGEST_PLACEHOLDER: usize = 8;

/// Whether a cell is empty, or holds only something like a dash that stands for "nothing here".
pub fn is_nothing(cell: &str) -> bool {
    let is_placeholder = |c| matches!(c, '-' | '–' | '—' | '.' | ' ' | '/' | '$' | '£' | '€');
    cell.len() <= LONGEST_PLACEHOLDER && cell.chars().all(is_placeholder)
}

/// Whether a cell is what programs write in the unused one of two amount columns.
pub fn is_null(cell: &str) -> bool {
    is_one_of(cell, &["n/a", "na", "nan", "null", "none", "nil"])
}

/// What a cell in a direction, type or status column means.
pub fn code_sense(cell: &str) -> Sense {
    match cell {
        "+" => IN,
        "-" | "−" => OUT,
        "/" => NEITHER,
        _ => VALUES.sense(cell),
    }
}

/// Remembers [`code_sense`], since a long file repeats a few codes.
#[derive(Default)]
pub struct CodeCache<'a>(HashMap<&'a str, Sense>);

impl<'a> CodeCache<'a> {
    pub fn sense(&mut self, cell: &'a str) -> Sense {
        if cell.is_empty() {
            return Sense::NONE;
        }
        *self.0.entry(cell).or_insert_with(|| code_sense(cell))
    }
}
