//! Reversing one change, or saying which later one is in the way.

use std::collections::HashMap;

use store::UserId;

use super::handover::Handover;
use super::redo::check_not_imported_since;
use crate::change::{ChangeSet, Edit, deleted_ids};
use crate::error::{Error, Result, RowKey};
use crate::ids::{ChangeId, RateId};
use crate::ledger::Ledger;
use crate::rows::{Account, Category, HomeCurrency, Rate, RateSource, Row};
use crate::tables::{Activity, Applied, NewChange, Origin, Reader, Reversal, Which, Writer};
use crate::write::invariants::{self, Direction};
use crate::write::rates::{self, Unsettled};
use crate::write::references::{References, check_unused};

const UNDID: &str = "Undid: ";

impl Ledger {
    /// Undoes any change. Undoing an undo makes the change again, as a new one.
    pub async fn undo(&self, author: UserId, change: ChangeId, origin: Origin) -> Result<Applied> {
        let undone = self
            .reverse_newest(author, Which::WithId(change), origin)
            .await?;
        undone.ok_or(Error::NoSuchChange)
    }

    /// Undoes the latest change that still stands. It never redoes.
    pub async fn undo_latest(&self, author: UserId, origin: Origin) -> Result<Applied> {
        let undone = self
            .reverse_newest(author, Which::StandingAfterRevision(0), origin)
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
        let written = match write_inverse(&mut ledger, &change).await {
            Ok(written) => written,
            Err(Error::Stale { reason, row }) => {
                drop(ledger);
                tx.rollback().await?;
                return Err(conflict(&mut self.read(author).await?, &change, &reason, row).await?);
            }
            Err(error) => return Err(error),
        };
        let reversal = if change.is_undo {
            Reversal::Redo(change.id)
        } else {
            Reversal::Undo(change.id)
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
async fn write_inverse(ledger: &mut Writer<'_>, change: &Activity) -> Result<ChangeSet> {
    let mut inverse = ledger.change(change.id).await?.inverse();
    let direction = if change.is_undo {
        inverse.summary = change
            .summary
            .strip_prefix(UNDID)
            .unwrap_or(&change.summary)
            .to_owned();
        check_not_imported_since(ledger, change, &inverse).await?;
        Direction::Forward
    } else {
        inverse.summary = format!("{UNDID}{}", change.summary);
        Direction::Back(change.id)
    };

    let mut unsettled = rates::affected_by(ledger, &inverse).await?;
    let handover = Handover::prepare(ledger, &mut inverse).await?;
    if handover.is_some() {
        unsettled.extend(rates::affected_by(ledger, &inverse).await?);
    }
    fit_implied_rates(ledger, &mut inverse.rates, &unsettled).await?;

    if change.is_undo {
        // The user asked for whatever a redo deletes, so all of it goes or none.
        ledger.write(&inverse).await?;
    } else {
        write_sparing_what_is_used(ledger, &mut inverse).await?;
    }
    if let Some(handover) = handover {
        handover.finish(ledger, &mut inverse).await?;
    }
    let corrections = rates::settle(ledger, &unsettled).await?;
    inverse.follow_with(corrections);
    invariants::check(ledger, &inverse, direction).await?;
    Ok(inverse)
}

/// Other links may have replaced or removed the rate that a link implied, which is no conflict.
async fn fit_implied_rates(
    ledger: &mut Reader<'_>,
    edits: &mut Vec<Edit<Rate>>,
    unsettled: &Unsettled,
) -> Result<()> {
    let ids: Vec<RateId> = unsettled.keys().copied().collect();
    let stored: Vec<Rate> = ledger.by_ids(&ids).await?;
    let mut stored: HashMap<RateId, Rate> =
        stored.into_iter().map(|rate| (rate.id, rate)).collect();
    edits.retain_mut(|edit| {
        let is_typed = |rate: &Rate| rate.source == RateSource::Typed;
        let is_users_own = edit.before.as_deref().is_some_and(is_typed)
            || edit.after.as_deref().is_some_and(is_typed);
        if is_users_own || !unsettled.contains_key(&edit.id()) {
            return true;
        }
        let current = stored.remove(&edit.id());
        if current.as_ref().is_some_and(is_typed) {
            return false;
        }
        edit.before = current.map(Box::new);
        edit.before != edit.after
    });
    Ok(())
}

/// The accounts, categories and home currency that a change created stay if later rows have come
/// to use them. They are taken out of `inverse`.
async fn write_sparing_what_is_used(
    ledger: &mut Writer<'_>,
    inverse: &mut ChangeSet,
) -> Result<()> {
    let mut accounts = take_deletes(&mut inverse.accounts);
    let mut categories = take_deletes(&mut inverse.categories);
    let mut home = take_deletes(&mut inverse.home_currencies);
    ledger.write(inverse).await?;

    let used_accounts = ledger.accounts_in_use(&deleted_ids(&accounts)).await?;
    accounts.retain(|edit| !used_accounts.contains(&edit.id()));
    ledger.write_rows(&accounts).await?;
    inverse.accounts.append(&mut accounts);

    let used_categories = ledger.categories_in_use(&deleted_ids(&categories)).await?;
    categories.retain(|edit| !used_categories.contains(&edit.id()));
    ledger.write_rows(&categories).await?;
    inverse.categories.append(&mut categories);

    let first_account = ledger.all::<Account>().await?.into_iter().next();
    let stored_home = ledger.all::<HomeCurrency>().await?;
    home.retain(|edit| first_account.is_none() && stored_home.contains(edit.row()));
    ledger.write_rows(&home).await?;
    inverse.home_currencies.append(&mut home);

    // With all of it spared, nothing would be undone.
    if inverse.is_empty() {
        check_unused::<Account>(used_accounts)?;
        check_unused::<Category>(used_categories)?;
        return Err(match first_account {
            Some(account) => Account::stale(account.id, "now depends on it"),
            None => Error::stale("what it set has been changed"),
        });
    }
    Ok(())
}

fn take_deletes<R: Row>(edits: &mut Vec<Edit<R>>) -> Vec<Edit<R>> {
    edits.extract_if(.., |edit| edit.is_delete()).collect()
}

async fn conflict(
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
