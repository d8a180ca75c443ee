//! The stored rows and the new ones, as the import has left them so far.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ledger::{Transaction, TransactionId, TransactionType};

use crate::convert::{ConvertedRow, FileLabels};
use crate::stored::Stored;

pub(super) struct Rows {
    pub stored: Stored,
    /// The stored rows that this import changes, by their index in `stored`.
    pub edited: BTreeMap<usize, Transaction>,
    /// The rows to add, in the file's order.
    pub new: Vec<NewRow>,
    /// The file's rows that an earlier version imported.
    pub old: Vec<OldRow>,
    /// The indexes of those of them that this import gives another amount or type.
    pub corrected: BTreeSet<usize>,
}

pub(super) struct NewRow {
    pub transaction: Box<Transaction>,
    pub position: LinePosition,
    pub labels: FileLabels,
    /// A stored row that may be the same payment.
    pub resembles: Option<Resemblance>,
    /// The file or its category shows it to be income, so it is no refund.
    pub is_earnings: bool,
}

pub(super) struct OldRow {
    /// In `stored`.
    pub index: usize,
    pub position: LinePosition,
    /// As the file has it.
    pub read: ConvertedRow,
}

#[derive(Clone, Copy)]
pub(super) struct Resemblance {
    pub id: TransactionId,
    /// The type that its own import gave it.
    pub imported_as: TransactionType,
}

/// Where a row is in the statement, and so in the import's record.
#[derive(Clone, Copy)]
pub(super) struct LinePosition {
    pub part: usize,
    pub line: usize,
}

/// Stored rows sort before new ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RowIndex {
    Stored(usize),
    New(usize),
}

impl RowIndex {
    pub fn is_new(self) -> bool {
        matches!(self, Self::New(_))
    }
}

impl Rows {
    pub fn new(stored: Stored) -> Self {
        Self {
            stored,
            edited: BTreeMap::new(),
            new: Vec::new(),
            old: Vec::new(),
            corrected: BTreeSet::new(),
        }
    }

    /// The stored rows, then the new ones.
    pub fn indexes(&self) -> impl Iterator<Item = RowIndex> {
        let stored = (0..self.stored.rows.len()).map(RowIndex::Stored);
        stored.chain((0..self.new.len()).map(RowIndex::New))
    }

    pub fn get(&self, index: RowIndex) -> &Transaction {
        match index {
            RowIndex::Stored(index) => self.edited.get(&index).unwrap_or(&self.stored.rows[index]),
            RowIndex::New(index) => &self.new[index].transaction,
        }
    }

    /// Whether this import adds the row, or corrects it.
    pub fn is_news(&self, index: RowIndex) -> bool {
        match index {
            RowIndex::Stored(index) => self.corrected.contains(&index),
            RowIndex::New(_) => true,
        }
    }

    pub fn get_all(&self, indexes: &[RowIndex]) -> Vec<&Transaction> {
        indexes.iter().map(|&index| self.get(index)).collect()
    }

    pub fn edit(&mut self, index: RowIndex) -> &mut Transaction {
        match index {
            RowIndex::Stored(index) => self
                .edited
                .entry(index)
                .or_insert_with(|| self.stored.rows[index].clone()),
            RowIndex::New(index) => &mut self.new[index].transaction,
        }
    }

    pub fn new_transactions(&self) -> impl Iterator<Item = &Transaction> {
        self.new.iter().map(|row| &*row.transaction)
    }

    /// The new rows after them get other indexes.
    pub fn remove_new(&mut self, ids: &HashSet<TransactionId>) {
        if !ids.is_empty() {
            self.new.retain(|row| !ids.contains(&row.transaction.id));
        }
    }
}
