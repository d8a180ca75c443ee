//! Undo: applying a change's inverse, less whatever later changes still need.

use sqlx::AnyConnection;
use store::UserId;

use crate::activity::{self, IS_UNDONE};
use crate::apply::{
    Reversal, accounts_in_use, categories_in_use, check_written, log, next_revision, write,
};
use crate::change::deleted_ids;
use crate::{
    Activity, Applied, ChangeSet, Door, Edit, Error, HomeCurrency, Ledger, Result, Row, import,
    table,
};

const UNDID: &str = "Undid: ";

impl Ledger {
    /// Undoes any change. Undoing an undo makes the change again, as a new one.
    pub async fn undo(&self, user: UserId, change_id: i64, door: Door) -> Result<Applied> {
        self.undo_newest(
            user,
            &format!("id = {change_id}"),
            door,
            Error::NoSuchChange,
        )
        .await
    }

    /// Undoes the latest change that still stands. It never redoes.
    pub async fn undo_latest(&self, user: UserId, door: Door) -> Result<Applied> {
        self.undo_newest(user, &still_standing(), door, Error::NothingToUndo)
            .await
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
        let change = activity::select(&mut tx, user, condition, 1)
            .await?
            .pop()
            .ok_or(if_none)?;
        if change.is_undone {
            return Err(Error::AlreadyUndone);
        }
        let mut inverse = activity::body(&mut tx, user, change.id).await?.inverse();
        inverse.summary = match change.is_undo {
            true => change
                .summary
                .strip_prefix(UNDID)
                .unwrap_or(&change.summary)
                .to_owned(),
            false => format!("{UNDID}{}", change.summary),
        };
        match write_inverse(&mut tx, user, &mut inverse).await {
            Err(Error::Stale { reason, row }) => {
                tx.rollback().await?;
                return Err(self.conflict(user, &change, &reason, row).await?);
            }
            written => written?,
        }
        let reversal = Reversal {
            of: change.id,
            is_undo: !change.is_undo,
        };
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
                if activity::body(&mut connection, user, later.id)
                    .await?
                    .touches(row)
                {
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
    let handover = import::undo::prepare(connection, user, inverse).await?;
    // What the change created goes last, and only if nothing else has come to use it.
    let mut created = ChangeSet {
        accounts: take_deletes(&mut inverse.accounts),
        categories: take_deletes(&mut inverse.categories),
        ..ChangeSet::default()
    };
    let home = take_deletes(&mut inverse.home_currencies);
    let (accounts, categories) = (
        deleted_ids(&created.accounts),
        deleted_ids(&created.categories),
    );
    write(connection, user, inverse).await?;
    let used = accounts_in_use(connection, user, &accounts).await?;
    created.accounts.retain(|edit| !used.contains(&edit.id()));
    let used = categories_in_use(connection, user, &categories).await?;
    created.categories.retain(|edit| !used.contains(&edit.id()));
    write(connection, user, &created).await?;
    inverse.accounts.append(&mut created.accounts);
    inverse.categories.append(&mut created.categories);

    if let [edit] = home.as_slice()
        && table::all::<crate::Account>(connection, user)
            .await?
            .is_empty()
        && table::all::<HomeCurrency>(connection, user).await?.first() == Some(edit.row())
    {
        table::delete::<HomeCurrency>(connection, user, &[edit.id()]).await?;
        inverse.home_currencies = home;
    }
    if let Some(handover) = handover {
        let mut rest = handover.settle(connection, user, inverse).await?;
        write(connection, user, &rest).await?;
        inverse.accounts.append(&mut rest.accounts);
        inverse.imports.append(&mut rest.imports);
    }
    check_written(connection, user, inverse).await
}

fn take_deletes<R: Row>(edits: &mut Vec<Edit<R>>) -> Vec<Edit<R>> {
    edits.extract_if(.., |edit| edit.after.is_none()).collect()
}
