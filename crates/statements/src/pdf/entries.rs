//! Makes an entry of each line with an amount in a section's columns.

use pdf_text::Span;

use super::amount::{Amount, Notation, Sign};
use super::columns::{Columns, Role};
use super::describe::{Description, describe, share_lines};
use super::figures::states_figure;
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
    let mut finder = Finder::default();
    for section in sections {
        let stacked = stack_side_by_side_lists(&section.lines);
        let lines: Vec<&Line> = match &stacked {
            Some(stacked) => stacked.iter().collect(),
            None => section.lines.clone(),
        };
        let lists_balances = section.heading.all(BALANCE | DAY);
        if !lists_balances {
            let columns = Columns::of(&lines, section.header.as_ref(), notation);
            finder.add_section(section, &lines, &columns);
        }
    }
    finder.entries
}

#[derive(Default)]
struct Finder {
    entries: Vec<Entry>,
    last_date: Option<Item>,
    /// Where the dates of the last list of transactions stand.
    date_column: Option<Span>,
}

impl Finder {
    fn add_section(&mut self, section: &Section<'_>, lines: &[&Line], columns: &Columns) {
        let is_anchor = |&index: &usize| {
            let mut money = columns.money.iter();
            money.any(|column| columns.amount_on(lines[index], column.span).is_some())
        };
        let anchors: Vec<usize> = (0..lines.len()).filter(is_anchor).collect();
        let first_entry = self.entries.len();
        // The last line that is known to be in the table.
        let mut table_end = section.has_own_header.then(|| lines.first()).flatten();

        for (&anchor, range) in anchors.iter().zip(share_lines(lines, &anchors, columns)) {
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

            let description = describe(own_lines, columns, section.header.as_ref());
            let (Some((amount, role)), Some(date)) = (amount_on(line, columns), &self.last_date)
            else {
                continue;
            };
            let has_own_date = columns.date_on(line).is_some();
            if states_figure(&line.words(), has_own_date) {
                continue;
            }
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

/// Cheques are often listed two or three abreast. This moves each one under the first.
fn stack_side_by_side_lists(lines: &[&Line]) -> Option<Vec<Line>> {
    let is_abreast = |line: &&Line| {
        records(line)
            .filter(|record| is_dated_amount(record))
            .count()
            > 1
    };
    let abreast = lines.iter().copied().find(is_abreast)?;
    let first_record = records(abreast).next()?;
    let amount_column = first_record.last()?.span;
    let date_column = first_record.iter().find(|item| item.date().is_some())?.span;

    let mut stacked = Vec::new();
    for line in lines {
        for record in records(line).filter(|record| is_dated_amount(record)) {
            let mut items = record.to_vec();
            for item in &mut items {
                item.span = match (item.date(), item.amount()) {
                    (Some(_), _) => date_column,
                    (_, Some(_)) => amount_column,
                    _ => Span {
                        left: 0.0,
                        right: 0.0,
                    },
                };
            }
            stacked.push(Line {
                items,
                ..(*line).clone()
            });
        }
    }
    Some(stacked)
}

/// A line's items, cut after each amount.
fn records(line: &Line) -> impl Iterator<Item = &[Item]> {
    line.items.split_inclusive(|item| item.amount().is_some())
}

fn is_dated_amount(record: &[Item]) -> bool {
    let has_date = record
        .iter()
        .any(|item| item.date().is_some() && item.stands_apart);
    has_date && record.last().is_some_and(|last| last.amount().is_some())
}
