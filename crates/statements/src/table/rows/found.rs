//! What the rows of a table were found to hold.

use crate::currency::Currency;
use crate::date::{DateCell, WrittenDate};
use crate::decimal_mark::MarkEvidence;
use crate::number::Number;
use crate::table::grid::Record;
use crate::words::sense::Sense;

#[derive(Default)]
pub struct FoundRows<'a> {
    pub rows: Vec<TableRow<'a>>,
    pub marks: MarkEvidence,
    pub openings: Vec<Opening>,
    pub dated_openings: Vec<DatedOpening<'a>>,
    /// The dates of rows that state a balance.
    pub balance_dates: Vec<WrittenDate>,
}

/// A transaction, before the table's date order, decimal mark and signs are known.
pub struct TableRow<'a> {
    pub record: Record<'a>,
    pub date: DateCell<'a>,
    /// The index of its section.
    pub section: usize,
    pub currency: Option<Currency>,
    /// What its direction cell means.
    pub direction_code: Sense,
    /// Text from the lines below it that only go on with its description.
    pub continuations: Vec<&'a str>,
    /// It has no date of its own, and is a part of the dated row above it.
    pub is_undated_part: bool,
}

/// An opening balance in a title or on a row of its own.
pub struct Opening {
    /// The index of the transaction that follows it.
    pub next_row: usize,
    pub balance: Number,
}

/// An opening balance on a row that is laid out like a transaction.
pub struct DatedOpening<'a> {
    pub record: Record<'a>,
    pub date: WrittenDate,
}
