//! A change set: rows before and after.

use serde::{Deserialize, Serialize};

use crate::encoding::{decode, encode};
use crate::error::{Result, RowKey};
use crate::rows::*;

/// What happens to one row. An insert has no `before`, and a delete no `after`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<R> {
    pub before: Option<Box<R>>,
    pub after: Option<Box<R>>,
}

/// At most one edit for each row.
///
/// Code that must handle every table uses `for_each_table!`, or takes this struct apart with no
/// `..`, so that a new table does not compile until each such place has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangeSet {
    /// A sentence for the approval card and the activity list.
    pub summary: String,
    pub home_currencies: Vec<Edit<HomeCurrency>>,
    pub accounts: Vec<Edit<Account>>,
    pub balances: Vec<Edit<KnownBalance>>,
    pub categories: Vec<Edit<Category>>,
    pub former_names: Vec<Edit<FormerName>>,
    pub transactions: Vec<Edit<Transaction>>,
    pub rules: Vec<Edit<Rule>>,
    pub rates: Vec<Edit<Rate>>,
    pub budgets: Vec<Edit<Budget>>,
    pub recurring_items: Vec<Edit<RecurringItem>>,
    pub memories: Vec<Edit<Memory>>,
    pub imports: Vec<Edit<Import>>,
    pub dismissals: Vec<Edit<Dismissal>>,
}

/// Runs `$body` once for each table, in the order in which a card lists them. `$edits` is that
/// table's list in `$changes`, which is a change set or a reference to one.
macro_rules! for_each_table {
    ($edits:ident in $changes:expr => $body:expr) => {
        for_each_table!(
            $edits in $changes => $body;
            transactions accounts balances categories former_names rules rates budgets recurring_items memories home_currencies imports dismissals
        )
    };
    ($edits:ident in $changes:expr => $body:expr; $($table:ident)*) => {{
        let $crate::change::ChangeSet { summary: _, $($table),* } = $changes;
        $({
            let $edits = $table;
            $body;
        })*
    }};
}
pub(crate) use for_each_table;

/// A kind of row that change sets hold.
pub trait Table: Row {
    fn edits(changes: &ChangeSet) -> &Vec<Edit<Self>>;
    fn edits_mut(changes: &mut ChangeSet) -> &mut Vec<Edit<Self>>;
}

macro_rules! tables {
    ($($field:ident: $row:ty,)*) => {$(
        impl Table for $row {
            fn edits(changes: &ChangeSet) -> &Vec<Edit<Self>> {
                &changes.$field
            }

            fn edits_mut(changes: &mut ChangeSet) -> &mut Vec<Edit<Self>> {
                &mut changes.$field
            }
        }
    )*};
}

tables! {
    home_currencies: HomeCurrency,
    accounts: Account,
    balances: KnownBalance,
    categories: Category,
    former_names: FormerName,
    transactions: Transaction,
    rules: Rule,
    rates: Rate,
    budgets: Budget,
    recurring_items: RecurringItem,
    memories: Memory,
    imports: Import,
    dismissals: Dismissal,
}

impl ChangeSet {
    /// How many rows it touches.
    pub fn len(&self) -> usize {
        let mut count = 0;
        for_each_table!(edits in self => count += edits.len());
        count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes)
    }

    /// Whether it holds a row that other members must not see.
    pub(crate) fn is_personal(&self) -> bool {
        fn has_personal<R: Row>(edits: &[Edit<R>]) -> bool {
            R::IS_PERSONAL && !edits.is_empty()
        }
        let mut found = false;
        for_each_table!(edits in self => found |= has_personal(edits));
        found
    }

    pub(crate) fn inverse(mut self) -> Self {
        for_each_table!(edits in &mut self => for edit in edits {
            std::mem::swap(&mut edit.before, &mut edit.after);
        });
        self
    }

    pub(crate) fn touches(&self, row: RowKey) -> bool {
        let mut found = false;
        for_each_table!(edits in self => found |= edits.iter().any(|edit| edit.key() == row));
        found
    }

    /// Adds edits that were made after these. A row's first `before` stands.
    pub(crate) fn follow_with<R: Table>(&mut self, later: Vec<Edit<R>>) {
        let edits = R::edits_mut(self);
        for next in later {
            match edits.iter().position(|edit| edit.id() == next.id()) {
                Some(index) if edits[index].before == next.after => {
                    edits.remove(index);
                }
                Some(index) => edits[index].after = next.after,
                None => edits.push(next),
            }
        }
    }
}

impl<R: Row> Edit<R> {
    pub fn new(before: Option<R>, after: Option<R>) -> Self {
        Self {
            before: before.map(Box::new),
            after: after.map(Box::new),
        }
    }

    pub fn insert(row: R) -> Self {
        Self::new(None, Some(row))
    }

    pub fn update(before: R, after: R) -> Self {
        Self::new(Some(before), Some(after))
    }

    pub fn delete(row: R) -> Self {
        Self::new(Some(row), None)
    }

    pub fn is_insert(&self) -> bool {
        self.before.is_none()
    }

    pub fn is_delete(&self) -> bool {
        self.after.is_none()
    }

    /// The row as it ends up, or as it was if it is deleted.
    pub fn row(&self) -> &R {
        self.after
            .as_ref()
            .or(self.before.as_ref())
            .expect("an edit has a before or an after")
    }

    pub fn id(&self) -> R::Id {
        self.row().id()
    }

    fn key(&self) -> RowKey {
        R::key(self.id())
    }
}

/// The rows as they end up, less those that are deleted.
pub fn afters<R>(edits: &[Edit<R>]) -> impl Iterator<Item = &R> + Clone {
    edits.iter().filter_map(|edit| edit.after.as_deref())
}

/// The rows as they were, less those that are new.
pub(crate) fn befores<R>(edits: &[Edit<R>]) -> impl Iterator<Item = &R> + Clone {
    edits.iter().filter_map(|edit| edit.before.as_deref())
}

pub(crate) fn deleted_ids<R: Row>(edits: &[Edit<R>]) -> Vec<R::Id> {
    edits
        .iter()
        .filter(|edit| edit.is_delete())
        .map(Edit::id)
        .collect()
}
