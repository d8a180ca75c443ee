//! Makes an entry of each line with an amount in a section's columns.

use std::collections::HashMap;

use pdf_text::Span;

use super::amount::{Amount, Notation, Sign};
use super::beside;
use super::columns::{Columns, Role};
use super::describe::{Description, count_amounts_last, describe, share_lines};
use super::figures::{names_an_end, names_day_balance, states_figure};
use super::header::Header;
use super::line::{Item, Line};
use super::sections::Section;
use crate::words::sense::*;
use crate::words::{PRINTED, Summary};

/// In font sizes. A line that is further down is no longer in the table.
const MAX_ROW_GAP: f32 = 4.0;

/// What may be a transaction.
#[derive(Clone, Debug)]
pub struct Entry {
    pub line: u32,
    pub page: u32,
    pub list: usize,
    pub heading: Sense,
    pub standing: Standing,
    /// Its own, or else that of the entry above.
    pub date: Item,
    pub description: Description,
    pub amount: Amount,
    pub role: Role,
    pub balance: Option<Amount>,
}

/// How likely an entry is to be a transaction. The statement's figures have the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Dated,
    /// Another row of the same day, or else a subtotal or a foreign amount.
    Undated,
    /// Called "Total" or "New Balance", as some shops are.
    Doubtful,
    /// Interest or a fee, which a card lists below its table.
    Charge,
    /// In a list that is pending, or repeats others, or does not look like the table.
    Aside,
}

pub fn find(sections: &[Section<'_>], notation: Notation) -> Vec<Entry> {
    let tables: Vec<Table<'_>> = sections
        .iter()
        .filter(|section| !section.heading.all(BALANCE | DAY))
        .map(|section| Table::of(section, notation))
        .collect();
    // One page may have too few rows to show where their amounts stand.
    let mut amounts_last_by_header: HashMap<Option<String>, usize> = HashMap::new();
    for table in &tables {
        *amounts_last_by_header.entry(table.header()).or_default() +=
            count_amounts_last(&table.lines(), &table.anchors, &table.columns);
    }
    let mut finder = Finder::default();
    for table in &tables {
        finder.add_table(table, amounts_last_by_header[&table.header()] >= 2);
    }
    finder.place_day_balances();
    finder.entries
}

/// A section without what stands beside it, and its columns.
struct Table<'a> {
    section: &'a Section<'a>,
    lines: Vec<Line>,
    columns: Columns,
    /// The indexes of the lines with an amount in those columns.
    anchors: Vec<usize>,
}

impl<'a> Table<'a> {
    fn of(section: &'a Section<'a>, notation: Notation) -> Self {
        let header = section.header.as_ref();
        let stacked = beside::stack_lists(&section.lines);
        let lines = match &stacked {
            Some(stacked) => stacked.iter().collect(),
            None => section.lines.clone(),
        };
        let columns = Columns::of(&lines, header, notation);
        let lines = header
            .and_then(|header| beside::without_box(&lines, header, &columns))
            .unwrap_or_else(|| lines.into_iter().cloned().collect());
        let is_anchor = |&index: &usize| {
            let mut money = columns.money.iter();
            money.any(|column| columns.amount_on(&lines[index], column.span).is_some())
        };
        let anchors = (0..lines.len()).filter(is_anchor).collect();
        Self {
            section,
            lines,
            columns,
            anchors,
        }
    }

    fn lines(&self) -> Vec<&Line> {
        self.lines.iter().collect()
    }

    fn header(&self) -> Option<String> {
        self.section.header.as_ref().map(Header::text)
    }
}

#[derive(Default)]
struct Finder {
    entries: Vec<Entry>,
    last_date: Option<Item>,
    /// Where the dates of the last list of transactions stand.
    date_column: Option<Span>,
    /// Those that have a line of their own, by list and date.
    day_balances: HashMap<(usize, String), Amount>,
}

