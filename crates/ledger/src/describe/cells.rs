//! Each kind of row as the cells of a table.

use std::fmt;

use jiff::civil::Date;

use crate::catalog::Catalog;
use crate::change::Edit;
use crate::ids::CategoryId;
use crate::money::{Locale, Money};
use crate::rows::*;

/// Displays as its value, or as `before → after`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// What it held, if the edit changes it.
    pub before: Option<CellValue>,
    pub value: CellValue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellValue {
    Text(String),
    Date(Date),
    /// An amount or a rate, written for the user.
    Number(String),
}

impl Cell {
    pub(super) fn is_empty(&self) -> bool {
        self.before.is_none() && self.value == text("")
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.before {
            Some(before) => write!(f, "{before} → {}", self.value),
            None => self.value.fmt(f),
        }
    }
}

impl fmt::Display for CellValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Number(text) => f.write_str(text),
            Self::Date(date) => date.fmt(f),
        }
    }
}

fn text(text: impl ToString) -> CellValue {
    CellValue::Text(text.to_string())
}

fn day(date: Option<Date>) -> CellValue {
    date.map_or(text(""), CellValue::Date)
}

/// Writes ids and amounts as the user knows them.
pub(super) struct Names {
    pub catalog: Catalog,
    pub locale: Locale,
}

impl Names {
    pub fn cells<R: Shown>(&self, edit: &Edit<R>) -> Vec<Cell> {
        let old_values = edit.before.as_deref().unwrap_or(edit.row()).values(self);
        let or_none = |value: CellValue| {
            if value == text("") {
                text("(none)")
            } else {
                value
            }
        };
        let cell = |(old, new)| {
            if old == new {
                Cell {
                    before: None,
                    value: new,
                }
            } else {
                Cell {
                    before: Some(or_none(old)),
                    value: or_none(new),
                }
            }
        };
        old_values
            .into_iter()
            .zip(edit.row().values(self))
            .map(cell)
            .collect()
    }

    fn money(&self, money: Money) -> CellValue {
        CellValue::Number(self.locale.money(money))
    }

    fn category(&self, id: Option<CategoryId>) -> CellValue {
        text(self.catalog.category_name(id))
    }

    /// Its own, then each part's with its amount.
    fn tags(&self, row: &Transaction) -> CellValue {
        let mut lists = vec![row.tags.to_string()];
        for part in row.parts.iter().filter(|part| !part.tags.is_empty()) {
            let amount = Money::new(part.flow * row.kind.sign(), row.currency);
            lists.push(format!("{} on {}", part.tags, self.money(amount)));
        }
        lists.retain(|list| !list.is_empty());
        text(lists.join("; "))
    }

    /// Its category, or each part's with its amount.
    fn filing(&self, row: &Transaction) -> CellValue {
        let part_in_words = |part: &Part| {
            let amount = Money::new(part.flow * row.kind.sign(), row.currency);
            format!("{} {}", self.category(part.category_id), self.money(amount))
        };
        if row.is_split() {
            text(
                row.parts
                    .iter()
                    .map(part_in_words)
                    .collect::<Vec<_>>()
                    .join(" + "),
            )
        } else if row.kind == TransactionType::Transfer && row.category_id.is_none() {
            text("")
        } else {
            self.category(row.category_id)
        }
    }
}

/// Bookkeeping rows have no headings, and are not shown.
pub(super) trait Shown: Row {
    const HEADINGS: &[&str] = &[];

    /// One for each heading.
    fn values(&self, _: &Names) -> Vec<CellValue> {
        Vec::new()
    }
}

impl Shown for Import {}
impl Shown for Dismissal {}
impl Shown for FormerName {}

