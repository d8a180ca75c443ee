//! The names above a table's columns, which may take several lines.

use pdf_text::Span;

use super::line::{Item, Line};
use crate::words::HEADERS;
use crate::words::sense::*;

const MAX_LINES: usize = 4;
/// In font sizes.
const MAX_LINE_GAP: f32 = 1.55;
const MAX_WORDS_IN_NAME: usize = 8;

#[derive(Clone, Debug)]
pub struct Header {
    /// From left to right.
    pub names: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    pub text: String,
    pub sense: Sense,
}

impl Name {
    pub fn is_money(&self) -> bool {
        let is_value_date = self.sense.any(DATE) && !self.sense.any(AMOUNT | BALANCE);
        self.sense
            .any(AMOUNT | IN | OUT | BALANCE | VALUE | TOTAL | FEE)
            && !is_value_date
    }
}

impl Header {
    /// The header that `lines` start with, and how many of them it takes.
    pub fn at(lines: &[Line]) -> Option<(Self, usize)> {
        let nearby = &lines[..lines.len().min(MAX_LINES)];
        let margin = nearby.iter().map(|line| line.items[0].span.left);
        let margin = margin.fold(f32::INFINITY, f32::min);

        let mut header = Self { names: Vec::new() };
        let mut length = 0;
        for line in nearby {
            let is_heading =
                line.items.len() == 1 && line.items[0].span.left < margin + line.font_size;
            let is_close = length == 0 || line.gap_from(&nearby[length - 1]) <= MAX_LINE_GAP;
            if !line.is_words() || is_heading || !is_close || header.has_description_on(line) {
                break;
            }
            header.add(line);
            length += 1;
        }
        header
            .names
            .sort_by(|a, b| a.span.left.total_cmp(&b.span.left));
        for name in &mut header.names {
            name.sense = HEADERS.sense(&name.text);
        }
        header.names_a_table().then_some((header, length))
    }

    /// Whether a line has words only in the column of descriptions, and they are no more of its name.
    fn has_description_on(&self, line: &Line) -> bool {
        let names_text = |text: &str| HEADERS.sense(text).any(TEXT | PAYEE);
        let is_description = |item: &Item| {
            let mut above = self
                .names
                .iter()
                .filter(|name| name.span.overlaps(item.span));
            above.any(|name| names_text(&name.text)) && !names_text(&item.text)
        };
        line.items.iter().all(is_description)
    }

    fn add(&mut self, line: &Line) {
        for item in &line.items {
            match self
                .names
                .iter_mut()
                .find(|name| name.span.overlaps(item.span))
            {
                Some(name) => {
                    name.span = name.span.union(item.span);
                    name.text = format!("{} {}", name.text, item.text);
                }
                None => self.names.push(Name {
                    span: item.span,
                    text: item.text.clone(),
                    sense: Sense::NONE,
                }),
            }
        }
    }

    fn names_a_table(&self) -> bool {
        let is_short = |name: &&Name| name.text.split(' ').count() <= MAX_WORDS_IN_NAME;
        let short = self.names.iter().filter(is_short);
        let known: Vec<&Name> = short.filter(|name| !name.sense.is_empty()).collect();
        let has_date = known
            .iter()
            .any(|name| name.sense.any(DATE) && !name.sense.any(DUE));
        let has_text = known.iter().any(|name| name.sense.any(TEXT | PAYEE));
        let has_money = known.iter().any(|name| name.is_money());
        let is_mostly_known = known.len() >= 2 && known.len() * 2 >= self.names.len();
        is_mostly_known && has_money && (has_date || (has_text && known.len() >= 3))
    }

    /// The name above a column. Amounts stand to the right, also under a name that does not.
    pub fn name_above(&self, column: Span) -> Option<usize> {
        let overlap = |&index: &usize| self.names[index].span.overlap(column);
        let nearest = (0..self.names.len()).max_by(|a, b| overlap(a).total_cmp(&overlap(b)))?;
        if overlap(&nearest) > 0.0 {
            return Some(nearest);
        }
        self.names
            .iter()
            .rposition(|name| name.span.left < column.left)
    }

    pub fn text(&self) -> String {
        let names: Vec<&str> = self.names.iter().map(|name| name.text.as_str()).collect();
        names.join(" ")
    }
}
