//! Which ledger is a user's, and its revision.

use sqlx::{AnyConnection, FromRow};
use store::UserId;

use crate::ids::{LedgerId, new_id};

/// Two equal revisions hold the same rows. The default is that of a user with no ledger yet,
/// whose id no row has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRow)]
pub struct Revision {
    #[sqlx(try_from = "i64")]
    pub ledger: LedgerId,
    /// Changes when the rows are replaced by other means than a change set, as in a restore.
    pub epoch: i64,
    /// How many changes there have been.
    pub number: i64,
}

impl Default for Revision {
    fn default() -> Self {
        Self {
            ledger: LedgerId(0),
            epoch: 0,
            number: 0,
        }
    }
}

impl Revision {
    /// Whether exactly one change leads from `earlier` to this.
    pub fn follows(self, earlier: Self) -> bool {
        let is_first_change = earlier.number == 0;
        self.number == earlier.number + 1 && (is_first_change || self.epoch == earlier.epoch)
    }
}

pub(super) async fn revision(
    connection: &mut AnyConnection,
    user: UserId,
) -> sqlx::Result<Revision> {
    let found = sqlx::query_as(
        "SELECT id AS ledger, epoch, revision AS number FROM ledgers \
         WHERE id = (SELECT ledger_id FROM ledger_members WHERE user_id = $1)",
    )
    .bind(user.0)
    .fetch_optional(connection)
    .await?;
    Ok(found.unwrap_or_default())
}

/// Of the ledger that is the user's alone, while they are a member of another.
pub(super) async fn set_aside(
    connection: &mut AnyConnection,
    user: UserId,
) -> sqlx::Result<Option<Revision>> {
    sqlx::query_as(
        "SELECT id AS ledger, epoch, revision AS number FROM ledgers \
         WHERE user_id = $1 AND id <> (SELECT ledger_id FROM ledger_members WHERE user_id = $1)",
    )
    .bind(user.0)
    .fetch_optional(connection)
    .await
}

/// Raises the revision, which also makes the ledger's other writers wait until the transaction
/// ends. A user's first change creates their ledger.
pub(super) async fn next_revision(
    connection: &mut AnyConnection,
    user: UserId,
) -> sqlx::Result<Revision> {
    if let Some(revision) = raise_revision(connection, user).await? {
        return Ok(revision);
    }
    create_ledger(connection, user).await?;
    raise_revision(connection, user)
        .await?
        .ok_or(sqlx::Error::RowNotFound)
}

/// Makes the ledger's other writers wait until the transaction ends, and changes nothing.
pub(crate) async fn lock_ledger(connection: &mut AnyConnection, user: UserId) -> sqlx::Result<()> {
    if revision(connection, user).await? == Revision::default() {
        create_ledger(connection, user).await?;
    }
    sqlx::query(
        "UPDATE ledgers SET revision = revision \
         WHERE id = (SELECT ledger_id FROM ledger_members WHERE user_id = $1)",
    )
    .bind(user.0)
    .execute(connection)
    .await?;
    Ok(())
}

async fn raise_revision(
    connection: &mut AnyConnection,
    user: UserId,
) -> sqlx::Result<Option<Revision>> {
    let mut raised = sqlx::query_as(
        "UPDATE ledgers SET revision = revision + 1 \
         WHERE id = (SELECT ledger_id FROM ledger_members WHERE user_id = $1) \
         RETURNING id AS ledger, epoch, revision AS number",
    )
    .bind(user.0)
    .fetch_all(connection)
    .await?;
    Ok(raised.pop())
}

/// Of two callers at once, one creates it and both find it.
async fn create_ledger(connection: &mut AnyConnection, user: UserId) -> sqlx::Result<()> {
    sqlx::query("INSERT INTO ledgers (id, user_id, epoch, revision) VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING")
        .bind(new_id::<LedgerId>().0)
        .bind(user.0)
        .bind(store::ordered_id())
        .execute(&mut *connection)
        .await?;
    sqlx::query(
        "INSERT INTO ledger_members (user_id, ledger_id) \
         SELECT user_id, id FROM ledgers WHERE user_id = $1 ON CONFLICT DO NOTHING",
    )
    .bind(user.0)
    .execute(connection)
    .await?;
    Ok(())
}

/// For every ledger.
pub(crate) async fn set_new_epoch(connection: &mut AnyConnection) -> sqlx::Result<()> {
    sqlx::query("UPDATE ledgers SET epoch = $1")
        .bind(store::ordered_id())
        .execute(connection)
        .await?;
    Ok(())
}
