//! Renaming, merging and filing payees, in past rows and in later imports.

use std::collections::{BTreeSet, HashMap};

use super::rules::{file_under, name_at_import};
use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::CategoryId;
use crate::invalid;
use crate::rows::{FlowDirection, Matching, Rule, Source, Tags, Transaction, TransactionType};
use crate::rules::{Rules, cleaned_text};
use crate::tables::TransactionFilter;
use crate::text::{MAX_LABEL_CHARS, clip, filled, fold, same_name, tidy};

const MAX_UNKNOWN_LISTED: usize = 50;

/// What becomes of one or more payees. Empty text leaves a thing as it is.
#[derive(Clone, Debug, Default)]
pub struct PayeeEdit {
    /// Whole names, in any letter case.
    pub payees: Vec<String>,
    /// What they are all to be called. A payee that has this name is merged with them.
    pub name: String,
    /// A name; created if new. A split keeps its categories, and a transfer takes none.
    pub category: String,
    /// A split and a linked transfer keep their types.
    pub kind: Option<TransactionType>,
    /// Gives the category and the type only to money that goes this way.
    pub direction: Option<FlowDirection>,
    /// Saves no rule.
    pub is_past_only: bool,
}

/// What one [`PayeeEdit`] did.
pub struct PayeeOutcome {
    /// How many transactions.
    pub changed: usize,
    /// It made one payee of several.
    pub is_merge: bool,
}

/// The transactions by their folded payee, as the edits so far have left them.
type RowsByPayee = HashMap<String, Vec<Transaction>>;

impl Draft {
    /// Makes the edits in order, whoever filed the rows before, and saves the rules that make them
    /// last.
    pub async fn edit_payees(&mut self, edits: &[PayeeEdit]) -> Result<Vec<PayeeOutcome>> {
        let mut by_payee = RowsByPayee::new();
        for row in self.find(&TransactionFilter::default()).await? {
            by_payee.entry(fold(&row.payee)).or_default().push(row);
        }
        by_payee.remove("");
        check_known(edits, &by_payee)?;

        let earlier_rules = Rules::new(&self.catalog().rules);
        let mut outcomes = Vec::new();
        let mut refiled = Vec::new();
        for edit in edits {
            outcomes.push(self.edit_payee(edit, &mut by_payee, &earlier_rules, &mut refiled)?);
        }
        self.update_paybacks(&refiled).await?;
        Ok(outcomes)
    }

    /// Adds to `refiled` each row whose category or type changes, as it was and as it is.
    fn edit_payee(
        &mut self,
        edit: &PayeeEdit,
        by_payee: &mut RowsByPayee,
        earlier_rules: &Rules,
        refiled: &mut Vec<(Transaction, Transaction)>,
    ) -> Result<PayeeOutcome> {
        let name = filled(&edit.name);
        let category = self.category(&edit.category)?;
        edit.check(category)?;
        let rows = take_rows(edit, by_payee)?;
        let has_several_names = rows
            .iter()
            .any(|row| !same_name(&row.payee, &rows[0].payee));

        if !edit.is_past_only {
            let mut payees = names_to_match(&rows, earlier_rules);
            if let Some(name) = &name {
                for old_name in &payees {
                    self.always_rename(old_name, name)?;
                }
                self.end_renaming_of(name)?;
                payees = vec![name.clone()];
            }
            let amend = |rule: &mut Rule| edit.amend(rule, category);
            for payee in payees {
                let test = Rule {
                    direction: edit.direction,
                    ..Rule::testing(payee, Matching::Payee)
                };
                self.amend_rule(test, amend)?;
            }
            let refiled = rows.iter().filter(|row| edit.refiles(row));
            let named = refiled.map(|row| (name.as_deref().unwrap_or(&row.payee), row));
            self.outrank_rivals(named, edit.direction, earlier_rules, amend)?;
        }

        let mut changed = 0;
        for before in rows {
            let mut after = edit.refiled(&before, category);
            if let Some(name) = &name {
                after.payee.clone_from(name);
            }
            let after = after.credited_to_user(&before);
            if (after.category_id, after.kind) != (before.category_id, before.kind) {
                refiled.push((before.clone(), after.clone()));
            }
            if after != before {
                changed += 1;
                self.record(Edit::update(before, after.clone()))?;
            }
            by_payee.entry(fold(&after.payee)).or_default().push(after);
        }
        Ok(PayeeOutcome {
            changed,
            is_merge: name.is_some() && has_several_names,
        })
    }

    /// Rules that gave the old name give the new one, and those that filed it follow it.
    fn always_rename(&mut self, old: &str, new: &str) -> Result<()> {
        if old == new {
            return Ok(());
        }
        let gives_old = |rule: &Rule| rule.payee.as_ref().is_some_and(|name| same_name(name, old));
        let tests_old = |rule: &Rule| rule.tests_payee() && same_name(&rule.pattern, old);
        let rules = self.catalog().rules.iter();
        let affected = rules.filter(|rule| gives_old(rule) || tests_old(rule));
        for rule in affected.cloned().collect::<Vec<_>>() {
            if gives_old(&rule) {
                self.put(Rule {
                    payee: Some(new.into()),
                    ..rule.clone()
                })?;
            }
            if tests_old(&rule) && !same_name(old, new) {
                self.move_filing(rule, new)?;
            }
        }
        let test = Rule::testing(old.into(), Matching::Payee);
        self.amend_rule(test, |rule| rule.payee = Some(new.into()))
    }

