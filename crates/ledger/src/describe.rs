//! A change set in words and small tables, for an approval card.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use store::User;

use crate::change::for_each_kind;
use crate::rows::*;
use crate::text::counted;
use crate::{Catalog, ChangeSet, Edit, Ledger, Locale, Money, Result, Row};

const MAX_ROWS_SHOWN: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub summary: String,
    pub counts: Vec<Count>,
    pub totals: Vec<Total>,
    pub tables: Vec<Table>,
}

/// How many rows of one kind are touched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Count {
    /// Such as `transactions`.
    pub table: String,
    pub added: usize,
    pub changed: usize,
    pub deleted: usize,
}

/// The sum of the touched transactions of one type in one currency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Total {
    /// Such as `Spending` or `Income deleted`.
    pub label: String,
    pub amount: Money,
    /// The amount in the user's locale.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// Such as `Add 2 transactions`.
    pub title: String,
    pub columns: Vec<String>,
    /// A cell that changes reads `before → after`.
    pub rows: Vec<Vec<String>>,
    /// How many more rows there are.
    pub omitted: usize,
}

impl Ledger {
    /// Works before and after the change set is applied.
    pub async fn describe(&self, user: &User, changes: &ChangeSet) -> Result<Description> {
        Ok(changes.describe(self.catalog(user.id).await?, &Locale::new(&user.locale)))
    }
}

impl ChangeSet {
    /// `catalog` supplies the names of accounts and categories.
    pub fn describe(&self, mut catalog: Catalog, locale: &Locale) -> Description {
        catalog.include(&self.accounts);
        catalog.include(&self.categories);
        let names = Names { catalog, locale };
        let (summary, totals) = (self.summary.clone(), self.totals(locale));
        let mut description = Description {
            summary,
            totals,
            ..Description::default()
        };
        for_each_kind!(edits in &self => description.add(edits, &names));
        description
    }

    /// Such as "Add 2 transactions, add 1 category".
    pub(crate) fn counts_in_words(&self) -> String {
        let mut titles = Vec::new();
        for_each_kind!(edits in &self => titles.extend(groups(edits).map(|(title, _)| title)));
        titles
            .iter_mut()
            .skip(1)
            .for_each(|title| title.make_ascii_lowercase());
        titles.join(", ")
    }

    fn totals(&self, locale: &Locale) -> Vec<Total> {
        let mut sums = BTreeMap::new();
        for edit in &self.transactions {
            let row = edit.row();
            // Both sides of a linked transfer would cancel out.
            let minor = match (row.kind, row.counterpart_id) {
                (TransactionType::Transfer, Some(_)) if row.flow > 0 => 0,
                (TransactionType::Transfer, _) => row.flow.abs(),
                _ => row.amount().minor,
            };
            let sum: &mut i64 = sums
                .entry((edit.after.is_none(), row.kind, row.currency))
                .or_default();
            *sum = sum.saturating_add(minor);
        }
        sums.retain(|(_, kind, _), sum| *kind != TransactionType::Transfer || *sum != 0);
        let total = |((is_deleted, kind, currency), minor)| {
            let noun = match kind {
                TransactionType::Expense => "Spending",
                TransactionType::Income => "Income",
                TransactionType::Transfer => "Transfers",
            };
            let amount = Money::new(minor, currency);
            let label = format!("{noun}{}", if is_deleted { " deleted" } else { "" });
            Total {
                label,
                amount,
                text: locale.money(amount),
            }
        };
        sums.into_iter().map(total).collect()
    }
}

/// The inserts, updates and deletes, each under a title; empty groups are left out.
fn groups<R: Row>(edits: &[Edit<R>]) -> impl Iterator<Item = (String, Vec<&Edit<R>>)> {
    [
        ("Add", false, true),
        ("Change", true, true),
        ("Delete", true, false),
    ]
    .into_iter()
    .filter_map(move |(verb, before, after)| {
        let is_member =
            |edit: &&Edit<R>| (edit.before.is_some(), edit.after.is_some()) == (before, after);
        let group: Vec<_> = edits.iter().filter(is_member).collect();
        let title = match (R::TABLE == HomeCurrency::TABLE, after) {
            (true, true) => "Set the home currency".into(),
            (true, false) => "Clear the home currency".into(),
            _ => format!("{verb} {}", counted(group.len(), R::NOUNS.0, R::NOUNS.1)),
        };
        (!group.is_empty()).then_some((title, group))
    })
}

impl Description {
    fn add<R: Shown>(&mut self, edits: &[Edit<R>], names: &Names) {
        if edits.is_empty() {
            return;
        }
        let added = edits.iter().filter(|edit| edit.before.is_none()).count();
        let deleted = edits.iter().filter(|edit| edit.after.is_none()).count();
        let changed = edits.len() - added - deleted;
        self.counts.push(Count {
            table: R::TABLE.into(),
            added,
            changed,
            deleted,
        });
        for (title, group) in groups(edits).filter(|_| !R::HEADINGS.is_empty()) {
            let rows: Vec<Vec<String>> = group
                .iter()
                .take(MAX_ROWS_SHOWN)
                .map(|edit| edit_cells(edit, names))
                .collect();
            let filled: Vec<usize> = (0..R::HEADINGS.len())
                .filter(|column| rows.iter().any(|row| !row[*column].is_empty()))
                .collect();
            self.tables.push(Table {
                title,
                columns: filled
                    .iter()
                    .map(|column| R::HEADINGS[*column].into())
                    .collect(),
                rows: rows
                    .iter()
                    .map(|row| filled.iter().map(|c| row[*c].clone()).collect())
                    .collect(),
                omitted: group.len() - rows.len(),
            });
        }
    }
}

