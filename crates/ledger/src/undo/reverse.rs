//! Reversing one change.

use store::UserId;

use super::conflict::conflict;
use super::handover::Handover;
use super::redo::check_against_other_imports;
use super::sparing::write_sparing_what_is_used;
use crate::change::ChangeSet;
use crate::error::{Error, Result};
use crate::ids::ChangeId;
use crate::ledger::Ledger;
use crate::tables::{Activity, Applied, NewChange, Origin, Reversal, Which, Writer};
use crate::write::invariants::{self, Direction};
use crate::write::rates;

const UNDID: &str = "Undid: ";

impl Ledger {
    /// Undoes any change. Undoing an undo makes the change again, as a new one.
    pub async fn undo(&self, author: UserId, change: ChangeId, origin: Origin) -> Result<Applied> {
        let undone = self
            .reverse_newest(author, Which::WithId(change), origin)
            .await?;
        undone.ok_or(Error::NoSuchChange)
    }

    /// Undoes the author's own latest change that still stands. It never redoes.
    pub async fn undo_latest(&self, author: UserId, origin: Origin) -> Result<Applied> {
        let undone = self
            .reverse_newest(author, Which::OwnStanding, origin)
            .await?;
        undone.ok_or(Error::NothingToUndo)
    }

    /// `None` if the log has no such change.
    async fn reverse_newest(
        &self,
        author: UserId,
        which: Which,
        origin: Origin,
    ) -> Result<Option<Applied>> {
        let mut tx = self.store().begin().await?;
        let mut ledger = Writer::lock(&mut tx, author).await?;
        let Some(change) = ledger.log_lines(which, 1).await?.pop() else {
            return Ok(None);
        };
        if change.is_undone {
            return Err(Error::AlreadyUndone);
        }
        let (reversal, written) = if change.is_undo {
            (
                Reversal::Redo(change.id),
                write_redo(&mut ledger, &change).await,
            )
        } else {
            (
                Reversal::Undo(change.id),
                write_undo(&mut ledger, &change).await,
            )
        };
        let written = match written {
            Ok(written) => written,
            Err(Error::Stale { reason, row }) => {
                drop(ledger);
                tx.rollback().await?;
                return Err(conflict(&mut self.read(author).await?, &change, &reason, row).await?);
            }
            Err(error) => return Err(error),
        };
        let new = NewChange {
            author,
            origin,
            created_at: self.store().clock().now_ms(),
            reversal: Some(reversal),
        };
        let applied = ledger.log(&written, new).await?;
        tx.commit().await?;
        Ok(Some(applied))
    }
}

/// Returns exactly what was written.
async fn write_undo(ledger: &mut Writer<'_>, change: &Activity) -> Result<ChangeSet> {
    let mut inverse = ledger.change(change.id).await?.inverse();
    inverse.summary = format!("{UNDID}{}", change.summary);

    // Fit it to what has happened since. A handover both leaves links alone and parts others, so
    // the rates that matter are those from before it and from after it.
    let mut unsettled = rates::affected_by(ledger, &inverse).await?;
    let handover = Handover::prepare(ledger, &mut inverse).await?;
    if handover.is_some() {
        unsettled.extend(rates::affected_by(ledger, &inverse).await?);
    }
    rates::fit_to_stored(ledger, &mut inverse.rates, &unsettled).await?;

    write_sparing_what_is_used(ledger, &mut inverse).await?;
    if let Some(handover) = handover {
        handover.finish(ledger, &mut inverse).await?;
    }
    inverse.follow_with(rates::settle(ledger, &unsettled).await?);

    let direction = Direction::Back {
        revision: change.revision,
    };
    invariants::check(ledger, &inverse, direction).await?;
    Ok(inverse)
}

/// Returns exactly what was written. It spares nothing: the user asked for whatever it deletes.
async fn write_redo(ledger: &mut Writer<'_>, undo: &Activity) -> Result<ChangeSet> {
    let mut redo = ledger.change(undo.id).await?.inverse();
    let summary = undo.summary.strip_prefix(UNDID).unwrap_or(&undo.summary);
    redo.summary = summary.to_owned();
    check_against_other_imports(ledger, undo, &redo).await?;

    let unsettled = rates::affected_by(ledger, &redo).await?;
    rates::fit_to_stored(ledger, &mut redo.rates, &unsettled).await?;
    ledger.write(&redo).await?;
    redo.follow_with(rates::settle(ledger, &unsettled).await?);

    invariants::check(ledger, &redo, Direction::Forward).await?;
    Ok(redo)
}
