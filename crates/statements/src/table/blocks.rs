//! Text that gives each transaction as a block of lines such as "Date: 15/01/2026".

use super::grid::Grid;
use crate::ReadError;
use crate::text::{is_blank, lines};
use crate::words::*;

/// The first amount comes within this many lines.
const TOP_LINES: usize = 40;
const LONGEST_LABEL: usize = 30;
const MAX_LABELS: usize = 16;

pub struct Blocks<'a> {
    text: &'a str,
    /// The line that starts the first block.
    start: u32,
    /// The first is the date's, which starts each block.
    labels: Vec<&'a str>,
}

fn filled_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    lines(text).filter(|(_, line)| !line.chars().all(is_blank))
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once(':')?;
    let is_label = label.len() <= LONGEST_LABEL
        && label
            .chars()
            .all(|c| c.is_alphabetic() || is_blank(c) && c != '\t');
    is_label.then(|| (label.trim_matches(is_blank), value))
}

/// The blocks, if after any titles the text holds nothing else.
pub fn find(text: &str) -> Option<Blocks<'_>> {
    let top: Vec<_> = filled_lines(text).take(TOP_LINES).collect();
    let means = |line: &str, sense: Sense| {
        field(line).is_some_and(|(label, _)| HEADERS.sense(label).any(sense))
    };
    let amount = top.iter().position(|(_, line)| means(line, AMOUNT))?;
    // A date in the middle of a block would join each transaction to the next one's text.
    let first = (0..amount)
        .rfind(|&at| means(top[at].1, DATE) && (at == 0 || top[at - 1].0 + 1 < top[at].0))?;
    let (start, mut labels, mut seen) = (top[first].0, Vec::new(), Vec::new());
    for (_, line) in filled_lines(text).filter(|&(number, _)| number >= start) {
        let (label, _) = field(line)?;
        if labels.first() == Some(&label) {
            seen.clear();
        } else if !labels.contains(&label) {
            labels.push(label);
        }
        if seen.contains(&label) || labels.len() > MAX_LABELS {
            return None;
        }
        seen.push(label);
    }
    Some(Blocks {
        text,
        start,
        labels,
    })
}

impl Blocks<'_> {
    /// The titles, a header of the labels, and a row for each block.
    pub fn grid(&self) -> Result<Grid, ReadError> {
        let mut grid = Grid::new(String::new());
        let (mut row_line, mut cells) = (self.start, self.labels.clone());
        for (number, line) in filled_lines(self.text) {
            let Some((label, value)) = field(line).filter(|_| number >= self.start) else {
                grid.push(line);
                grid.end_row(number)?;
                continue;
            };
            if label == self.labels[0] {
                cells
                    .iter_mut()
                    .for_each(|cell| grid.push(std::mem::take(cell)));
                grid.end_row(row_line)?;
                row_line = number;
            }
            if let Some(at) = self.labels.iter().position(|&known| known == label) {
                cells[at] = value;
            }
        }
        cells.iter().for_each(|cell| grid.push(cell));
        grid.end_row(row_line)?;
        Ok(grid)
    }
}
