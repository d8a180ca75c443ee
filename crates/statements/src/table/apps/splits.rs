//! A split that is listed as its total and then its parts. Counting both would double it.

use std::collections::HashMap;
use std::ops::Range;

use crate::number::Number;
use crate::table::codes::is_nothing;
use crate::table::grid::Record;
use crate::table::transactions::Transactions;
use crate::text::{fold, is_one_of};
use crate::words::sense::SPLIT;
use crate::{Decimal, Role};

/// How the category of a total starts, as in "--Split--" or "Split (Multiple Categories)".
const TOTAL_CATEGORIES: [&str; 5] = [
    "split",
    "splitbuchung",
    "ventilation",
    "multiple",
    "dividido",
];
/// How the note of a total starts. That of a part may start with "Split" too.
const TOTAL_NOTE: &str = "split into ";
const MAX_PARTS: usize = 200;

/// The splits of a table, by the indexes of its transactions.
pub struct Splits {
    /// The parts of each total, with their amounts.
    parts: HashMap<usize, Vec<(usize, Decimal)>>,
    is_part: Vec<bool>,
}

impl Splits {
    /// Moves the parts out of `amounts`, which then count each split once, at its total.
    pub fn take(transactions: &Transactions<'_>, amounts: &mut [Decimal]) -> Self {
        let mut splits = Self {
            parts: HashMap::new(),
            is_part: vec![false; amounts.len()],
        };
        let mut total = 0;
        while total < amounts.len() {
            let Some(parts) = parts_below(transactions, amounts, total) else {
                total += 1;
                continue;
            };
            let sum = amounts[parts.clone()].iter().copied().sum();
            if amounts[total].is_zero() {
                amounts[total] = sum;
            }
            let taken = parts
                .clone()
                .map(|part| (part, std::mem::take(&mut amounts[part])))
                .collect();
            if sum == amounts[total] {
                splits.parts.insert(total, taken);
            }
            splits.is_part[parts.clone()].fill(true);
            total = parts.end;
        }
        splits
    }

    pub fn is_part(&self, index: usize) -> bool {
        self.is_part[index]
    }

    /// The index and amount of each part. Empty unless the transaction is a total.
    pub fn parts_of(&self, index: usize) -> &[(usize, Decimal)] {
        self.parts.get(&index).map_or(&[], Vec::as_slice)
    }
}

/// The two or more rows below `total` that are its parts.
fn parts_below(
    transactions: &Transactions<'_>,
    amounts: &[Decimal],
    total: usize,
) -> Option<Range<usize>> {
    let rows = transactions.rows;
    let first = total + 1;
    let undated = rows[first..].iter().take_while(|row| row.is_undated_part);
    if let count @ 1.. = undated.count() {
        return Some(first..first + count);
    }

    let record = rows[total].record;
    if !is_marked_as_total(transactions, record, rows.get(first)?.record) {
        return None;
    }
    let account = |record| transactions.layout.cell(record, Role::Account);
    let same_day_and_account = rows[first..].iter().take_while(|row| {
        row.date.written == rows[total].date.written && account(row.record) == account(record)
    });
    let size_elsewhere = size_in_split_column(transactions, record);
    let mut sum = Decimal::ZERO;
    for (part, _) in (first..).zip(same_day_and_account.take(MAX_PARTS)) {
        sum = sum + amounts[part];
        let adds_up = if amounts[total].is_zero() {
            size_elsewhere == Some(sum.abs())
        } else {
            sum == amounts[total]
        };
        if adds_up && part > first {
            return Some(first..part + 1);
        }
    }
    None
}

/// Adding up is no proof, since a day's purchases can add up by chance. Where every part has the
/// same mark, there is no total.
fn is_marked_as_total(
    transactions: &Transactions<'_>,
    record: Record<'_>,
    next: Record<'_>,
) -> bool {
    let layout = transactions.layout;
    let category = layout.cell(record, Role::Category);
    let by_category = starts_with_split(category) && category != layout.cell(next, Role::Category);
    let by_note = layout
        .cells(record, Role::Note)
        .any(|note| starts_with_split(note) && fold(note).starts_with(TOTAL_NOTE));
    let by_column = split_columns(transactions).any(|column| {
        let mark = record.cell(column);
        is_mark(mark) && mark != next.cell(column)
    });
    by_category || by_note || (by_column && category.is_empty())
}

fn starts_with_split(category: &str) -> bool {
    let mut words = category.split(|c: char| !c.is_alphabetic());
    let first_word = words.find(|word| !word.is_empty());
    first_word.is_some_and(|word| is_one_of(word, &TOTAL_CATEGORIES))
}

fn is_mark(cell: &str) -> bool {
    let is_zero = Number::parse(cell).is_some_and(|number| number.face_value.is_zero());
    !is_nothing(cell) && !is_zero && !is_one_of(cell, &["false", "no", "n"])
}

/// Some apps give a total an amount of zero, and put its real one in a column of its own.
fn size_in_split_column(transactions: &Transactions<'_>, record: Record<'_>) -> Option<Decimal> {
    let number =
        split_columns(transactions).find_map(|column| Number::parse(record.cell(column)))?;
    Some(number.value(transactions.mark).abs())
}

fn split_columns(transactions: &Transactions<'_>) -> impl Iterator<Item = usize> {
    let columns = transactions.layout.profiles.iter();
    columns
        .filter(|column| column.header.any(SPLIT))
        .map(|column| column.index)
}
