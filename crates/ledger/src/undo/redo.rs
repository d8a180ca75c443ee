//! An import was checked for duplicates against the imports that stood at the time. Before it is
//! redone, it is checked against those that have come or gone since.

use std::collections::{BTreeSet, HashSet};

use crate::change::{ChangeSet, Edit};
use crate::error::{Error, Result};
use crate::ids::{AccountId, TransactionId};
use crate::rows::{Account, Day, Import, ImportedLine, ImportedPart, NEAR_DAYS, Row, Transaction};
use crate::tables::{Activity, Reader, Which};

/// Two accounts can have a few equal amounts by chance. With this many, they are one account.
const SAME_ACCOUNT_PERCENT: usize = 75;

/// `redo` is the inverse of the change `undo`.
pub(super) async fn check_against_other_imports(
    ledger: &mut Reader<'_>,
    undo: &Activity,
    redo: &ChangeSet,
) -> Result<()> {
    let Some(import) = recorded_import(redo) else {
        return Ok(());
    };
    check_duplicates_remain(ledger, import, redo).await?;

    let inserts = redo.transactions.iter().filter(|edit| edit.is_insert());
    let redone = Redone {
        import,
        added: inserts.map(Edit::id).collect(),
        accounts: ledger
            .all::<Account>()
            .await?
            .iter()
            .map(|account| account.id)
            .collect(),
    };
    let later = Which::StandingAfterRevision(undo.revision);
    for line in ledger.log_lines(later, usize::MAX).await? {
        let changes = ledger.change(line.id).await?;
        if let Some(other) = recorded_import(&changes)
            && redone.would_double(other)
        {
            return Err(Import::stale(
                other.id,
                "has since added some of the same rows",
            ));
        }
    }
    Ok(())
}

/// The lines that it left out as duplicates must still be in the ledger, unless the user deleted
/// them, in which case the import that brought them still stands.
async fn check_duplicates_remain(
    ledger: &mut Reader<'_>,
    import: &Import,
    redo: &ChangeSet,
) -> Result<()> {
    let mut left_out: BTreeSet<TransactionId> =
        import.lines().map(|line| line.transaction_id).collect();
    for edit in &redo.transactions {
        left_out.remove(&edit.id());
    }
    if left_out.is_empty() {
        return Ok(());
    }
    for line in ledger.all::<Import>().await?.iter().flat_map(Import::lines) {
        left_out.remove(&line.transaction_id);
    }
    let unclaimed = Vec::from_iter(left_out);
    if ledger.by_ids::<Transaction>(&unclaimed).await?.len() < unclaimed.len() {
        return Err(Error::Conflict(
            "This cannot be redone: some of its rows came with another import, which has been \
             undone. Nothing was changed. Import the file again."
                .into(),
        ));
    }
    Ok(())
}

fn recorded_import(changes: &ChangeSet) -> Option<&Import> {
    let edit = changes.imports.iter().find(|edit| edit.is_insert())?;
    Some(edit.row())
}

struct Redone<'a> {
    import: &'a Import,
    /// The transactions that it would add.
    added: HashSet<TransactionId>,
    /// The accounts that exist without it.
    accounts: HashSet<AccountId>,
}

/// How the rows that a redo would add compare with another statement.
#[derive(Default)]
struct Overlap {
    /// Those on the days that the other covers, or like one of its rows.
    shared: usize,
    /// Those that are like one of its rows.
    repeated: usize,
}

impl Redone<'_> {
    fn would_double(&self, other: &Import) -> bool {
        // A bank's formats may date one payment differently. One format always dates it alike.
        let is_same_format = self.import.contents.layout == other.contents.layout;
        let leeway = if is_same_format { 0 } else { NEAR_DAYS };
        self.import.contents.parts.iter().any(|ours| {
            let mut their_parts = other.contents.parts.iter();
            their_parts.any(|theirs| self.part_would_double(ours, theirs, leeway))
        })
    }

    fn part_would_double(&self, ours: &ImportedPart, theirs: &ImportedPart, leeway: Day) -> bool {
        let Overlap { shared, repeated } = self.overlap(ours, theirs, leeway);
        if repeated == 0 {
            return false;
        }
        if ours.account_id == theirs.account_id {
            return true;
        }
        // Theirs may have been made in place of ours, which was undone, or been merged into ours.
        let is_either_gone = !self.accounts.contains(&ours.account_id)
            || !self.accounts.contains(&theirs.account_id);
        is_either_gone && repeated * 100 >= shared * SAME_ACCOUNT_PERCENT
    }

    fn overlap(&self, ours: &ImportedPart, theirs: &ImportedPart, leeway: Day) -> Overlap {
        let mut overlap = Overlap::default();
        let (Some(our_days), Some(their_days)) = (ours.days(), theirs.days()) else {
            return overlap;
        };
        let payments: BTreeSet<(i64, Day)> = theirs
            .lines
            .iter()
            .map(|line| (line.flow, line.day))
            .collect();
        // Statements that only follow each other share no payment, however alike two are.
        let is_repeated = |line: &ImportedLine| {
            let near = (line.flow, line.day - leeway)..=(line.flow, line.day + leeway);
            let mut equal_amounts = payments.range(near);
            equal_amounts.any(|(_, day)| our_days.contains(day) || their_days.contains(&line.day))
        };
        for line in &ours.lines {
            if !self.added.contains(&line.transaction_id) {
                continue;
            }
            if is_repeated(line) {
                overlap.repeated += 1;
                overlap.shared += 1;
            } else if their_days.contains(&line.day) {
                overlap.shared += 1;
            }
        }
        overlap
    }
}
