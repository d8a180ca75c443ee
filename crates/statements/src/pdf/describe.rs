//! Gives each amount the lines around it, and makes a payee and a note of them.

use std::ops::Range;

use pdf_text::Span;

use super::columns::Columns;
use super::header::Header;
use super::line::{Item, Line, join};
use crate::currency::Currency;
use crate::text::{append, count_digits};
use crate::words::HEADERS;
use crate::words::sense::*;

/// In font sizes, between two lines of one description.
const MAX_LINE_GAP: f32 = 1.9;
/// The same, in a table that has no narrower gap under any dated amount.
const MAX_EVEN_GAP: f32 = 2.5;
const GAP_TOLERANCE: f32 = 0.05;
/// In font sizes. Only a description that is centred on its amount is this near above it.
const CENTRED_GAP: f32 = 1.0;
/// How many times wider than the other gaps the one between two rows must be to be trusted.
const CLEAR_GAP: f32 = 1.2;
pub const MAX_LINES_IN_DESCRIPTION: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub payee: String,
    pub note: String,
}

impl Description {
    /// A list of cheques gives only their numbers, so its title must say what they are.
    pub fn name_bare_number(&mut self, title: &str) {
        let is_number = count_digits(&self.payee) > 0 && !self.payee.contains(char::is_alphabetic);
        if is_number && !title.is_empty() {
            self.payee = format!("{title} {}", self.payee);
        }
    }
}

/// The lines of each anchor, which is the index of a line with an amount.
/// If `amounts_come_last`, the date is on a description's first line and the amount on its last.
pub fn share_lines(
    lines: &[&Line],
    anchors: &[usize],
    columns: &Columns,
    amounts_come_last: bool,
) -> Vec<Range<usize>> {
    let sharer = Sharer {
        lines,
        columns,
        amounts_come_last,
        max_line_gap: max_line_gap(lines, anchors),
    };
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (position, &anchor) in anchors.iter().enumerate() {
        let free_from = ranges.last().map_or(0, |range| range.end);
        let next = anchors.get(position + 1).copied();
        ranges.push(sharer.start(free_from, anchor)..sharer.end(anchor, next));
    }
    // What is above the first row may end the last page's, unless most rows start above their date.
    let starts_above = |&(range, &anchor): &(&Range<usize>, &usize)| {
        range.start < anchor && sharer.is_dated(anchor)
    };
    if ranges.iter().zip(anchors).filter(starts_above).count() * 2 > anchors.len() {
        ranges[0].start = sharer.top_of_block(0, anchors[0]);
    }
    ranges
}

/// How many rows start with their date and end, some lines further down, with their amount.
pub fn count_amounts_last(lines: &[&Line], anchors: &[usize], columns: &Columns) -> usize {
    let is_dated = |line: &Line| columns.date_on(line).is_some();
    let ends_row_begun_above = |&&anchor: &&usize| {
        let pairs = lines[..=anchor].windows(2).rev();
        let mut block = pairs
            .take(MAX_LINES_IN_DESCRIPTION)
            .take_while(|pair| pair[1].gap_from(pair[0]) <= MAX_LINE_GAP && !pair[0].has_amount())
            .map(|pair| pair[0]);
        !is_dated(lines[anchor])
            && block.any(|line| is_dated(line) && line.items.iter().any(Item::is_text))
    };
    anchors.iter().filter(ends_row_begun_above).count()
}

/// A table that sets all its lines far apart does so within a description too.
fn max_line_gap(lines: &[&Line], anchors: &[usize]) -> f32 {
    let dated = anchors
        .iter()
        .filter(|&&anchor| lines[anchor].has_date_cell());
    let pairs = dated.filter_map(|&anchor| lines.get(anchor..anchor + 2));
    let gaps = pairs.map(|pair| pair[1].gap_from(pair[0]));
    let narrowest = gaps.fold(f32::INFINITY, f32::min);
    if narrowest <= MAX_EVEN_GAP {
        MAX_LINE_GAP.max(narrowest + GAP_TOLERANCE)
    } else {
        MAX_LINE_GAP
    }
}

struct Sharer<'a> {
    lines: &'a [&'a Line],
    columns: &'a Columns,
    amounts_come_last: bool,
    max_line_gap: f32,
}

