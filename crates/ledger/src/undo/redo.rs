//! An import was checked for duplicates against the imports that stood at the time. Before it is
//! redone, it is checked against those that have come since.

use std::collections::{BTreeSet, HashSet};

use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::ids::TransactionId;
use crate::rows::{Day, Import, ImportedLine, ImportedPart, NEAR_DAYS, Row};
use crate::tables::{Activity, Reader, Which};

/// `redo` is the inverse of the change `undo`.
pub(super) async fn check_not_imported_since(
    ledger: &mut Reader<'_>,
    undo: &Activity,
    redo: &ChangeSet,
) -> Result<()> {
    let Some(import) = recorded_import(redo) else {
        return Ok(());
    };
    let added: HashSet<TransactionId> = redo
        .transactions
        .iter()
        .filter(|edit| edit.is_insert())
        .map(Edit::id)
        .collect();
    for later in ledger
        .log_lines(Which::StandingAfterRevision(undo.revision), usize::MAX)
        .await?
    {
        let changes = ledger.change(later.id).await?;
        let Some(other) = recorded_import(&changes) else {
            continue;
        };
        for ours in &import.contents.parts {
            // With this account gone, the same statement would have made one of its own.
            let recreates_account = redo
                .accounts
                .iter()
                .any(|edit| edit.is_insert() && edit.id() == ours.account_id);
            let would_double = other.contents.parts.iter().any(|theirs| {
                let overlap = Overlap::of(ours, &added, theirs);
                if ours.account_id == theirs.account_id {
                    overlap.repeated > 0
                } else {
                    recreates_account && overlap.is_mostly_repeated()
                }
            });
            if would_double {
                return Err(Import::stale(
                    other.id,
                    "has since added some of the same rows",
                ));
            }
        }
    }
    Ok(())
}

fn recorded_import(changes: &ChangeSet) -> Option<&Import> {
    changes
        .imports
        .iter()
        .find(|edit| edit.is_insert())
        .map(Edit::row)
}

/// How the rows that a redo would add compare with another statement.
#[derive(Default)]
struct Overlap {
    /// Those on the days that the other covers, or like one of its rows.
    shared: usize,
    /// Those of which the other has the amount, within a few days.
    repeated: usize,
}

impl Overlap {
    fn of(ours: &ImportedPart, added: &HashSet<TransactionId>, theirs: &ImportedPart) -> Self {
        let mut overlap = Self::default();
        let Some(their_days) = theirs.days() else {
            return overlap;
        };
        let payments: BTreeSet<(i64, Day)> = theirs
            .lines
            .iter()
            .map(|line| (line.flow, line.day))
            .collect();
        let is_repeated = |line: &ImportedLine| {
            let near = (line.flow, line.day - NEAR_DAYS)..=(line.flow, line.day + NEAR_DAYS);
            payments.range(near).next().is_some()
        };
        for line in ours
            .lines
            .iter()
            .filter(|line| added.contains(&line.transaction_id))
        {
            if is_repeated(line) {
                overlap.repeated += 1;
                overlap.shared += 1;
            } else if their_days.contains(&line.day) {
                overlap.shared += 1;
            }
        }
        overlap
    }

    fn is_mostly_repeated(&self) -> bool {
        self.repeated > 0 && self.repeated * 4 >= self.shared * 3
    }
}
