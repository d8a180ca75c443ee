//! Changing and deleting transactions.

use std::collections::HashSet;

use jiff::civil::Date;

use super::categories::means_no_category;
use super::lookup::Chosen;
use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::{CategoryId, TransactionId};
use crate::invalid;
use crate::links::bears_on_link;
use crate::money::{Currency, Money};
use crate::rows::{Part, Tags, Transaction, TransactionType};
use crate::text::{filled, tidy};

/// `None` leaves a field as it is, and empty text clears it.
#[derive(Clone, Debug, Default)]
pub struct TransactionEdit {
    /// As in [`NewTransaction`](crate::NewTransaction), for the type that the row ends up with.
    pub amount: Option<Money>,
    /// For a change with no `amount`. The number stays: 12.00 USD becomes 12.00 EUR.
    pub currency: Option<Currency>,
    /// Without an amount, the money keeps its direction: income made an expense is a refund.
    /// A row that becomes a transfer loses its category.
    pub kind: Option<TransactionType>,
    pub payee: Option<String>,
    pub note: Option<String>,
    /// A name; created if new. A transfer takes none. Given for a split's own id, it ends the split.
    /// Given for all the parts of a split between categories, it files only those that have none.
    pub category: Option<String>,
    /// A name; created if new.
    pub account: Option<String>,
    pub date: Option<Date>,
    /// Cleared, it is the cardholder or the account's holder again.
    pub member: Option<String>,
    /// Taken off before `add_tags` are put on.
    pub remove_tags: Tags,
    pub add_tags: Tags,
}

impl Draft {
    /// Takes ids of transactions or of parts of splits. A part has its own category, note, tags
    /// and type; other fields belong to its transaction.
    pub async fn edit(&mut self, ids: &[TransactionId], edit: &TransactionEdit) -> Result<()> {
        let all_chosen = self.choose(ids).await?;
        self.edit_chosen(all_chosen, edit).await
    }

    /// Returns how many splits it left as they were.
    pub async fn recategorize(&mut self, ids: &[TransactionId], category: &str) -> Result<usize> {
        let edit = TransactionEdit {
            category: Some(category.into()),
            ..TransactionEdit::default()
        };
        let all_chosen = self.choose(ids).await?;
        let splits_left = all_chosen
            .iter()
            .filter(|it| has_nothing_to_file(it))
            .count();
        self.edit_chosen(all_chosen, &edit).await?;
        Ok(splits_left)
    }

    async fn edit_chosen(&mut self, all_chosen: Vec<Chosen>, edit: &TransactionEdit) -> Result<()> {
        edit.check_category(&all_chosen)?;
        let new_account = edit.account.as_deref().and_then(filled);
        let mut disturbed_links = Vec::new();
        let mut refiled = Vec::new();
        for chosen in all_chosen {
            let mut row = chosen.row.clone();
            edit.change_kind_and_words(&mut row, &chosen);
            edit.change_tags(&mut row, &chosen);
            if let Some(name) = &edit.category {
                let is_transfer = row.kind == TransactionType::Transfer && chosen.is_by_own_id();
                let category = if is_transfer {
                    None
                } else {
                    self.category(name)?
                };
                refile(&mut row, &chosen, category);
            }
            edit.change_money(&mut row)?;
            row.date = edit.date.unwrap_or(row.date);
            if let Some(name) = &new_account {
                row.account_id = self.account_for(name, row.currency)?;
            }
            if row.entries() != chosen.row.entries() {
                refiled.push((chosen.row.clone(), row.clone()));
            }
            let row_edit = Edit::update(chosen.row.clone(), row.credited_to_user(&chosen.row));
            if bears_on_link(&row_edit) {
                disturbed_links.push(chosen.row);
            }
            self.record(row_edit)?;
        }
        self.update_paybacks(&refiled).await?;
        self.relink_where_possible(&disturbed_links).await
    }

    /// Replaces a stored row that the caller has read, as an import does. Links are the caller's
    /// to keep right.
    pub fn replace(&mut self, before: Transaction, after: Transaction) -> Result<()> {
        self.record(Edit::update(before, after))
    }

    /// The other side of a deleted transfer stays, as an unlinked transfer.
    pub async fn delete(&mut self, ids: &[TransactionId]) -> Result<()> {
        let chosen = self.choose(ids).await?;
        if !chosen.iter().all(Chosen::is_whole) {
            return Err(invalid!(
                "One part of a split cannot be deleted alone. Split the transaction again, or delete all of it."
            ));
        }
        self.delete_rows(chosen.into_iter().map(|chosen| chosen.row).collect())
            .await
    }

