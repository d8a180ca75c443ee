//! What the printed page numbers say about pages that the file lacks.

use std::collections::HashSet;

use super::line::Line;
use crate::text::fold;

const WORDS_FOR_PAGE: [&str; 14] = [
    "p", "pg", "page", "pag", "pagina", "hoja", "folha", "seite", "blatt", "blad", "sida", "side",
    "sivu", "strona",
];
const WORDS_FOR_OF: [&str; 9] = ["of", "de", "sur", "di", "von", "van", "av", "af", "z"];

/// Says so if the statement counts more pages, as in "Page 1 of 3", than have any text.
pub fn missing(lines: &[Line], row_lines: &HashSet<u32>) -> Option<String> {
    let present = lines.chunk_by(|a, b| a.page == b.page).count();
    let first_row = *row_lines.iter().min()?;
    let mut other_lines = lines
        .iter()
        .filter(|line| !row_lines.contains(&line.number));
    other_lines.find_map(|line| {
        // Further down, "1 of 3" with no word for a page may count instalments.
        let unlabelled = unlabelled_count(line).filter(|_| line.number < first_row);
        let counted = labelled_count(line).or(unlabelled)?;
        let page = line.page;
        (counted > present).then(|| {
            format!(
                "Page {page} says that there are {counted} pages, but only {present} could be read."
            )
        })
    })
}

fn labelled_count(line: &Line) -> Option<usize> {
    let text = line.text();
    let folded = fold(&text);
    let words: Vec<&str> = folded.split(' ').collect();
    (0..words.len()).find_map(|start| match words[start..] {
        [label, ..] if !WORDS_FOR_PAGE.contains(&label) => None,
        [_, number, of, count, ..] if WORDS_FOR_OF.contains(&of) => page_count(number, count),
        [_, number, count] if text.contains('/') => page_count(number, count),
        _ => None,
    })
}

fn unlabelled_count(line: &Line) -> Option<usize> {
    line.items.iter().find_map(|item| {
        let folded = fold(&item.text);
        match folded.split(' ').collect::<Vec<_>>()[..] {
            [number, of, count] if WORDS_FOR_OF.contains(&of) => page_count(number, count),
            _ => None,
        }
    })
}

/// A larger count is more likely a year.
fn page_count(number: &str, count: &str) -> Option<usize> {
    let number: u8 = number.parse().ok()?;
    let count: u8 = count.parse().ok()?;
    (number <= count).then_some(count.into())
}