    /// A category or a type that the other payee has already is kept.
    fn move_filing(&mut self, from: Rule, payee: &str) -> Result<()> {
        let test = Rule {
            account_id: from.account_id,
            direction: from.direction,
            amounts: from.amounts,
            ..Rule::testing(payee.into(), Matching::Payee)
        };
        self.amend_rule(test, |rule| {
            if rule.category_id.is_none() && rule.kind.is_none() {
                rule.category_id = from.category_id;
                rule.kind = from.kind;
            }
            rule.tags = rule.tags.with_fitting(&from.tags);
        })?;
        self.amend_rule(from, |rule| {
            rule.category_id = None;
            rule.kind = None;
            rule.tags = Tags::default();
        })
    }

    /// Drops a rule that a rename back has left giving a payee its own name.
    fn end_renaming_of(&mut self, name: &str) -> Result<()> {
        self.amend_rule(Rule::testing(name.into(), Matching::Payee), |rule| {
            let changes_spelling = rule.pattern != name;
            rule.payee
                .take_if(|given| given == name && !changes_spelling);
        })
    }
}

impl PayeeEdit {
    fn check(&self, category: Option<CategoryId>) -> Result<()> {
        let Some(first) = self.payees.first() else {
            return Err(invalid!("Choose at least one payee."));
        };
        let first = clip(first, MAX_LABEL_CHARS);
        if filled(&self.name).is_none() && category.is_none() && self.kind.is_none() {
            return Err(invalid!("Give {first:?} a name, a category or a type."));
        }
        if category.is_some() && self.kind == Some(TransactionType::Transfer) {
            return Err(invalid!(
                "A transfer has no category. Give {first:?} one or the other."
            ));
        }
        Ok(())
    }

    fn amend(&self, rule: &mut Rule, category: Option<CategoryId>) {
        rule.kind = self.kind.or(rule.kind);
        if let Some(category) = category {
            file_under(rule, category);
        } else if self.kind == Some(TransactionType::Transfer) {
            rule.category_id = None;
        }
    }

    /// Whether its category and type are for this row.
    fn refiles(&self, row: &Transaction) -> bool {
        let goes_this_way = self.direction.is_none_or(|direction| direction.is_of(row));
        let stays_transfer = row.kind == TransactionType::Transfer && self.kind.is_none();
        goes_this_way && !stays_transfer && !row.is_split() && !row.is_linked()
    }

    fn refiled(&self, row: &Transaction, category: Option<CategoryId>) -> Transaction {
        let mut refiled = row.clone();
        if !self.refiles(row) {
            return refiled;
        }
        refiled.kind = self.kind.unwrap_or(row.kind);
        if refiled.kind != TransactionType::Transfer {
            refiled.category_id = category.or(row.category_id);
        } else if row.kind != TransactionType::Transfer {
            refiled.category_id = None;
        }
        refiled
    }
}

/// All the misspelt names at once, so that one more try is enough.
fn check_known(edits: &[PayeeEdit], by_payee: &RowsByPayee) -> Result<()> {
    let mut new_names = BTreeSet::new();
    let mut unknown = Vec::new();
    for edit in edits {
        for payee in &edit.payees {
            let key = fold(&tidy(payee));
            if !by_payee.contains_key(&key) && !new_names.contains(&key) {
                unknown.push(format!("{:?}", clip(payee, MAX_LABEL_CHARS)));
            }
        }
        new_names.extend(filled(&edit.name).map(|name| fold(&name)));
    }
    if unknown.is_empty() {
        return Ok(());
    }
    unknown.truncate(MAX_UNKNOWN_LISTED);
    Err(invalid!(
        "There is no payee called {}. Check the spelling, and whether it has been renamed.",
        unknown.join(", ")
    ))
}

/// Those of the edit's payees, and of the payee that they are merged with.
fn take_rows(edit: &PayeeEdit, by_payee: &mut RowsByPayee) -> Result<Vec<Transaction>> {
    let mut keys = BTreeSet::new();
    for payee in &edit.payees {
        let key = fold(&tidy(payee));
        if !by_payee.contains_key(&key) {
            return Err(invalid!(
                "{payee:?} is listed again after it was renamed. List it once."
            ));
        }
        keys.insert(key);
    }
    keys.insert(fold(&tidy(&edit.name)));
    let rows = keys.iter().filter_map(|key| by_payee.remove(key));
    Ok(rows.flatten().collect())
}

/// The rows' payees, and the names that imports now give to rows that they once named otherwise.
/// A name that the user gave to one row says nothing of the next.
fn names_to_match(rows: &[Transaction], rules: &Rules) -> Vec<String> {
    let mut names = BTreeSet::new();
    for row in rows {
        names.insert(row.payee.clone());
        if row.sources.payee == Source::File && row.payee != cleaned_text(&row.bank_text) {
            let is_named_by_rule = rules.apply(row).payee.is_some();
            names.extend(filled(&name_at_import(row, rules)).filter(|_| !is_named_by_rule));
        }
    }
    names.into_iter().collect()
}