impl Finder {
    fn add_table(&mut self, table: &Table<'_>, amounts_come_last: bool) {
        let Table {
            section,
            columns,
            anchors,
            ..
        } = table;
        let lines = table.lines();
        let ranges = share_lines(&lines, anchors, columns, amounts_come_last);
        let first_entry = self.entries.len();
        // The last line that is known to be in the table.
        let mut table_end = section.has_own_header.then(|| lines.first()).flatten();

        for (&anchor, range) in anchors.iter().zip(ranges) {
            let line = lines[anchor];
            let own_lines = &lines[range];
            let mut dated_lines = [line].into_iter().chain(own_lines.iter().copied());
            let own_date = dated_lines.find_map(|line| columns.date_on(line));
            let balance = balance_on(line, columns);
            let is_in_table = own_date.is_some()
                || balance.is_some()
                || table_end.is_some_and(|end| own_lines[0].gap_from(end) <= MAX_ROW_GAP);
            if is_in_table {
                table_end = own_lines.last();
            }
            if let Some(date) = own_date {
                self.last_date = Some(date.clone());
            }

            let Some(date) = &self.last_date else {
                continue;
            };
            let words = line.words();
            if let Some(balance) = balance
                && names_day_balance(&words)
            {
                let day = (section.list, date.text.clone());
                self.day_balances.insert(day, balance);
            }
            let Some((amount, role)) = amount_on(line, columns) else {
                continue;
            };
            let mut description = describe(own_lines, columns, section.header.as_ref());
            let is_summary_under_labels =
                words.is_empty() && own_date.is_none() && names_an_end(&description.payee);
            if is_summary_under_labels || states_figure(&words, columns.date_on(line).is_some()) {
                continue;
            }
            description.name_bare_number(&section.title);
            let standing = if own_date.is_some() {
                dated_standing(&description)
            } else if is_charge(line) && balance.is_none() && !self.has_rows_since(first_entry) {
                Standing::Charge
            } else if is_in_table {
                Standing::Undated
            } else if is_charge(line) {
                Standing::Charge
            } else {
                continue;
            };
            self.entries.push(Entry {
                line: line.number,
                page: line.page,
                list: section.list,
                heading: section.heading,
                standing,
                date: date.clone(),
                description,
                amount,
                role,
                balance,
            });
        }
        self.judge_list(section, first_entry, columns.dates.first().copied());
    }

    /// Gives each day's balance to its last entry, as if it were printed beside that.
    fn place_day_balances(&mut self) {
        if self.entries.iter().any(|entry| entry.balance.is_some()) {
            return;
        }
        let is_newest_first = is_newest_first(&self.entries);
        let day_of = |entry: &Entry| (entry.list, entry.date.text.clone());
        for day in self.entries.chunk_by_mut(|a, b| day_of(a) == day_of(b)) {
            let last = if is_newest_first { 0 } else { day.len() - 1 };
            day[last].balance = self.day_balances.get(&day_of(&day[last])).copied();
        }
    }

    fn has_rows_since(&self, first_entry: usize) -> bool {
        self.entries[first_entry..]
            .iter()
            .any(|entry| entry.standing == Standing::Dated)
    }

    /// Sets a section's entries aside, unless they look like a list of transactions.
    fn judge_list(&mut self, section: &Section<'_>, first_entry: usize, dates: Option<Span>) {
        let entries = &mut self.entries[first_entry..];
        let dated = entries
            .iter()
            .filter(|entry| entry.standing == Standing::Dated)
            .count();
        let is_described = entries
            .iter()
            .any(|entry| !entry.description.payee.is_empty());
        let lines_up = dates
            .zip(self.date_column)
            .is_some_and(|(own, last)| own.overlaps(last));
        let is_introduced = section.has_own_header || section.heading.any(IN | OUT | REPAYMENT);
        let is_table = is_introduced || lines_up || dated >= 2;

        if is_table && is_described && !section.heading.any(PENDING) {
            self.date_column = dates.filter(|_| dated > 0).or(self.date_column);
            return;
        }
        for entry in entries
            .iter_mut()
            .filter(|entry| entry.standing != Standing::Charge)
        {
            entry.standing = Standing::Aside;
        }
    }
}

fn is_newest_first(entries: &[Entry]) -> bool {
    let dates: Vec<_> = entries.iter().filter_map(|it| it.date.date()).collect();
    let steps = dates.windows(2);
    let rises = steps.clone().filter(|pair| pair[0].is_before(pair[1]));
    let falls = steps.filter(|pair| pair[1].is_before(pair[0]));
    falls.count() > rises.count()
}

fn dated_standing(description: &Description) -> Standing {
    if Summary::of(&description.payee).is_some() {
        Standing::Doubtful
    } else {
        Standing::Dated
    }
}

fn is_charge(line: &Line) -> bool {
    let sense = PRINTED.sense(&line.words());
    sense.any(FEE) && !sense.any(YEAR)
}

fn balance_on(line: &Line, columns: &Columns) -> Option<Amount> {
    let column = columns
        .money
        .iter()
        .find(|column| column.role == Role::Balance)?;
    columns.amount_on(line, column.span)
}

/// What a line adds or takes, unless that is nothing. A fee in a column of its own is counted in.
fn amount_on(line: &Line, columns: &Columns) -> Option<(Amount, Role)> {
    let money = columns
        .money
        .iter()
        .filter(|column| column.role != Role::Balance);
    let mut filled = money
        .filter_map(|column| Some((columns.amount_on(line, column.span)?, column.role)))
        .filter(|(amount, _)| !amount.size.is_zero());
    let (mut amount, role) = filled.next()?;
    for (other, other_role) in filled {
        amount.size = amount.size + other.size.negated_if(other_role != role);
    }
    if amount.size.is_negative() {
        amount.size = -amount.size;
        amount.sign = Sign::Minus;
    }
    Some((amount, role))
}
