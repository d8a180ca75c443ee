//! What must hold between rows, checked once a change set is written and before it is committed.
//! Each row checks itself, a split's sum included.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::references;
use crate::change::{ChangeSet, Edit, afters, befores, for_each_table};
use crate::error::{Error, Result};
use crate::ids::TransactionId;
use crate::links::{Obstacle, bears_on_link, obstacle};
use crate::rows::{MAX_MEMORIES, Memory, Row, Transaction, TransactionType};
use crate::tables::{Reader, Which};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    /// A new change, or a redo.
    Forward,
    /// The undo of the change that made this revision.
    Back { revision: i64 },
}

pub(crate) async fn check(
    ledger: &mut Reader<'_>,
    changes: &ChangeSet,
    direction: Direction,
) -> Result<()> {
    for_each_table!(edits in changes => check_unique(ledger, edits).await?);
    references::check(ledger, changes).await?;
    check_links(ledger, &changes.transactions, direction).await?;
    check_files(ledger, changes, direction).await?;
    if !changes.memories.is_empty() && ledger.all::<Memory>().await?.len() > MAX_MEMORIES {
        return Err(Error::stale("the list of memories is full"));
    }
    Ok(())
}

async fn check_unique<R: Row>(ledger: &mut Reader<'_>, edits: &[Edit<R>]) -> Result<()> {
    let written: HashMap<String, R::Id> = afters(edits)
        .filter_map(|row| Some((row.unique_key()?, row.id())))
        .collect();
    if written.is_empty() {
        return Ok(());
    }
    for row in ledger.all::<R>().await? {
        let with_same_key = row.unique_key().and_then(|key| written.get(&key));
        if with_same_key.is_some_and(|id| *id != row.id()) {
            return Err(R::stale(row.id(), "like this one now exists"));
        }
    }
    Ok(())
}

/// Both sides of a link exist, point at each other, and are fit to be one transfer.
async fn check_links(
    ledger: &mut Reader<'_>,
    edits: &[Edit<Transaction>],
    direction: Direction,
) -> Result<()> {
    let relevant: Vec<&Edit<Transaction>> =
        edits.iter().filter(|edit| bears_on_link(edit)).collect();
    let edited: HashSet<TransactionId> = relevant.iter().map(|edit| edit.id()).collect();
    let regrouped: HashSet<TransactionId> = relevant
        .iter()
        .filter(|edit| changes_account_or_link(edit))
        .map(|edit| edit.id())
        .collect();
    let mut others = BTreeSet::new();
    for edit in &relevant {
        for row in [&edit.before, &edit.after].into_iter().flatten() {
            others.extend(row.counterpart_id.filter(|id| !edited.contains(id)));
        }
    }
    let others: Vec<Transaction> = ledger.by_ids(&Vec::from_iter(others)).await?;

    let mut rows: HashMap<TransactionId, &Transaction> =
        others.iter().map(|row| (row.id, row)).collect();
    rows.extend(
        relevant
            .iter()
            .filter_map(|edit| Some((edit.id(), edit.after.as_deref()?))),
    );
    for row in rows.values() {
        let Some(other_id) = row.counterpart_id else {
            continue;
        };
        // A link between two rows that were not edited is as it was.
        if !edited.contains(&row.id) && !edited.contains(&other_id) {
            continue;
        }
        // Format 4 could hold a link within one account. It may stay so, and undo may put it back.
        let stays_so = !regrouped.contains(&row.id) && !regrouped.contains(&other_id);
        let is_put_back = direction != Direction::Forward
            && edited.contains(&row.id)
            && edited.contains(&other_id);
        let is_sound = rows
            .get(&other_id)
            .is_some_and(|other| is_sound_link(row, other, stays_so || is_put_back));
        if !is_sound {
            let in_the_way = if edited.contains(&row.id) {
                other_id
            } else {
                row.id
            };
            return Err(Transaction::stale(
                in_the_way,
                "no longer fits the other side of its transfer",
            ));
        }
    }
    Ok(())
}

fn changes_account_or_link(edit: &Edit<Transaction>) -> bool {
    let ties = |row: &Transaction| (row.account_id, row.counterpart_id);
    edit.before.as_deref().map(ties) != edit.after.as_deref().map(ties)
}

fn is_sound_link(row: &Transaction, other: &Transaction, may_share_account: bool) -> bool {
    let fits = match obstacle(row, other) {
        None => true,
        Some(Obstacle::SameAccount) => may_share_account,
        Some(_) => false,
    };
    fits && other.counterpart_id == Some(row.id) && row.kind == TransactionType::Transfer
}

/// A receipt is never logged twice: all the rows that it is attached to come from one change.
async fn check_files(
    ledger: &mut Reader<'_>,
    changes: &ChangeSet,
    direction: Direction,
) -> Result<()> {
    let attached = newly_attached_files(changes);
    if attached.is_empty() {
        return Ok(());
    }
    let edited: HashSet<TransactionId> = changes.transactions.iter().map(Edit::id).collect();
    let is_another_record = |other: &Transaction| {
        // The importer knows the rows of a statement again by itself.
        let is_statement_row = other.is_imported() && !changes.imports.is_empty();
        !edited.contains(&other.id) && !is_statement_row
    };
    for file in attached {
        let rows = ledger.transactions_with_file(file).await?;
        let Some(other) = rows.into_iter().rfind(is_another_record) else {
            continue;
        };
        let is_logged_again = match direction {
            Direction::Forward => true,
            // Otherwise the other row is another receipt of the same photo.
            Direction::Back { revision } => was_attached_since(ledger, file, revision).await?,
        };
        if is_logged_again {
            return Err(Transaction::stale(other.id, "already records this receipt"));
        }
    }
    Ok(())
}

async fn was_attached_since(ledger: &mut Reader<'_>, file: &str, revision: i64) -> Result<bool> {
    let later = Which::StandingAfterRevision(revision);
    for line in ledger.log_lines(later, usize::MAX).await? {
        if newly_attached_files(&ledger.change(line.id).await?).contains(file) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn newly_attached_files(changes: &ChangeSet) -> BTreeSet<&str> {
    let before: BTreeSet<&str> = befores(&changes.transactions).filter_map(file_of).collect();
    let after: BTreeSet<&str> = afters(&changes.transactions).filter_map(file_of).collect();
    &after - &before
}

fn file_of(row: &Transaction) -> Option<&str> {
    row.file_id.as_deref()
}
