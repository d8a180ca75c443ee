//! What an import keeps of its file. Later imports compare their lines with these and not with the
//! transactions, which the user may have edited, moved or deleted since.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use statements::{Columns, DateOrder, FeesAre, PositiveIs};
use store::Cell;

use super::column::Column;
use super::row::{Row, row};
use super::transaction::TransactionType;
use crate::calendar::{FIRST_DATE, add_days, days_between};
use crate::encoding::{decode, encode};
use crate::error::Result;
use crate::ids::{AccountId, ImportId, TransactionId};
use crate::text::{MAX_LABEL_CHARS, check_length};

/// Days since [`FIRST_DATE`].
pub type Day = i32;

/// How far apart two records of one payment may be: a long weekend and the bank's processing.
pub const NEAR_DAYS: Day = 5;

row! {
    pub struct Import in imports {
        pub id: ImportId,
        pub file_name: String,
        pub sha256: String,
        pub contents: ImportContents,
        /// Ids of rows, of any table, that an undone import left for this one's sake. It starts
        /// empty, and undo maintains it.
        pub inherited: Vec<i64>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportContents {
    /// The same for files of one bank and format.
    pub layout: String,
    pub answers: Answers,
    /// The JSON export has them under this name too.
    #[serde(rename = "sources")]
    pub parts: Vec<ImportedPart>,
}

/// What the user said about the file, or its dates proved. Undoing the import forgets it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answers {
    pub date_order: Option<DateOrder>,
    pub positive_is: Option<PositiveIs>,
    /// The reader had not asked about the sign, and had it the other way round.
    pub overrules_sign: bool,
    pub columns: Option<Columns>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fees: Option<FeesAre>,
}

/// The part of a file that went to one account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedPart {
    pub account_id: AccountId,
    /// The bank's number for the account.
    pub number: Option<String>,
    /// The balance before the earliest line, if the account's opening balance follows from it.
    pub opening: Option<i64>,
    pub lines: Vec<ImportedLine>,
    /// Earlier transactions, each with one that was added though it may be the same.
    pub doubts: Vec<(TransactionId, TransactionId)>,
    /// Likewise, where its account was merged into one that had imported the same history.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overlap: Vec<(TransactionId, TransactionId)>,
    #[serde(default, skip_serializing_if = "Covers::is_of_a_file")]
    pub covers: Covers,
}

/// The days for which a part shows that no row is missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Covers {
    /// A file's: from its first line to its last.
    #[default]
    DaysOfLines,
    /// A sync's. It records only the lines that no earlier sync has.
    Days { first: Day, last: Day },
    /// The bank said that its list is incomplete.
    Nothing,
}

impl Covers {
    fn is_of_a_file(&self) -> bool {
        *self == Self::DaysOfLines
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedLine {
    pub transaction_id: TransactionId,
    pub day: Day,
    pub flow: i64,
    /// A digest of the bank's text.
    pub text: u32,
    /// A digest of the bank's id.
    pub bank_id: Option<u32>,
    /// How the import filed it, before any link.
    pub kind: TransactionType,
}

impl Import {
    pub fn lines(&self) -> impl Iterator<Item = &ImportedLine> {
        self.contents.parts.iter().flat_map(|part| &part.lines)
    }

    /// Its parts that went to this account.
    pub fn parts_in(&self, account: AccountId) -> impl Iterator<Item = &ImportedPart> {
        self.contents
            .parts
            .iter()
            .filter(move |part| part.account_id == account)
    }
}

impl ImportedPart {
    pub fn is_synced(&self) -> bool {
        !self.covers.is_of_a_file()
    }

    /// From its earliest line to its latest.
    pub fn days(&self) -> Option<RangeInclusive<Day>> {
        let days = self.lines.iter().map(|line| line.day);
        Some(days.clone().min()?..=days.max()?)
    }
}

impl ImportedLine {
    pub fn day_of(date: Date) -> Day {
        days_between(FIRST_DATE, date) as Day
    }

    pub fn date_of(day: Day) -> Date {
        add_days(FIRST_DATE, day.into())
    }
}

impl Row for Import {
    const NOUN: &str = "import";
    const PLURAL: &str = "imports";

    fn check(&self) -> Result<()> {
        check_length("A file's name", &self.file_name, MAX_LABEL_CHARS)
    }
}

impl Column for ImportContents {
    fn cell(&self) -> Cell<'_> {
        Cell::Bytes(Some(encode(self).into()))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        decode(row.try_get(index)?).map_err(sqlx::Error::decode)
    }
}