fn edit_cells<R: Shown>(edit: &Edit<R>, names: &Names) -> Vec<String> {
    let now = edit.row().shown(names);
    let Some(before) = &edit.before else {
        return now;
    };
    let or_none = |cell: String| {
        if cell.is_empty() {
            "(none)".into()
        } else {
            cell
        }
    };
    let cell = |(old, new)| {
        if old == new {
            new
        } else {
            format!("{} → {}", or_none(old), or_none(new))
        }
    };
    before.shown(names).into_iter().zip(now).map(cell).collect()
}

struct Names<'a> {
    catalog: Catalog,
    locale: &'a Locale,
}

impl Names<'_> {
    fn money(&self, minor: i64, currency: crate::Currency) -> String {
        self.locale.money(Money::new(minor, currency))
    }

    fn category(&self, id: Option<i64>) -> String {
        self.catalog.category_name(id).into()
    }
}

/// A row as table cells. Bookkeeping rows have none.
trait Shown: Row {
    const HEADINGS: &[&str] = &[];

    fn shown(&self, _: &Names) -> Vec<String> {
        Vec::new()
    }
}

impl Shown for Import {}
impl Shown for Dismissal {}

impl Shown for Transaction {
    const HEADINGS: &[&str] = &[
        "Date", "Payee", "Category", "Account", "Type", "Amount", "Note", "File",
    ];

    fn shown(&self, names: &Names) -> Vec<String> {
        let part = |part: &Part| {
            let amount = names.money(part.flow * self.kind.sign(), self.currency);
            format!("{} {amount}", names.category(part.category_id))
        };
        let category = match (self.kind, self.category_id) {
            _ if !self.parts.is_empty() => {
                self.parts.iter().map(part).collect::<Vec<_>>().join(" + ")
            }
            (TransactionType::Transfer, None) => String::new(),
            (_, id) => names.category(id),
        };
        let kind = match self.kind {
            TransactionType::Expense if self.flow > 0 => "refund",
            _ if self.counterpart_id.is_some() => "linked transfer",
            kind => kind.as_str(),
        };
        vec![
            self.date.to_string(),
            self.payee.clone(),
            category,
            names.catalog.account_name(self.account_id).into(),
            kind.into(),
            names.locale.money(self.amount()),
            self.note.clone(),
            if self.file_id.is_some() {
                "attached"
            } else {
                ""
            }
            .into(),
        ]
    }
}

impl Shown for Account {
    const HEADINGS: &[&str] = &["Account", "Kind", "Currency", "Opening balance", "Number"];

    fn shown(&self, names: &Names) -> Vec<String> {
        vec![
            self.name.clone(),
            self.kind.to_string(),
            self.currency.to_string(),
            names.money(self.opening_balance, self.currency),
            self.number.clone().unwrap_or_default(),
        ]
    }
}

impl Shown for Category {
    const HEADINGS: &[&str] = &["Category"];

    fn shown(&self, _: &Names) -> Vec<String> {
        vec![self.name.clone()]
    }
}

impl Shown for Rule {
    const HEADINGS: &[&str] = &["Payee contains", "Category", "Rename to"];

    fn shown(&self, names: &Names) -> Vec<String> {
        let category = self.category_id.map(|id| names.category(Some(id)));
        vec![
            self.pattern.clone(),
            category.unwrap_or_default(),
            self.payee.clone().unwrap_or_default(),
        ]
    }
}

impl Shown for Rate {
    const HEADINGS: &[&str] = &["Date", "Rate", "Source"];

    fn shown(&self, _: &Names) -> Vec<String> {
        let rate = format!("1 {} = {} {}", self.base, self.value, self.quote);
        vec![self.date.to_string(), rate, self.source.to_string()]
    }
}

impl Shown for Budget {
    const HEADINGS: &[&str] = &["Category", "From", "Amount", "Rollover"];

    fn shown(&self, names: &Names) -> Vec<String> {
        vec![
            names.category(Some(self.category_id)),
            self.from_month.strftime("%Y-%m").to_string(),
            names.money(self.amount, self.currency),
            if self.rollover { "yes" } else { "no" }.into(),
        ]
    }
}

impl Shown for Memory {
    const HEADINGS: &[&str] = &["Fact"];

    fn shown(&self, _: &Names) -> Vec<String> {
        vec![self.fact.clone()]
    }
}

impl Shown for HomeCurrency {
    const HEADINGS: &[&str] = &["Home currency"];

    fn shown(&self, _: &Names) -> Vec<String> {
        vec![self.currency.to_string()]
    }
}