    pub(super) async fn delete_rows(&mut self, rows: Vec<Transaction>) -> Result<()> {
        self.break_links(&rows).await?;
        rows.into_iter()
            .try_for_each(|row| self.record(Edit::delete(row)))
    }
}

impl TransactionEdit {
    /// An edit that only adds tags.
    pub fn tagging(tags: Tags) -> Self {
        Self {
            add_tags: tags,
            ..Self::default()
        }
    }

    /// Refuses a category that none of the rows would take.
    fn check_category(&self, all_chosen: &[Chosen]) -> Result<()> {
        let Some(name) = &self.category else {
            return Ok(());
        };
        let are_transfers = all_chosen.iter().all(Chosen::is_transfer);
        let names_category = !means_no_category(&tidy(name));
        if names_category && are_transfers && self.kind.is_none() {
            return Err(invalid!(
                "A transfer has no category. Change its type first, or use its note."
            ));
        }
        if !all_chosen.is_empty() && all_chosen.iter().all(has_nothing_to_file) {
            return Err(invalid!(
                "A split keeps its categories. Change one of its parts, or end the split first."
            ));
        }
        Ok(())
    }

    fn change_kind_and_words(&self, row: &mut Transaction, chosen: &Chosen) {
        for part in &mut row.parts {
            let is_named = chosen.part_ids.contains(&part.id);
            if is_named || chosen.is_by_own_id() {
                part.kind = self.kind.unwrap_or(part.kind);
            }
            if is_named && let Some(note) = &self.note {
                part.note = tidy(note);
            }
        }
        if chosen.is_whole() {
            row.kind = self.kind.unwrap_or(row.kind);
        }
        if became_transfer(&chosen.row, row) {
            row.category_id = None;
        }
        if chosen.is_by_own_id()
            && let Some(note) = &self.note
        {
            row.note = tidy(note);
        }
        if let Some(payee) = &self.payee {
            row.payee = tidy(payee);
        }
        if let Some(member) = &self.member {
            row.member = filled(member);
        }
    }

    fn change_tags(&self, row: &mut Transaction, chosen: &Chosen) {
        let edited = |tags: &Tags| tags.without(&self.remove_tags).with(&self.add_tags);
        if chosen.is_whole() {
            row.tags = edited(&row.tags);
            for part in &mut row.parts {
                part.tags = part.tags.without(&self.remove_tags).without(&self.add_tags);
            }
            return;
        }
        // A tag of the whole that one part loses stays on the others.
        let still_shared = row.tags.without(&self.remove_tags);
        let handed_down = row.tags.without(&still_shared);
        for part in &mut row.parts {
            part.tags = part.tags.with(&handed_down);
            if chosen.part_ids.contains(&part.id) {
                part.tags = edited(&part.tags).without(&still_shared);
            }
        }
        row.tags = still_shared;
    }

    fn change_money(&self, row: &mut Transaction) -> Result<()> {
        let flow = match (self.amount, self.currency) {
            (Some(amount), _) => Money::new(amount.minor * row.kind.sign(), amount.currency),
            (None, Some(currency)) => row.money().relabeled(currency)?,
            (None, None) => return Ok(()),
        };
        if flow.minor != row.flow && row.is_split() {
            return Err(invalid!(
                "That transaction is split. End the split, change the amount, then split it again."
            ));
        }
        row.flow = flow.minor;
        row.currency = flow.currency;
        Ok(())
    }
}

fn became_transfer(before: &Transaction, after: &Transaction) -> bool {
    before.kind != TransactionType::Transfer && after.kind == TransactionType::Transfer
}

fn refile(row: &mut Transaction, chosen: &Chosen, category: Option<CategoryId>) {
    if chosen.is_by_own_id() {
        row.category_id = category;
        row.join_parts();
    }
    let keeps_categories = would_flatten(chosen);
    for part in &mut row.parts {
        let is_kept = keeps_categories && part.category_id.is_some();
        if chosen.part_ids.contains(&part.id) && !is_kept {
            part.category_id = category;
        }
    }
}

/// Whether one category for the chosen parts would undo how the user divided the transaction.
fn would_flatten(chosen: &Chosen) -> bool {
    let parts = || parts_to_file(&chosen.row);
    let are_all_chosen = parts().all(|part| chosen.part_ids.contains(&part.id));
    let categories: HashSet<_> = parts().map(|part| part.category_id).collect();
    are_all_chosen && categories.len() > 1
}

fn has_nothing_to_file(chosen: &Chosen) -> bool {
    would_flatten(chosen) && parts_to_file(&chosen.row).all(|part| part.category_id.is_some())
}

/// A transfer needs no category.
fn parts_to_file(row: &Transaction) -> impl Iterator<Item = &Part> {
    let parts = row.parts.iter();
    parts.filter(|part| part.kind != TransactionType::Transfer)
}
