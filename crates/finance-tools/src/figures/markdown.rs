//! Finds the amounts that a reader of the rendered Markdown would see.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::amounts::{self, Amount, Bare, MARKUP};
use super::currencies::Currencies;
use super::names::{Holds, holds};

struct Cell {
    range: Range<usize>,
    bare: Bare,
    /// From a heading such as "Total (EUR)".
    currencies: Option<Currencies>,
}

pub(super) fn amounts_in(markdown: &str) -> Vec<Amount> {
    if !markdown.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let (visible, cells) = read(markdown);
    let cell_at = |at: usize| {
        let cell = cells.get(cells.partition_point(|cell| cell.range.end <= at));
        cell.filter(|cell| cell.range.contains(&at))
    };
    let mut amounts = amounts::find(&visible, |at| cell_at(at).map_or(Bare::Likely, |c| c.bare));
    for amount in &mut amounts {
        amount.currencies = amount
            .currencies
            .or_else(|| cell_at(amount.range.start)?.currencies);
    }
    amounts
}

/// The text with its syntax, code and link addresses blanked, and its table cells in order.
fn read(markdown: &str) -> (String, Vec<Cell>) {
    let mut visible = String::with_capacity(markdown.len());
    let (mut cells, mut headings, mut row) = (Vec::new(), Vec::<&str>::new(), Vec::new());
    let mut in_code = false;
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let is_shown = match event {
            Event::Text(_) => !in_code,
            // Some models set amounts as code.
            Event::Code(code) => amounts::find(&code, |_| Bare::Never)
                .first()
                .is_some_and(|amount| amount.range.len() == code.len()),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code = !in_code;
                false
            }
            Event::Start(Tag::TableCell) => {
                let text = markdown[range.clone()].trim_matches([' ', '*']);
                if let Some(heading) = headings.get(row.len()) {
                    cells.push(cell(range.clone(), heading, row.first().copied()));
                }
                row.push(text);
                false
            }
            Event::End(end) => {
                match end {
                    TagEnd::TableHead => headings = std::mem::take(&mut row),
                    TagEnd::TableRow => row.clear(),
                    TagEnd::Table => headings.clear(),
                    _ => {}
                }
                false
            }
            _ => false,
        };
        if is_shown && range.start >= visible.len() {
            let syntax = markdown[visible.len()..range.start].bytes();
            visible.extend(syntax.map(|b| {
                if b"\n|".contains(&b) {
                    b.into()
                } else {
                    MARKUP
                }
            }));
            visible.push_str(&markdown[range]);
        }
    }
    (visible, cells)
}

/// `label` is the first cell of the row: a row called "Transactions" holds counts.
fn cell(range: Range<usize>, heading: &str, label: Option<&str>) -> Cell {
    let kind = match (holds(heading), label.map(holds)) {
        (Holds::Money, Some(Holds::NotMoney)) => Holds::Unknown,
        (Holds::Unknown, Some(by_label)) => by_label,
        (by_heading, _) => by_heading,
    };
    let currencies = heading
        .split([' ', '(', ')'])
        .find_map(Currencies::of_symbol);
    Cell {
        range,
        bare: kind.into(),
        currencies,
    }
}
