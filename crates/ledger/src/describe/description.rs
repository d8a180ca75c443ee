//! Grouping a change set's edits into titled tables, and adding up its transactions.

use std::collections::BTreeMap;

use store::User;

use super::cells::{Cell, Names, Shown};
use crate::change::{ChangeSet, Edit, for_each_table};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::money::{Currency, Locale, Money};
use crate::rows::{HomeCurrency, Row, Stored, Transaction, TransactionType};
use crate::text::counted;

const MAX_ROWS_SHOWN: usize = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub summary: String,
    /// How many transactions it touches.
    pub transactions: usize,
    pub totals: Vec<Total>,
    pub tables: Vec<EditTable>,
}

/// The sum of the touched transactions of one type in one currency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    /// Such as `Spending` or `Income deleted`.
    pub label: String,
    /// The amount in the user's locale.
    pub text: String,
}

/// The rows of one kind that are added, changed or deleted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditTable {
    /// Such as `Add 2 transactions`.
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// How many more rows there are.
    pub omitted: usize,
}

impl Ledger {
    /// Works before and after the change set is applied.
    pub async fn describe(&self, user: &User, changes: &ChangeSet) -> Result<Description> {
        let mut catalog = self.catalog(user.id).await?;
        // Those that it deletes need their names too.
        for edit in &changes.accounts {
            catalog.put(edit.row().clone());
        }
        for edit in &changes.categories {
            catalog.put(edit.row().clone());
        }
        let names = Names {
            catalog,
            locale: Locale::new(&user.locale),
        };
        let mut tables = Vec::new();
        for_each_table!(edits in changes => tables.extend(groups(edits).filter_map(|group| group.table(&names))));
        Ok(Description {
            summary: changes.summary.clone(),
            transactions: changes.transactions.len(),
            totals: totals(&changes.transactions, &names.locale),
            tables,
        })
    }
}

/// Such as "Add 2 transactions, add 1 category".
pub(crate) fn counts_in_words(changes: &ChangeSet) -> String {
    let mut titles = Vec::new();
    for_each_table!(edits in changes => titles.extend(groups(edits).map(|group| group.title())));
    for title in titles.iter_mut().skip(1) {
        title.make_ascii_lowercase();
    }
    titles.join(", ")
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Action {
    Add,
    Change,
    Delete,
}

/// The edits of one table that do the same.
struct Group<'a, R> {
    action: Action,
    edits: Vec<&'a Edit<R>>,
}

fn groups<R: Row>(edits: &[Edit<R>]) -> impl Iterator<Item = Group<'_, R>> {
    let action_of = |edit: &Edit<R>| match (&edit.before, &edit.after) {
        (None, _) => Action::Add,
        (Some(_), Some(_)) => Action::Change,
        (Some(_), None) => Action::Delete,
    };
    [Action::Add, Action::Change, Action::Delete]
        .into_iter()
        .map(move |action| Group {
            action,
            edits: edits
                .iter()
                .filter(|edit| action_of(edit) == action)
                .collect(),
        })
        .filter(|group| !group.edits.is_empty())
}

impl<R: Shown> Group<'_, R> {
    fn title(&self) -> String {
        if R::TABLE == HomeCurrency::TABLE {
            let verb = if self.action == Action::Delete {
                "Clear"
            } else {
                "Set"
            };
            return format!("{verb} the home currency");
        }
        format!(
            "{} {}",
            self.action,
            counted(self.edits.len(), R::NOUN, R::PLURAL)
        )
    }

    /// Columns with nothing in them are left out. `None` for rows that users do not see.
    fn table(&self, names: &Names) -> Option<EditTable> {
        if R::HEADINGS.is_empty() {
            return None;
        }
        let rows: Vec<Vec<Cell>> = self
            .edits
            .iter()
            .take(MAX_ROWS_SHOWN)
            .map(|edit| names.cells(edit))
            .collect();
        let filled: Vec<usize> = (0..R::HEADINGS.len())
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        let filled_cells =
            |row: &Vec<Cell>| filled.iter().map(|&column| row[column].clone()).collect();
        Some(EditTable {
            title: self.title(),
            columns: filled
                .iter()
                .map(|&column| R::HEADINGS[column].to_owned())
                .collect(),
            rows: rows.iter().map(filled_cells).collect(),
            omitted: self.edits.len() - rows.len(),
        })
    }
}

/// What the transactions in one total share, in the order that totals are listed by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TotalKey {
    is_deleted: bool,
    kind: TransactionType,
    currency: Currency,
}

fn totals(edits: &[Edit<Transaction>], locale: &Locale) -> Vec<Total> {
    let mut sums: BTreeMap<TotalKey, i64> = BTreeMap::new();
    for edit in edits {
        let row = edit.row();
        let minor = match row.kind {
            // A linked transfer counts once, by the side that the money left.
            TransactionType::Transfer if row.is_linked() && row.flow > 0 => continue,
            TransactionType::Transfer => row.flow.abs(),
            _ => row.amount().minor,
        };
        let key = TotalKey {
            is_deleted: edit.is_delete(),
            kind: row.kind,
            currency: row.currency,
        };
        let sum = sums.entry(key).or_default();
        *sum = sum.saturating_add(minor);
    }
    sums.into_iter()
        .map(|(key, minor)| Total {
            label: key.label(),
            text: locale.money(Money::new(minor, key.currency)),
        })
        .collect()
}

impl TotalKey {
    fn label(&self) -> String {
        let noun = match self.kind {
            TransactionType::Expense => "Spending",
            TransactionType::Income => "Income",
            TransactionType::Transfer => "Transfers",
        };
        if self.is_deleted {
            format!("{noun} deleted")
        } else {
            noun.to_owned()
        }
    }
}
