//! Which rows to list.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{Catalog, TransactionId, TransactionType, UNCATEGORIZED};

/// The name under which rows with no member are listed.
pub const NO_MEMBER: &str = "Unassigned";
/// The name under which rows with no tag are listed.
pub const NO_TAG: &str = "Untagged";

/// The commas keep it from matching a part of a tag. The empty name matches a row with none.
const HAS_TAG: &str = "instr(lower(', ' || tags || ', '), lower(', ' || ? || ', ')) > 0";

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
    /// A group of categories.
    pub group: Option<String>,
    pub payee: Option<String>,
    /// A name, or [`NO_MEMBER`].
    pub member: Option<String>,
    /// A tag, or [`NO_TAG`].
    pub tag: Option<String>,
    pub kind: Option<TransactionType>,
    /// Of transactions, or of parts of splits.
    pub ids: Option<HashSet<TransactionId>>,
}

/// A `WHERE` clause, and a value for each of its placeholders.
pub(super) struct Condition {
    pub sql: String,
    pub values: Vec<String>,
}

impl Filter {
    /// All but `text` and `ids`, which SQLite is not asked to test.
    pub(super) fn condition(&self, catalog: &Catalog) -> Condition {
        let member = self
            .member
            .as_deref()
            .map(|name| if same_name(name, NO_MEMBER) { "" } else { name });
        let tag = self
            .tag
            .as_deref()
            .map(|name| if same_name(name, NO_TAG) { "" } else { name });
        let candidates = [
            ("date >= ?", self.from.map(|date| date.to_string())),
            ("date <= ?", self.to.map(|date| date.to_string())),
            ("type = ?", self.kind.map(|kind| kind.to_string())),
            ("account = ?", self.account.clone()),
            ("category = ?", self.category.clone()),
            ("payee = ?", self.payee.clone()),
            ("member = ?", member.map(str::to_owned)),
            (HAS_TAG, tag.map(str::to_owned)),
        ];
        let mut tests = vec!["TRUE"];
        let mut values = Vec::new();
        for (test, value) in candidates {
            if let Some(value) = value {
                tests.push(test);
                values.push(value);
            }
        }
        let wants_uncategorized = self
            .category
            .as_ref()
            .is_some_and(|name| same_name(name, UNCATEGORIZED));
        if wants_uncategorized && self.kind.is_none() {
            tests.push("type <> 'transfer'");
        }
        let in_group = self.group.as_ref().map(|group| {
            let members = catalog.categories_in(group);
            let ids: Vec<String> = members.iter().map(|it| it.id.to_string()).collect();
            format!("category_id IN ({})", ids.join(","))
        });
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
