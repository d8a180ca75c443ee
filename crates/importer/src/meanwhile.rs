//! Whether the changes that were saved since a preview bear on it.
//!
//! Most do not: the ledger ends up as if they had come just after the import. One that edits a row
//! which the import edits too is caught by the ledger itself.

use std::collections::HashSet;

use ledger::{ChangeSet, Currency, Day, Edit, Ledger, NEAR_DAYS, Revision, Transaction};
use store::UserId;

use crate::days::day_of;
use crate::error::Result;

/// Past this much of the change log, the import is worked out again instead.
const MAX_LOG_BYTES: i64 = 1 << 20;

/// Whether `import`, worked out at `previewed`, may now add a row that the ledger has. The caller
/// holds the ledger's lock, so nothing more can be saved.
pub(crate) async fn may_double_rows(
    ledger: &Ledger,
    user: UserId,
    import: &ChangeSet,
    mut previewed: Revision,
) -> Result<bool> {
    let mut reader = ledger.read(user).await?;
    if previewed.number == 0 {
        // A ledger gets its id and epoch with its first change.
        previewed = Revision {
            number: 0,
            ..reader.revision()
        };
    }
    let Some(bodies) = reader.changes_since(previewed, MAX_LOG_BYTES).await? else {
        return Ok(true);
    };
    let mut saved = HashSet::new();
    for body in bodies {
        let changes = ChangeSet::from_bytes(&body)?;
        if !changes.imports.is_empty() {
            return Ok(true);
        }
        saved.extend(changes.transactions.iter().filter_map(Payment::added_by));
    }
    let mut imported = import.transactions.iter().filter_map(Payment::added_by);
    Ok(imported.any(|payment| payment.on_near_days().any(|twin| saved.contains(&twin))))
}

/// What two records of one payment have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Payment {
    flow: i64,
    currency: Currency,
    day: Day,
}

impl Payment {
    fn of(row: &Transaction) -> Self {
        Self {
            flow: row.flow,
            currency: row.currency,
            day: day_of(row.date),
        }
    }

    /// By a new row, or by a new amount or date.
    fn added_by(edit: &Edit<Transaction>) -> Option<Self> {
        let before = edit.before.as_deref().map(Self::of);
        let after = edit.after.as_deref().map(Self::of);
        after.filter(|_| after != before)
    }

    fn on_near_days(self) -> impl Iterator<Item = Self> {
        (self.day - NEAR_DAYS..=self.day + NEAR_DAYS).map(move |day| Self { day, ..self })
    }
}
