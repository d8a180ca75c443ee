//! Finds the headers in a sheet, and what the titles above each say.

use std::collections::HashMap;
use std::ops::Range;

use super::grid::{Grid, Record};
use super::profile::header_meaning;
use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::number::Number;
use crate::text::{fold, tidy};
use crate::words::*;

/// A header has a row with values at most this far below it.
const HEADER_REACH: usize = 6;
const MAX_TITLES: usize = 60;

/// A header and the rows under it, up to the next header.
pub struct Section<'a> {
    pub grid: &'a Grid,
    /// Empty when the rows have no header.
    pub names: Vec<String>,
    pub header: Range<usize>,
    pub body: Range<usize>,
    pub is_first: bool,
}

pub fn sections(grid: &Grid) -> Vec<Section<'_>> {
    let words: Vec<bool> = grid.records(0..grid.len()).map(Record::is_words).collect();
    let mut headers = Vec::<(Range<usize>, Vec<String>)>::new();
    let mut row = 0;
    while row < grid.len() {
        let values_follow = words[row..].iter().take(HEADER_REACH).any(|words| !words)
            || row + HEADER_REACH >= grid.len();
        let header = (words[row] && values_follow)
            .then(|| header_at(grid, row, &words))
            .flatten();
        row = header.as_ref().map_or(row + 1, |(rows, _)| rows.end);
        headers.extend(header);
    }
    if headers.is_empty() {
        headers.extend(unknown_header(grid, &words));
    }
    let ends: Vec<usize> = headers
        .iter()
        .skip(1)
        .map(|(rows, _)| rows.start)
        .chain([grid.len()])
        .collect();
    let section = |(at, ((header, names), end)): (usize, ((Range<usize>, _), _))| Section {
        grid,
        names,
        body: header.end..end,
        header,
        is_first: at == 0,
    };
    headers
        .into_iter()
        .zip(ends)
        .enumerate()
        .map(section)
        .collect()
}

fn names(grid: &Grid, rows: Range<usize>) -> Vec<String> {
    let width = grid
        .records(rows.clone())
        .map(Record::len)
        .max()
        .unwrap_or(0);
    let name = |column| {
        tidy(
            &grid
                .records(rows.clone())
                .map(|record| record.cell(column))
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    (0..width).map(name).collect()
}

pub fn names_date_and_money(names: &[String]) -> bool {
    let senses: Vec<Sense> = names.iter().map(|name| header_meaning(name).0).collect();
    senses.iter().any(|sense| sense.any(DATE))
        && senses
            .iter()
            .any(|sense| sense.any(AMOUNT | IN | OUT | VALUE | TOTAL) && !sense.any(DATE))
}

/// A header of known words, on one row or two.
fn header_at(grid: &Grid, row: usize, words: &[bool]) -> Option<(Range<usize>, Vec<String>)> {
    grid.record(row).filled().nth(1)?;
    let known = |rows: Range<usize>| {
        Some((rows.clone(), names(grid, rows))).filter(|(_, names)| names_date_and_money(names))
    };
    let is_second_line = |below: Record<'_>| {
        let adds_meaning =
            |cell| !HEADERS.sense(cell).is_empty() || Currency::mentioned(cell).is_some();
        below.cells().skip(1).any(adds_meaning) && known(row + 1..row + 2).is_none()
    };
    let has_second_line = words.get(row + 1) == Some(&true) && is_second_line(grid.record(row + 1));
    has_second_line
        .then(|| known(row..row + 2))
        .flatten()
        .or_else(|| known(row..row + 1))
}

/// Finds the first row shaped like most others, and takes a row of words above it as the header.
fn unknown_header(grid: &Grid, words: &[bool]) -> Option<(Range<usize>, Vec<String>)> {
    let mut shapes = HashMap::new();
    for row in (0..grid.len())
        .filter(|&row| !words[row])
        .take(4 * MAX_TITLES)
    {
        if let Some(column) = grid.record(row).date_beside_number() {
            shapes.entry(column).or_insert((0, row)).0 += 1;
        }
    }
    let (_, first) = shapes.into_values().max()?;
    let is_header = |row: &usize| {
        words[*row]
            && grid.record(*row).filled().count() * 2 > grid.record(first).filled().count().max(2)
    };
    Some(
        (first.saturating_sub(3)..first)
            .rfind(is_header)
            .map_or((first..first, Vec::new()), |row| {
                (row..row + 1, names(grid, row..row + 1))
            }),
    )
}

impl<'a> Section<'a> {
    /// The same for headers that differ only in letter case and spacing.
    pub fn key(&self) -> String {
        let names: Vec<String> = self.names.iter().map(|name| fold(name)).collect();
        names.join("|").trim_end_matches('|').to_owned()
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        self.grid.records(self.body.clone())
    }

    /// The rows above the header that belong to no earlier section's transactions, nearest first.
    pub fn titles(&self) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        let is_first = self.is_first;
        let above = self
            .grid
            .records(0..self.header.start)
            .rev()
            .take(MAX_TITLES);
        above.take_while(move |record| is_first || record.date_beside_number().is_none())
    }
}

