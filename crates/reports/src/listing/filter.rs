//! Which rows to list.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{Catalog, TransactionId, TransactionType, UNCATEGORIZED};

use super::dimension::{Dimension, NO_MEMBER, NO_PAYEE, NO_TAG, Others};
use crate::source::NO_CATEGORY;

/// A row must meet all that is given. Names match in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Words in the payee, the note, the tags or the bank's text, or an amount.
    pub text: String,
    pub from: Option<Date>,
    pub to: Option<Date>,
    pub account: Option<String>,
    /// "Uncategorized" leaves out transfers, which need no category, unless `kind` asks for them.
    pub category: Option<String>,
    /// A group of categories, or [`NO_GROUP`](super::NO_GROUP).
    pub group: Option<String>,
    /// A name, or [`NO_PAYEE`].
    pub payee: Option<String>,
    /// A name, or [`NO_MEMBER`].
    pub member: Option<String>,
    /// A tag, or [`NO_TAG`].
    pub tag: Option<String>,
    pub kind: Option<TransactionType>,
    pub without_transfers: bool,
    pub others: Option<Others>,
    /// Of transactions, or of parts of splits.
    pub ids: Option<HashSet<TransactionId>>,
}

/// A `WHERE` clause, and a value for each of its placeholders.
pub(crate) struct Condition {
    pub sql: String,
    pub values: Vec<String>,
}

impl Filter {
    /// All but `text`, `others` and `ids`, which SQLite is not asked to test.
    pub(crate) fn condition(&self, catalog: &Catalog) -> Condition {
        let payee_test = if is_named(self.payee.as_deref(), NO_PAYEE) {
            "payee IN (?, '')"
        } else {
            "payee = ?"
        };
        let member_test = if is_named(self.member.as_deref(), NO_MEMBER) {
            "member IN (?, '')"
        } else {
            "member = ?"
        };
        let tag_test = if is_named(self.tag.as_deref(), NO_TAG) {
            "(length(tags) = 0 OR has_tag(tags, ?))"
        } else {
            "length(tags) > 0 AND has_tag(tags, ?)"
        };
        let candidates = [
            ("date >= ?", self.from.map(|date| date.to_string())),
            ("date <= ?", self.to.map(|date| date.to_string())),
            ("type = ?", self.kind.map(|kind| kind.to_string())),
            ("account = ?", self.account.clone()),
            ("category = ?", self.category.clone()),
            (payee_test, self.payee.clone()),
            (member_test, self.member.clone()),
            (tag_test, self.tag.clone()),
        ];
        let mut tests = vec!["TRUE"];
        let mut values = Vec::new();
        for (test, value) in candidates {
            if let Some(value) = value {
                tests.push(test);
                values.push(value);
            }
        }
        let wants_uncategorized = is_named(self.category.as_deref(), UNCATEGORIZED);
        if self.without_transfers || (wants_uncategorized && self.kind.is_none()) {
            tests.push("type <> 'transfer'");
        }
        let in_group = self.group.as_ref().map(|name| group_test(name, catalog));
        tests.extend(in_group.as_deref());
        Condition {
            sql: tests.join(" AND "),
            values,
        }
    }

    pub(super) fn allows_ids(&self, id: TransactionId, transaction_id: TransactionId) -> bool {
        self.ids
            .as_ref()
            .is_none_or(|ids| ids.contains(&id) || ids.contains(&transaction_id))
    }
}

fn is_named(given: Option<&str>, name: &str) -> bool {
    given.is_some_and(|given| same_name(given, name))
}

fn group_test(group: &str, catalog: &Catalog) -> String {
    let categories = catalog.categories.iter();
    let all = categories.map(|category| (category.id.0, category.name.as_str()));
    let mut ids = Vec::new();
    for (id, category) in all.chain([(NO_CATEGORY, UNCATEGORIZED)]) {
        let names = Dimension::Group.names(category, catalog);
        if names.iter().any(|name| same_name(name, group)) {
            ids.push(id.to_string());
        }
    }
    format!("category_id IN ({})", ids.join(","))
}
