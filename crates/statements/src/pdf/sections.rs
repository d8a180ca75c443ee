//! Cuts a statement at its headers, headings and totals.

use super::describe::MAX_LINES_IN_DESCRIPTION;
use super::header::Header;
use super::line::Line;
use crate::words::sense::*;
use crate::words::{LABELS, PRINTED};

const MAX_WORDS_IN_HEADING: usize = 9;
/// In font sizes. A line that is nearer may go on with the description above it.
const MAX_GAP_IN_DESCRIPTION: f32 = 1.7;

/// Lines whose columns are in the same places.
#[derive(Clone, Default)]
pub struct Section<'a> {
    /// Sections that go on from page to page share this number.
    pub list: usize,
    /// What the heading says of the rows, such as that they are deposits, or pending.
    pub heading: Sense,
    /// The heading's words.
    pub title: String,
    /// Its own, or else the last one above it.
    pub header: Option<Header>,
    pub has_own_header: bool,
    pub lines: Vec<&'a Line>,
}

pub fn cut(lines: &[Line]) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut open = Section::default();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let mut length = 1;
        let next = if let Some((header, header_lines)) = Header::at(&lines[index..]) {
            length = header_lines;
            Some(open.after_header(header, line.page))
        } else if let Some(heading) = heading(line, &open.lines) {
            Some(open.after_heading(heading, line))
        } else {
            open.lines.push(line);
            (is_total(line) && open.last_row().is_some()).then(|| open.next_list(Sense::NONE))
        };
        if let Some(next) = next {
            sections.push(std::mem::replace(&mut open, next));
        }
        index += length;
    }
    sections.push(open);
    sections
}

impl Section<'_> {
    fn last_row(&self) -> Option<&Line> {
        let mut lines = self.lines.iter().copied();
        lines.rfind(|line| line.has_date_cell() && line.has_amount())
    }

    fn goes_on_to(&self, page: u32) -> bool {
        self.last_row().is_some_and(|row| row.page < page)
    }

    fn next_list(&self, heading: Sense) -> Self {
        Self {
            list: self.list + 1,
            heading,
            title: String::new(),
            header: self.header.clone(),
            has_own_header: false,
            lines: Vec::new(),
        }
    }

    fn after_heading(&self, heading: Sense, line: &Line) -> Self {
        let mut next = self.next_list(heading);
        let title = line.items[0]
            .text
            .trim_matches(|c: char| !c.is_alphabetic());
        next.title = title.to_owned();
        if heading == self.heading && self.goes_on_to(line.page) {
            next.list = self.list;
        }
        next
    }

    fn after_header(&self, header: Header, page: u32) -> Self {
        let is_repeated = self
            .header
            .as_ref()
            .is_some_and(|own| own.text() == header.text());
        let is_under_heading = !self.lines.iter().any(|line| line.has_amount());
        let mut next = self.next_list(Sense::NONE);
        if is_under_heading || (is_repeated && self.goes_on_to(page)) {
            next.list = self.list;
            next.heading = self.heading;
            next.title.clone_from(&self.title);
        }
        next.header = Some(header);
        next.has_own_header = true;
        next
    }
}

/// What a line says of the rows under it, if it is a heading that says something.
fn heading(line: &Line, above: &[&Line]) -> Option<Sense> {
    let text = &line.items[0].text;
    let is_sentence = text.split(' ').count() > MAX_WORDS_IN_HEADING || text.ends_with('.');
    if !line.is_words() || is_sentence || goes_on_with_description(line, above) {
        return None;
    }
    let sense = PRINTED.sense(text) | LABELS.sense(text);
    let lists_balances = sense.any(BALANCE) && !sense.any(MEASURE | OPENING | NEW);
    (sense.any(IN | OUT | REPAYMENT | PENDING) || lists_balances).then_some(sense)
}

fn goes_on_with_description(line: &Line, above: &[&Line]) -> bool {
    let mut below = line;
    for &earlier in above.iter().rev().take(MAX_LINES_IN_DESCRIPTION) {
        if below.gap_from(earlier) > MAX_GAP_IN_DESCRIPTION {
            return false;
        }
        if !earlier.is_words() {
            let Some(description) = earlier.items.iter().find(|item| item.is_text()) else {
                return false;
            };
            return line.items[0].span.left > description.span.left - line.font_size;
        }
        below = earlier;
    }
    false
}

/// Whether a line has no date, and an amount that it calls a total.
pub fn is_total(line: &Line) -> bool {
    let words = line.words();
    let first_word = words.split(' ').next().unwrap_or_default();
    line.has_amount() && !line.has_date_cell() && LABELS.sense(first_word).any(TOTAL | TURNOVER)
}
