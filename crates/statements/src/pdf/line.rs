//! A printed line, as dates, amounts and text.

use pdf_text::Span;

use super::amount::Amount;
use crate::date::WrittenDate;

#[derive(Clone, Debug)]
pub struct Line {
    /// Counting from 1, through all pages.
    pub number: u32,
    pub page: u32,
    pub baseline: f32,
    pub font_size: f32,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub span: Span,
    pub text: String,
    pub kind: Kind,
    /// Which of the line's phrases it is a part of.
    pub phrase: usize,
    /// It fills a cell of a table, and is not in the middle of a sentence.
    pub stands_apart: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text,
    Date(PrintedDate),
    Amount(Amount),
}

#[derive(Clone, Copy, Debug)]
pub struct PrintedDate {
    pub written: WrittenDate,
    pub has_year: bool,
}

impl PrintedDate {
    /// Before the order of day and month is known, so in the first order that both can be read in.
    pub fn is_before(self, other: Self) -> bool {
        let day_first = self.written.day_first.zip(other.written.day_first);
        let month_first = self.written.month_first.zip(other.written.month_first);
        day_first.or(month_first).is_some_and(|(a, b)| a < b)
    }
}

impl Item {
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text)
    }

    pub fn date(&self) -> Option<PrintedDate> {
        match self.kind {
            Kind::Date(date) => Some(date),
            _ => None,
        }
    }

    pub fn amount(&self) -> Option<Amount> {
        match self.kind {
            Kind::Amount(amount) => Some(amount),
            _ => None,
        }
    }
}

impl Line {
    pub fn date_cells(&self) -> impl Iterator<Item = &Item> {
        let cells = self.items.iter().filter(|item| item.stands_apart);
        cells.filter(|item| item.date().is_some())
    }

    pub fn amount_cells(&self) -> impl Iterator<Item = &Item> {
        let cells = self.items.iter().filter(|item| item.stands_apart);
        cells.filter(|item| item.amount().is_some())
    }

    pub fn has_date_cell(&self) -> bool {
        self.date_cells().next().is_some()
    }

    pub fn has_amount(&self) -> bool {
        self.items.iter().any(|item| item.amount().is_some())
    }

    /// Whether it has no cell with a date and no amount, like a heading.
    pub fn is_words(&self) -> bool {
        !self.has_date_cell() && !self.has_amount()
    }

    /// What it says besides its dates and amounts.
    pub fn words(&self) -> String {
        join(self.items.iter().filter(|item| item.is_text()))
    }

    pub fn text(&self) -> String {
        join(&self.items)
    }

    /// The distance down from `above` in font sizes, which is infinite from another page.
    pub fn gap_from(&self, above: &Self) -> f32 {
        if self.page == above.page {
            (self.baseline - above.baseline) / self.font_size.min(above.font_size)
        } else {
            f32::INFINITY
        }
    }
}

pub fn join<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let texts: Vec<&str> = items.into_iter().map(|item| item.text.as_str()).collect();
    texts.join(" ")
}
