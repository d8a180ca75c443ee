//! Text that gives each transaction as a block of lines such as "Date: 15/01/2026".

use crate::ReadError;
use crate::table::grid::Grid;
use crate::text::{Line, is_blank, lines};
use crate::words::HEADERS;
use crate::words::sense::{AMOUNT, DATE, Sense};

/// The first amount comes within this many lines.
const TOP_LINES: usize = 40;
const LONGEST_LABEL: usize = 30;
const MAX_LABELS: usize = 16;

pub struct Blocks<'a> {
    text: &'a str,
    /// The line that starts the first block. Those above it are titles.
    first_line: u32,
    /// The first is the date's, which starts each block.
    labels: Vec<&'a str>,
}

/// A line of the form "label: value".
struct Field<'a> {
    label: &'a str,
    value: &'a str,
}

/// The blocks, if after any titles the text holds nothing else.
pub fn find(text: &str) -> Option<Blocks<'_>> {
    let first_line = first_block_line(text)?;
    let mut labels = Vec::new();
    let mut in_this_block = Vec::new();
    for line in filled_lines(text).filter(|line| line.number >= first_line) {
        let label = Field::parse(line.text)?.label;
        if labels.first() == Some(&label) {
            in_this_block.clear();
        } else if !labels.contains(&label) {
            labels.push(label);
        }
        if in_this_block.contains(&label) || labels.len() > MAX_LABELS {
            return None;
        }
        in_this_block.push(label);
    }
    Some(Blocks {
        text,
        first_line,
        labels,
    })
}

/// The line of the nearest date above the first amount that has an empty line above it. Starting at
/// a date in the middle of a block would join each transaction to the next one's text.
fn first_block_line(text: &str) -> Option<u32> {
    let top: Vec<Line<'_>> = filled_lines(text).take(TOP_LINES).collect();
    let has_label = |line: &Line<'_>, sense: Sense| {
        Field::parse(line.text).is_some_and(|field| HEADERS.sense(field.label).any(sense))
    };
    let follows_gap = |index: usize| index == 0 || top[index - 1].number + 1 < top[index].number;
    let amount = top.iter().position(|line| has_label(line, AMOUNT))?;
    let date = (0..amount).rfind(|&index| has_label(&top[index], DATE) && follows_gap(index))?;
    Some(top[date].number)
}

impl Blocks<'_> {
    /// The titles, a header of the labels, and a row for each block.
    pub fn grid(&self) -> Result<Grid, ReadError> {
        let mut grid = Grid::unnamed();
        // The row that is not yet in the grid. The first is the header.
        let mut cells = self.labels.clone();
        let mut row_line = self.first_line;
        for line in filled_lines(self.text) {
            let is_title = line.number < self.first_line;
            let Some(field) = Field::parse(line.text).filter(|_| !is_title) else {
                grid.push_row(line.number, [line.text])?;
                continue;
            };
            if field.label == self.labels[0] {
                grid.push_row(row_line, &cells)?;
                cells.fill("");
                row_line = line.number;
            }
            if let Some(column) = self.labels.iter().position(|&label| label == field.label) {
                cells[column] = field.value;
            }
        }
        grid.push_row(row_line, cells)?;
        Ok(grid)
    }
}

impl<'a> Field<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (label, value) = line.split_once(':')?;
        let is_words = label.chars().all(|c| c.is_alphabetic() || is_blank(c));
        if label.len() > LONGEST_LABEL || !is_words || label.contains('\t') {
            return None;
        }
        let label = label.trim_matches(is_blank);
        Some(Self { label, value })
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines(text).filter(|line| !line.text.chars().all(is_blank))
}