impl Sharer<'_> {
    fn is_dated(&self, index: usize) -> bool {
        self.columns.date_on(self.lines[index]).is_some()
    }

    fn gap_above(&self, index: usize) -> f32 {
        self.lines[index].gap_from(self.lines[index - 1])
    }

    fn is_close(&self, index: usize) -> bool {
        self.gap_above(index) <= self.max_line_gap
    }

    /// The first line of an anchor, among those from `free_from` that the one above did not take.
    fn start(&self, free_from: usize, anchor: usize) -> usize {
        if !self.is_dated(anchor)
            && let Some(dated) = (free_from..anchor).rfind(|&index| self.is_dated(index))
            && self.lines[dated].page == self.lines[anchor].page
        {
            return dated;
        }
        if self.amounts_come_last && !self.is_dated(anchor) {
            return self.top_of_block(free_from, anchor);
        }
        let is_first = free_from == 0;
        let has_no_text = !self.lines[anchor].items.iter().any(Item::is_text);
        let max_gap = if is_first && !has_no_text {
            CENTRED_GAP
        } else {
            MAX_LINE_GAP
        };
        if is_first && anchor > 0 && self.gap_above(anchor) > max_gap {
            return anchor;
        }
        self.top_of_block(free_from, anchor)
    }

    fn top_of_block(&self, free_from: usize, anchor: usize) -> usize {
        let mut start = anchor;
        while start > free_from && self.is_close(start) {
            start -= 1;
        }
        start
    }

    /// The line after the last of an anchor.
    fn end(&self, anchor: usize, next_anchor: Option<usize>) -> usize {
        let limit = next_anchor.unwrap_or(self.lines.len());
        let limit = limit.min(anchor + MAX_LINES_IN_DESCRIPTION);
        let end = (anchor + 1..limit)
            .find(|&index| !self.is_close(index))
            .unwrap_or(limit);
        let runs_into_next = Some(end) == next_anchor && self.is_close(end);
        if !runs_into_next || end == anchor + 1 {
            return end;
        }
        if let Some(widest) = self.clearly_widest_gap(anchor + 1..end + 1) {
            return widest;
        }
        if self.amounts_come_last {
            return anchor + 1;
        }
        let next_date = (anchor + 1..end).rfind(|&index| self.is_dated(index));
        next_date.filter(|_| !self.is_dated(end)).unwrap_or(end)
    }

    fn clearly_widest_gap(&self, lines: Range<usize>) -> Option<usize> {
        let by_gap = |a: &usize, b: &usize| self.gap_above(*a).total_cmp(&self.gap_above(*b));
        let widest = lines.clone().max_by(by_gap)?;
        let runner_up = lines.filter(|&index| index != widest).max_by(by_gap)?;
        (self.gap_above(widest) > CLEAR_GAP * self.gap_above(runner_up)).then_some(widest)
    }
}

/// The first line is often only the kind of payment, so the payee has the second too, unless that is a
/// reference.
pub fn describe(lines: &[&Line], columns: &Columns, header: Option<&Header>) -> Description {
    let mut description = Description::default();
    let mut payee_lines = 0;
    let mut blocks = lines.split(|line| names_amounts(line, columns));
    let own_block = blocks.find(|block| block.iter().any(|line| !line.is_words()));
    for line in own_block.unwrap_or(lines) {
        let (details, main): (Vec<&Item>, Vec<&Item>) = line
            .items
            .iter()
            .filter(|item| is_description(item, columns))
            .partition(|item| header.is_some_and(|header| is_detail(item, header)));
        let has_word = main
            .iter()
            .flat_map(|item| item.text.split(' '))
            .any(|word| count_digits(word) == 0);
        if !main.is_empty() && (payee_lines == 0 || (payee_lines == 1 && has_word)) {
            append(&mut description.payee, &join(main));
            payee_lines += 1;
        } else {
            append(&mut description.note, &join(main));
        }
        append(&mut description.note, &join(details));
    }
    if description.payee.is_empty() {
        description.payee = std::mem::take(&mut description.note);
    }
    description
}

/// Whether it is a header that names too few columns to be known for one.
fn names_amounts(line: &Line, columns: &Columns) -> bool {
    let is_name = |item: &Item| {
        let mut money = columns.money.iter();
        money.any(|column| column.span.overlaps(item.span))
            && HEADERS.sense_if_all_known(&item.text) == Some(AMOUNT)
    };
    line.is_words() && line.items.iter().any(is_name)
}

fn is_description(item: &Item, columns: &Columns) -> bool {
    let is_under_date = |column: &Span| {
        let is_date = item.date().is_some() || !item.text.contains(char::is_alphabetic);
        column.overlaps(item.span) && is_date
    };
    let is_in_money = columns.money.iter().any(|column| {
        column.span.overlaps(item.span) && (!item.is_text() || item.span.left >= column.span.left)
    });
    let is_currency_cell = Currency::is_shared_sign(&item.text) || item.text == "-";
    !columns.dates.iter().any(is_under_date) && !is_in_money && !is_currency_cell
}

/// Whether it is in a column of references or kinds, or beside one that names the payee.
fn is_detail(item: &Item, header: &Header) -> bool {
    let has_payee_column = header.names.iter().any(|name| name.sense.any(PAYEE));
    let main = if has_payee_column { PAYEE } else { TEXT };
    let above = header
        .names
        .iter()
        .filter(|name| name.span.overlaps(item.span));
    let sense = above.fold(Sense::NONE, |all, name| all | name.sense);
    let details =
        TEXT | NOTE | ID | NUMBER | TYPE | CATEGORY | CURRENCY | ACCOUNT | STATUS | FOREIGN;
    !sense.any(main) && sense.any(details)
}
