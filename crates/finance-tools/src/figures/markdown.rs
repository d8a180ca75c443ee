//! Finds the amounts that a reader of the rendered Markdown would see.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::amount::Amount;
use super::amounts;
use super::bare::Bare;
use super::currencies::Currencies;
use super::mention::MARKUP;
use super::names::{Holds, holds};

/// A table's cell, with what its heading says of it.
struct Cell {
    range: Range<usize>,
    bare: Bare,
    currencies: Option<Currencies>,
}

#[derive(Default)]
struct Document<'a> {
    /// The text with its syntax, code and link addresses blanked.
    visible: String,
    /// In order.
    cells: Vec<Cell>,
    /// Of the table being read.
    headings: Vec<&'a str>,
    row: Vec<&'a str>,
}

pub(super) fn amounts_in(markdown: &str) -> Vec<Amount> {
    if !markdown.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let document = Document::read(markdown);
    let bare_at = |offset| {
        document
            .cell_at(offset)
            .map_or(Bare::Likely, |cell| cell.bare)
    };
    let mut amounts = amounts::find(&document.visible, bare_at);
    for amount in &mut amounts {
        if let Some(cell) = document.cell_at(amount.range.start) {
            amount.currencies = amount.currencies.or(cell.currencies);
        }
    }
    amounts
}

impl<'a> Document<'a> {
    fn read(markdown: &'a str) -> Self {
        let mut document = Self::default();
        let mut in_code_block = false;
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Text(_) if !in_code_block => document.show(markdown, range),
                // Some models set amounts as code.
                Event::Code(code) if is_one_amount(&code) => document.show(markdown, range),
                Event::Start(Tag::CodeBlock(_)) => in_code_block = true,
                Event::End(TagEnd::CodeBlock) => in_code_block = false,
                Event::Start(Tag::TableCell) => document.add_cell(markdown, range),
                Event::End(TagEnd::TableHead) => {
                    document.headings = std::mem::take(&mut document.row);
                }
                Event::End(TagEnd::TableRow) => document.row.clear(),
                Event::End(TagEnd::Table) => document.headings.clear(),
                _ => {}
            }
        }
        document
    }

    /// Adds this part of the text, and blanks for the syntax since the last.
    fn show(&mut self, markdown: &str, range: Range<usize>) {
        if range.start < self.visible.len() {
            return;
        }
        for byte in markdown[self.visible.len()..range.start].bytes() {
            let ends_a_clause = byte == b'\n' || byte == b'|';
            self.visible
                .push(if ends_a_clause { byte.into() } else { MARKUP });
        }
        self.visible.push_str(&markdown[range]);
    }

    fn add_cell(&mut self, markdown: &'a str, range: Range<usize>) {
        let text = markdown[range.clone()].trim_matches([' ', '*']);
        if let Some(heading) = self.headings.get(self.row.len()) {
            // The first cell counts too: a row called "Transactions" holds counts.
            let by_row = self.row.first().map(|label| holds(label));
            let held = match (holds(heading), by_row) {
                (Holds::Money, Some(Holds::NotMoney)) => Holds::Unknown,
                (Holds::Unknown, Some(by_row)) => by_row,
                (by_heading, _) => by_heading,
            };
            self.cells.push(Cell {
                range,
                bare: held.into(),
                currencies: Currencies::in_heading(heading),
            });
        }
        self.row.push(text);
    }

    fn cell_at(&self, offset: usize) -> Option<&Cell> {
        let index = self.cells.partition_point(|cell| cell.range.end <= offset);
        self.cells
            .get(index)
            .filter(|cell| cell.range.contains(&offset))
    }
}

fn is_one_amount(text: &str) -> bool {
    let amounts = amounts::find(text, |_| Bare::Never);
    amounts
        .first()
        .is_some_and(|amount| amount.range.len() == text.len())
}