impl Shown for Transaction {
    const HEADINGS: &[&str] = &[
        "Date", "Payee", "Category", "Account", "Type", "Amount", "Member", "Tags", "Note", "File",
    ];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        let kind = if self.pays_back.is_some() {
            "payback"
        } else if self.is_refund() {
            "refund"
        } else if self.is_linked() {
            "linked transfer"
        } else {
            self.kind.as_ref()
        };
        vec![
            CellValue::Date(self.date),
            text(&self.payee),
            names.filing(self),
            text(names.catalog.account_name(self.account_id)),
            text(kind),
            names.money(self.amount()),
            text(names.catalog.member_of(self)),
            names.tags(self),
            text(&self.note),
            text(if self.file_id.is_some() {
                "attached"
            } else {
                ""
            }),
        ]
    }
}

impl Shown for Account {
    const HEADINGS: &[&str] = &[
        "Account",
        "Kind",
        "Currency",
        "Opening balance",
        "Number",
        "Holder",
        "Closed",
    ];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        vec![
            text(&self.name),
            text(self.kind),
            text(self.currency),
            names.money(self.opening()),
            text(self.number.as_deref().unwrap_or_default()),
            text(self.holder.as_deref().unwrap_or_default()),
            day(self.closed_on),
        ]
    }
}

impl Shown for KnownBalance {
    const HEADINGS: &[&str] = &["Account", "Date", "Balance"];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        let account = names.catalog.account(self.account_id);
        let currency = account.map_or(names.catalog.home(), |account| account.currency);
        vec![
            text(names.catalog.account_name(self.account_id)),
            CellValue::Date(self.date),
            names.money(Money::new(self.amount, currency)),
        ]
    }
}

impl Shown for RecurringItem {
    const HEADINGS: &[&str] = &[
        "Payee", "Account", "Amount", "Repeats", "From", "Until", "Status",
    ];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        vec![
            text(&self.payee),
            text(names.catalog.account_name(self.account_id)),
            names.money(self.money()),
            text(self.frequency),
            day(self.first_due),
            day(self.ends_on),
            text(self.verdict.as_ref()),
        ]
    }
}

impl Shown for Category {
    const HEADINGS: &[&str] = &["Category", "Group"];

    fn values(&self, _: &Names) -> Vec<CellValue> {
        vec![text(&self.name), text(self.group().unwrap_or_default())]
    }
}

impl Shown for Rule {
    const HEADINGS: &[&str] = &["For", "Category", "Rename to", "Type", "Tags"];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        vec![
            text(self.test_in_words(&names.catalog, &names.locale)),
            self.category_id
                .map_or(text(""), |id| names.category(Some(id))),
            text(self.payee.as_deref().unwrap_or_default()),
            text(self.kind.map_or("", TransactionType::as_str)),
            text(&self.tags),
        ]
    }
}

impl Shown for Rate {
    const HEADINGS: &[&str] = &["Date", "Rate", "Source"];

    fn values(&self, _: &Names) -> Vec<CellValue> {
        vec![
            CellValue::Date(self.date),
            CellValue::Number(format!("1 {} = {} {}", self.base, self.value, self.quote)),
            text(self.source),
        ]
    }
}

impl Shown for Budget {
    const HEADINGS: &[&str] = &["Category", "Group", "From", "Amount", "Rollover"];

    fn values(&self, names: &Names) -> Vec<CellValue> {
        vec![
            self.category_id
                .map_or(text(""), |id| names.category(Some(id))),
            text(self.group_name.as_deref().unwrap_or_default()),
            text(self.from_month.strftime("%Y-%m")),
            names.money(self.money()),
            text(if self.rollover { "yes" } else { "no" }),
        ]
    }
}

impl Shown for Memory {
    const HEADINGS: &[&str] = &["Fact"];

    fn values(&self, _: &Names) -> Vec<CellValue> {
        vec![text(&self.fact)]
    }
}

impl Shown for HomeCurrency {
    const HEADINGS: &[&str] = &["Home currency"];

    fn values(&self, _: &Names) -> Vec<CellValue> {
        vec![text(self.currency)]
    }
}
