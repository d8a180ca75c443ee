//! A change set: rows before and after.

use serde::{Deserialize, Serialize};

use crate::rows::*;
use crate::{Error, Result, Row};

/// The first byte of a stored change set. When the layout changes, raise it and keep a reader
/// for each older number: the change log outlives versions.
const FORMAT: u8 = 1;

/// An insert has no `before`, and a delete no `after`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<R> {
    pub before: Option<Box<R>>,
    pub after: Option<Box<R>>,
}

impl<R: Row> Edit<R> {
    pub fn new(before: Option<R>, after: Option<R>) -> Self {
        Self {
            before: before.map(Box::new),
            after: after.map(Box::new),
        }
    }

    /// The row as it ends up, or as it was if it is deleted.
    pub fn row(&self) -> &R {
        self.after
            .as_ref()
            .or(self.before.as_ref())
            .expect("an edit has a before or an after")
    }

    pub fn id(&self) -> i64 {
        self.row().id()
    }
}

/// At most one edit for each row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangeSet {
    /// A sentence for the approval card and the activity list.
    pub summary: String,
    pub home_currencies: Vec<Edit<HomeCurrency>>,
    pub accounts: Vec<Edit<Account>>,
    pub categories: Vec<Edit<Category>>,
    pub transactions: Vec<Edit<Transaction>>,
    pub rules: Vec<Edit<Rule>>,
    pub rates: Vec<Edit<Rate>>,
    pub budgets: Vec<Edit<Budget>>,
    pub memories: Vec<Edit<Memory>>,
    pub imports: Vec<Edit<Import>>,
    pub dismissals: Vec<Edit<Dismissal>>,
}

/// Runs `$body` once for each kind of row, with `$edits` borrowed from a change set.
macro_rules! for_each_kind {
    ($edits:ident in &mut $changes:expr => $body:expr) => {
        for_each_kind!(@all $edits, [&mut], $changes, $body)
    };
    ($edits:ident in &$changes:expr => $body:expr) => {
        for_each_kind!(@all $edits, [&], $changes, $body)
    };
    (@all $edits:ident, $borrow:tt, $changes:expr, $body:expr) => {
        for_each_kind!(@list $edits, $borrow, $changes, $body, transactions accounts categories rules
            rates budgets memories home_currencies imports dismissals)
    };
    (@list $edits:ident, $borrow:tt, $changes:expr, $body:expr, $($field:ident)*) => {{
        $(for_each_kind!(@one $edits, $borrow, $changes, $body, $field);)*
    }};
    (@one $edits:ident, [$($borrow:tt)*], $changes:expr, $body:expr, $field:ident) => {{
        let $edits = $($borrow)* $changes.$field;
        $body;
    }};
}
pub(crate) use for_each_kind;

impl ChangeSet {
    /// How many rows it touches.
    pub fn len(&self) -> usize {
        let mut count = 0;
        for_each_kind!(edits in &self => count += edits.len());
        count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![FORMAT]).expect("a change set is plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match bytes.split_first() {
            Some((&FORMAT, body)) => {
                postcard::from_bytes(body).map_err(|error| Error::Unreadable(error.to_string()))
            }
            _ => Err(Error::Unreadable(
                "its format is unknown; a newer Bursar may open it".into(),
            )),
        }
    }

    pub(crate) fn inverse(mut self) -> Self {
        for_each_kind!(edits in &mut self => for edit in edits {
            std::mem::swap(&mut edit.before, &mut edit.after);
        });
        self
    }

    pub(crate) fn touches(&self, row: (&str, i64)) -> bool {
        fn has<R: Row>(edits: &[Edit<R>], (table, id): (&str, i64)) -> bool {
            R::TABLE == table && edits.iter().any(|edit| edit.id() == id)
        }
        let mut found = false;
        for_each_kind!(edits in &self => found |= has(edits, row));
        found
    }
}

pub(crate) fn afters<R>(edits: &[Edit<R>]) -> Vec<&R> {
    edits
        .iter()
        .filter_map(|edit| edit.after.as_deref())
        .collect()
}

pub(crate) fn deleted_ids<R: Row>(edits: &[Edit<R>]) -> Vec<i64> {
    edits
        .iter()
        .filter(|edit| edit.after.is_none())
        .map(Edit::id)
        .collect()
}