/// What the titles above a header say about the rows under it.
#[derive(Clone, Default)]
pub struct Titles {
    pub number: Option<String>,
    pub currency: Option<Currency>,
    pub is_card: bool,
    pub is_pending: bool,
    pub opening: Option<Number>,
    pub dates: Vec<WrittenDate>,
}

impl Titles {
    /// A header repeated on a new page keeps the account and currency of `earlier`.
    pub fn of(section: &Section<'_>, earlier: &Self) -> Self {
        let mut titles = Self::default();
        let (mut mentioned, mut labelled) = (Vec::new(), None);
        for record in section.titles() {
            let text = record.filled().take(8).collect::<Vec<_>>().join(" ");
            let label = record
                .filled()
                .next()
                .unwrap_or_default()
                .split([':', '：'])
                .next()
                .unwrap_or_default();
            let sense = HEADERS.sense(label);
            if sense.any(ACCOUNT) && !sense.any(BALANCE | DATE | AMOUNT | CURRENCY) {
                titles.number = account_number(&text).or(titles.number);
            }
            let is_about_money = section.is_first
                || sense.any(ACCOUNT | CURRENCY | BALANCE)
                || record.filled().count() == 1 && record.cell(0) == label;
            let currency = Currency::mentioned(&text).filter(|_| is_about_money);
            labelled = labelled.or(currency.filter(|_| sense.any(CURRENCY)));
            mentioned.extend(currency);
            titles.is_card |= WORDING.sense(&text).any(CARD);
            if Summary::of(label) == Some(Summary::Opening) {
                titles.opening = record.filled().skip(1).find_map(Number::parse);
            }
            titles.dates.extend(WrittenDate::all_in(&text));
        }
        let only = mentioned
            .first()
            .copied()
            .filter(|first| mentioned.iter().all(|other| other == first));
        titles.currency = labelled.or(only).or(earlier.currency);
        titles.number = titles.number.or_else(|| earlier.number.clone());
        titles.is_pending = section.titles().next().is_some_and(is_pending_title)
            || is_pending_text(&section.grid.name);
        titles
    }
}

/// The first words with digits in them, unless they are a date.
fn account_number(text: &str) -> Option<String> {
    let has_digit = |word: &&str| word.bytes().any(|b| b.is_ascii_digit());
    let is_date =
        |word: &&str| word.contains(['/', '.', '-']) && WrittenDate::parse(word).is_some();
    let words = text
        .split([' ', ':', '：'])
        .filter(|word| !word.is_empty())
        .skip_while(|word| !has_digit(word));
    let number = words
        .take_while(|word| has_digit(word) && !is_date(word))
        .collect::<Vec<_>>()
        .join(" ");
    (number.bytes().filter(u8::is_ascii_digit).count() > 4).then_some(number)
}

pub fn is_pending_title(record: Record<'_>) -> bool {
    record.filled().count() == 1 && record.filled().all(is_pending_text)
}

fn is_pending_text(text: &str) -> bool {
    LABELS
        .covering(text)
        .is_some_and(|sense| sense.any(PENDING) && !sense.any(TOTAL | BALANCE))
}
