//! What an import keeps of its file. Later imports compare their lines with these and not with the
//! transactions, which the user may have edited, moved or deleted since.
//!
//! Stored change sets hold these field by field, as they do the rows.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use statements::{Columns, DateOrder, PositiveIs};
use store::Cell;

use crate::table::Column;
use crate::{FIRST_DATE, Import, TransactionType};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub(super) layout: String,
    pub(super) answers: Answers,
    pub(super) sources: Vec<Source>,
}

/// What the user said about the file, or its dates proved. Undoing the import forgets it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Answers {
    pub date_order: Option<DateOrder>,
    pub positive_is: Option<PositiveIs>,
    /// The reader had not asked about the sign, and had it the other way round.
    pub overrules_sign: bool,
    pub columns: Option<Columns>,
}

/// The part of a file that went to one account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Source {
    pub account_id: i64,
    /// The bank's number for the account.
    pub number: Option<String>,
    /// The balance before the earliest line, if the account's opening balance follows from it.
    pub opening: Option<i64>,
    pub lines: Vec<Line>,
    /// Earlier transactions, each with one that was added though it may be the same.
    pub doubts: Vec<(i64, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Line {
    pub transaction_id: i64,
    pub day: Day,
    pub flow: i64,
    /// A digest of the bank's text.
    pub text: u32,
    /// A digest of the bank's id.
    pub bank_id: Option<u32>,
    /// How the import filed it, before any link.
    pub kind: TransactionType,
}

/// Days since [`FIRST_DATE`].
pub(super) type Day = i32;

pub(super) fn day(date: Date) -> Day {
    (date.duration_since(FIRST_DATE).as_hours() / 24) as Day
}

pub(super) fn date(day: Day) -> Date {
    FIRST_DATE.saturating_add(jiff::SignedDuration::from_hours(i64::from(day) * 24))
}

/// The earliest and the latest of some days.
pub(super) fn span(days: impl Iterator<Item = Day> + Clone) -> Option<(Day, Day)> {
    days.clone().min().zip(days.max())
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(128)).expect("it is plain data")
}

/// The same in every version, so it may be stored.
pub(super) fn digest(value: &impl Serialize) -> u64 {
    Sha256::digest(encode(value))[..8]
        .iter()
        .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

impl Import {
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.contents
            .sources
            .iter()
            .flat_map(|source| &source.lines)
    }
}

/// Each source with its import, oldest first.
pub(super) fn sources(imports: &[Import]) -> impl DoubleEndedIterator<Item = (&Import, &Source)> {
    imports.iter().flat_map(|import| {
        import
            .contents
            .sources
            .iter()
            .map(move |source| (import, source))
    })
}

impl Column for Contents {
    fn cell(&self) -> Cell<'_> {
        Cell::Bytes(Some(encode(self).into()))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        postcard::from_bytes(row.try_get(index)?).map_err(|e| sqlx::Error::Decode(e.into()))
    }
}
