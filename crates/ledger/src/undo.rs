//! Undo: applying a change's inverse, less whatever later changes still need.

use std::collections::HashSet;

use sqlx::AnyConnection;
use store::UserId;

use crate::activity::{self, IS_UNDONE};
use crate::apply::{
    Reversal, accounts_in_use, categories_in_use, check_written, log, next_revision, write,
};
use crate::change::deleted_ids;
use crate::{
    Activity, Applied, ChangeSet, Door, Edit, Error, HomeCurrency, Import, Ledger, Result, Row,
    Transaction, table,
};

const UNDID: &str = "Undid: ";

impl Ledger {
    /// Undoes any change. Undoing an undo makes the change again, as a new one.
    pub async fn undo(&self, user: UserId, change_id: i64, door: Door) -> Result<Applied> {
        self.undo_newest(user, &format!("id = {change_id}"), door, Error::NoSuchChange).await
    }

    /// Undoes the latest change that still stands. It never redoes.
    pub async fn undo_latest(&self, user: UserId, door: Door) -> Result<Applied> {
        self.undo_newest(user, &still_standing(), door, Error::NothingToUndo).await
    }

    async fn undo_newest(
        &self,
        user: UserId,
        condition: &str,
        door: Door,
        if_none: Error,
    ) -> Result<Applied> {
        let mut tx = self.store.begin().await?;
        let revision = next_revision(&mut tx, user).await?;
        let change = activity::select(&mut tx, user, condition, 1).await?.pop().ok_or(if_none)?;
        if change.is_undone {
            return Err(Error::AlreadyUndone);
        }
        let mut inverse = activity::body(&mut tx, user, change.id).await?.inverse();
        inverse.summary = match change.is_undo {
            true => change.summary.strip_prefix(UNDID).unwrap_or(&change.summary).to_owned(),
            false => format!("{UNDID}{}", change.summary),
        };
        match write_inverse(&mut tx, user, &mut inverse).await {
            Err(Error::Stale { reason, row }) => {
                tx.rollback().await?;
                return Err(self.conflict(user, &change, &reason, row).await?);
            }
            written => written?,
        }
        let reversal = Reversal { of: change.id, is_undo: !change.is_undo };
        let applied = log(&mut tx, user, revision, &inverse, door, Some(reversal)).await?;
        tx.commit().await?;
        Ok(applied)
    }

    /// Names the latest change that touched the row in the way.
    async fn conflict(
        &self,
        user: UserId,
        change: &Activity,
        reason: &str,
        row: Option<(&'static str, i64)>,
    ) -> Result<Error> {
        let mut advice = String::new();
        if let Some(row) = row {
            let mut connection = self.store.reader().acquire().await?;
            let condition = format!("revision > {} AND {}", change.revision, still_standing());
            for later in activity::select(&mut connection, user, &condition, usize::MAX).await? {
                if activity::body(&mut connection, user, later.id).await?.touches(row) {
                    advice = format!(" Undo the later change “{}” first.", later.summary);
                    break;
                }
            }
        }
        Ok(Error::Conflict(format!(
            "This cannot be undone: {reason}. Nothing was changed.{advice}"
        )))
    }
}

fn still_standing() -> String {
    format!("is_undo = 0 AND NOT {IS_UNDONE}")
}

/// Leaves in `inverse` exactly what was written.
async fn write_inverse(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
) -> Result<()> {
    if inverse.imports.iter().any(|edit| edit.after.is_none()) {
        share_with_other_imports(connection, user, inverse).await?;
        unlink_survivors(connection, user, inverse).await?;
    }
    // What the change created goes last, and only if nothing else has come to use it.
    let mut created = ChangeSet {
        accounts: take_deletes(&mut inverse.accounts),
        categories: take_deletes(&mut inverse.categories),
        ..ChangeSet::default()
    };
    let home = take_deletes(&mut inverse.home_currencies);
    let (accounts, categories) = (deleted_ids(&created.accounts), deleted_ids(&created.categories));
    write(connection, user, inverse).await?;
    let used = accounts_in_use(connection, user, &accounts).await?;
    created.accounts.retain(|edit| !used.contains(&edit.id()));
    let used = categories_in_use(connection, user, &categories).await?;
    created.categories.retain(|edit| !used.contains(&edit.id()));
    write(connection, user, &created).await?;
    inverse.accounts.append(&mut created.accounts);
    inverse.categories.append(&mut created.categories);

    if let [edit] = home.as_slice()
        && table::all::<crate::Account>(connection, user).await?.is_empty()
        && table::all::<HomeCurrency>(connection, user).await?.first() == Some(edit.row())
    {
        table::delete::<HomeCurrency>(connection, user, &[edit.id()]).await?;
        inverse.home_currencies = home;
    }
    check_written(connection, user, inverse).await
}

fn take_deletes<R: Row>(edits: &mut Vec<Edit<R>>) -> Vec<Edit<R>> {
    edits.extract_if(.., |edit| edit.after.is_none()).collect()
}

/// A row goes with the last import that contains it. Until then another import inherits it.
async fn share_with_other_imports(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
) -> Result<()> {
    let undone_ids = deleted_ids(&inverse.imports);
    let imports = table::all::<Import>(connection, user).await?;
    let (undone, others): (Vec<_>, Vec<_>) =
        imports.into_iter().partition(|import| undone_ids.contains(&import.id));
    let mut inherited: HashSet<i64> =
        undone.iter().flat_map(|import| &import.inherited).copied().collect();
    let mut leaving: HashSet<i64> = deleted_ids(&inverse.transactions).into_iter().collect();
    leaving.extend(&inherited);

    inverse.imports = undone.into_iter().map(|import| Edit::new(Some(import), None)).collect();
    for other in others {
        let mut heir = other.clone();
        heir.inherited.extend(other.contained.iter().filter(|id| leaving.remove(id)));
        if heir != other {
            inverse.imports.push(Edit::new(Some(other), Some(heir)));
        }
    }
    inherited.retain(|id| leaving.contains(id));
    inverse.transactions.retain(|edit| match edit.after {
        None => leaving.contains(&edit.id()),
        Some(_) => !inherited.contains(&edit.id()),
    });
    let inherited: Vec<i64> = inherited.into_iter().collect();
    let rows = table::by_ids::<Transaction>(connection, user, &inherited).await?;
    inverse.transactions.extend(rows.into_iter().map(|row| Edit::new(Some(row), None)));
    Ok(())
}

/// A transfer that stays must not point at a side that goes.
async fn unlink_survivors(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
) -> Result<()> {
    let edits = &mut inverse.transactions;
    let touched: HashSet<i64> = edits.iter().map(Edit::id).collect();
    let deleted: HashSet<i64> = deleted_ids(edits).into_iter().collect();
    let survivors: Vec<i64> = edits
        .iter()
        .filter(|edit| edit.after.is_none())
        .filter_map(|edit| edit.row().counterpart_id.filter(|id| !touched.contains(id)))
        .collect();
    for row in table::by_ids::<Transaction>(connection, user, &survivors).await? {
        edits.push(Edit::new(Some(row.clone()), Some(row)));
    }
    for row in edits.iter_mut().filter_map(|edit| edit.after.as_mut()) {
        row.counterpart_id.take_if(|id| deleted.contains(id));
    }
    Ok(())
}
