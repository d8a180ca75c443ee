//! `tidy_up`: renaming, merging and filing many payees and categories under one approval.

use agent::{Cell, Section, ToolContext};
use ledger::text::{counted, tidy};
use ledger::{Catalog, ChangeSet, Draft, PayeeEdit};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{Type, choice, given, parsed};
use crate::tools::card::table;
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

/// Payees and categories together. It is more than a model can write in one reply.
const MAX_NAMES: usize = 5000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TidyUp {
    /// Done first
    categories: Option<Vec<CategoryItem>>,
    payees: Option<Vec<PayeeItem>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CategoryItem {
    names: Vec<String>,
    /// The new name, or the category to merge them into
    to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct PayeeItem {
    /// Exactly as in the ledger
    names: Vec<String>,
    /// Renames them all, or merges them into this payee
    to: Option<String>,
    category: Option<String>,
    #[serde(default, rename = "type", deserialize_with = "choice")]
    kind: Option<Type>,
    /// File only their money in, or out
    direction: Option<String>,
    /// Save no rule for later imports
    past_only: Option<bool>,
}

impl Change for TidyUp {
    const NAME: &str = "tidy_up";
    const DESCRIPTION: &str = "Rename, merge and file any number of payees and categories in one \
        approval, whatever filed them before. It holds for later imports too.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let categories = self.categories.unwrap_or_default();
        let payees = self.payees.unwrap_or_default();
        let category_count: usize = categories.iter().map(|item| item.names.len()).sum();
        let payee_count: usize = payees.iter().map(|item| item.names.len()).sum();
        if !(1..=MAX_NAMES).contains(&(category_count + payee_count)) {
            let message = format!("Give 1 to {MAX_NAMES} names in `categories` and `payees`.");
            return Err(invalid(message).into());
        }

        let mut tally = Tally::default();
        let mut sections = Vec::new();
        edit_categories(&mut draft, &categories, &mut tally).await?;
        if !categories.is_empty() {
            sections.push(categories_table(&categories));
        }
        if !payees.is_empty() {
            let edits = payees
                .into_iter()
                .map(|item| item.into_edit(draft.catalog()));
            let edits = edits.collect::<Result<Vec<_>, _>>()?;
            let outcomes = draft.edit_payees(&edits).await?;
            for (edit, outcome) in edits.iter().zip(&outcomes) {
                tally.count(edit, outcome.is_merge);
            }
            let changed = outcomes.iter().map(|outcome| outcome.changed);
            sections.push(payees_table(&edits, changed));
        }
        let mut changes = draft.finish();
        changes.summary = tally.title(&changes);
        Ok(Plan { changes, sections })
    }
}

async fn edit_categories(
    draft: &mut Draft,
    items: &[CategoryItem],
    tally: &mut Tally,
) -> Result<(), Failure> {
    for CategoryItem { names, to } in items {
        for name in names {
            let from = draft.existing_category(name)?;
            let existing = draft.catalog().category_named(to).map(|it| it.id);
            if let Some(into) = existing.filter(|into| *into != from) {
                draft.merge_categories(from, into).await?;
                tally.merged_categories += 1;
            } else if draft.catalog().category_name(Some(from)) != tidy(to) {
                draft.rename_category(from, to)?;
                tally.renamed_categories += 1;
            }
        }
    }
    Ok(())
}

impl PayeeItem {
    fn into_edit(self, catalog: &Catalog) -> Result<PayeeEdit, Failure> {
        let category = self.category.unwrap_or_default();
        // The card shows where the rows go, also if a former name was given.
        let known = catalog.category_known_as(&category);
        Ok(PayeeEdit {
            payees: self.names,
            name: given(self.to).unwrap_or_default(),
            category: known.map_or(category, |known| known.name.clone()),
            kind: self.kind.map(Into::into),
            direction: parsed(self.direction)?,
            is_past_only: self.past_only == Some(true),
        })
    }
}

#[derive(Default)]
struct Tally {
    renamed_categories: usize,
    merged_categories: usize,
    renamed_payees: usize,
    merged_payees: usize,
    filed_payees: usize,
}

impl Tally {
    fn count(&mut self, edit: &PayeeEdit, is_merge: bool) {
        let count = edit.payees.len();
        if is_merge {
            self.merged_payees += count;
        } else if !edit.name.is_empty() {
            self.renamed_payees += count;
        }
        if !edit.category.trim().is_empty() || edit.kind.is_some() {
            self.filed_payees += count;
        }
    }

    /// Such as "Merge 2 categories, file 9 payees, change 40 transactions, save 9 rules".
    fn title(&self, changes: &ChangeSet) -> String {
        let saved_rules = ledger::afters(&changes.rules).count();
        let steps = [
            ("Rename", self.renamed_categories, "category", "categories"),
            ("Merge", self.merged_categories, "category", "categories"),
            ("Rename", self.renamed_payees, "payee", "payees"),
            ("Merge", self.merged_payees, "payee", "payees"),
            ("File", self.filed_payees, "payee", "payees"),
            (
                "Change",
                changes.transactions.len(),
                "transaction",
                "transactions",
            ),
            ("Save", saved_rules, "rule", "rules"),
        ];
        let mut phrases: Vec<String> = steps
            .into_iter()
            .filter(|&(_, count, ..)| count > 0)
            .map(|(verb, count, one, many)| format!("{verb} {}", counted(count, one, many)))
            .collect();
        for phrase in phrases.iter_mut().skip(1) {
            phrase.make_ascii_lowercase();
        }
        phrases.join(", ")
    }
}

fn categories_table(items: &[CategoryItem]) -> Section {
    let row = |item: &CategoryItem| vec![listed(&item.names), Cell::Text(tidy(&item.to))];
    table(
        "Categories",
        &["From", "To"],
        items.iter().map(row).collect(),
    )
}

/// Every edit is shown, since the change set's own tables stop at a few rows.
fn payees_table(edits: &[PayeeEdit], changed: impl Iterator<Item = usize>) -> Section {
    let row = |(edit, changed): (&PayeeEdit, usize)| {
        let payees = if edit.name.is_empty() {
            listed(&edit.payees)
        } else {
            Cell::change(listed(&edit.payees), Cell::Text(tidy(&edit.name)))
        };
        let filing = [
            given(Some(tidy(&edit.category))),
            edit.kind.map(|kind| kind.to_string()),
            edit.direction
                .map(|way| format!("money {} only", way.as_ref())),
            edit.is_past_only.then(|| "past rows only".to_owned()),
        ];
        let filing: Vec<String> = filing.into_iter().flatten().collect();
        vec![
            payees,
            Cell::Text(filing.join(", ")),
            Cell::Number(changed.to_string()),
        ]
    };
    let rows = edits.iter().zip(changed).map(row).collect();
    table("Payees", &["Payee", "Filed as", "Changed"], rows)
}

fn listed(names: &[String]) -> Cell {
    Cell::Text(tidy(&names.join(", ")))
}
