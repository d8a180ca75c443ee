//! Saying which later change is in the way of an undo or a redo.

use crate::error::{Error, Result, RowKey};
use crate::tables::{Activity, Reader, Which};
use crate::write::references::References;

pub(super) async fn conflict(
    ledger: &mut Reader<'_>,
    change: &Activity,
    reason: &str,
    row: Option<RowKey>,
) -> Result<Error> {
    let verb = if change.is_undo { "redone" } else { "undone" };
    let mut message = format!("This cannot be {verb}: {reason}. Nothing was changed.");
    if let Some(row) = row
        && let Some(later) = latest_change_to(ledger, row, change.revision).await?
    {
        message += &format!(" Undo the later change “{}” first.", later.summary);
    } else if change.is_undo {
        message += " Make the change anew instead.";
    }
    Ok(Error::Conflict(message))
}

/// The latest standing change after `revision` that touched the row, or made use of it.
async fn latest_change_to(
    ledger: &mut Reader<'_>,
    row: RowKey,
    revision: i64,
) -> Result<Option<Activity>> {
    for later in ledger
        .log_lines(Which::StandingAfterRevision(revision), usize::MAX)
        .await?
    {
        let changes = ledger.change(later.id).await?;
        if changes.touches(row) || References::of(&changes).contains(row) {
            return Ok(Some(later));
        }
    }
    Ok(None)
}
