//! Reading the change log.

use std::collections::HashSet;

use sqlx::{AnyConnection, AssertSqlSafe};
use store::UserId;

use crate::table::id_list;
use crate::{ChangeSet, Door, Error, Ledger, Result};

/// One line of the change log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activity {
    pub id: i64,
    pub revision: i64,
    /// Milliseconds since 1970.
    pub created_at: i64,
    pub door: Door,
    pub summary: String,
    /// Whether it is itself an undo. Undoing one redoes the change.
    pub is_undo: bool,
    pub is_undone: bool,
}

/// A condition on the change `c`.
pub(crate) const IS_UNDONE: &str =
    "EXISTS (SELECT 1 FROM changes u WHERE u.user_id = c.user_id AND u.reverses = c.id)";

impl Ledger {
    /// Newest first. For the next page, pass the last line's `revision` as `before`.
    pub async fn activity(
        &self,
        user: UserId,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Vec<Activity>> {
        let condition = format!("revision < {}", before.unwrap_or(i64::MAX));
        select(
            &mut *self.store.reader().acquire().await?,
            user,
            &condition,
            limit,
        )
        .await
    }

    /// Those of the changes that have been undone.
    pub async fn undone(&self, user: UserId, ids: &[i64]) -> Result<HashSet<i64>> {
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let sql = format!(
            "SELECT reverses FROM changes WHERE user_id = $1 AND reverses IN ({})",
            id_list(ids)
        );
        let query = sqlx::query_scalar::<_, i64>(AssertSqlSafe(sql))
            .persistent(false)
            .bind(user.0);
        Ok(query
            .fetch_all(self.store.reader())
            .await?
            .into_iter()
            .collect())
    }

    /// What a logged change did.
    pub async fn change(&self, user: UserId, id: i64) -> Result<ChangeSet> {
        body(&mut *self.store.reader().acquire().await?, user, id).await
    }
}

/// Newest first. `condition` must hold no user's text.
pub(crate) async fn select(
    connection: &mut AnyConnection,
    user: UserId,
    condition: &str,
    limit: usize,
) -> Result<Vec<Activity>> {
    let sql = format!(
        "SELECT id, revision, created_at, door, summary, is_undo, \
         CAST(CASE WHEN {IS_UNDONE} THEN 1 ELSE 0 END AS BIGINT) \
         FROM changes c WHERE user_id = $1 AND {condition} ORDER BY revision DESC LIMIT $2"
    );
    let query = sqlx::query_as(AssertSqlSafe(sql))
        .persistent(false)
        .bind(user.0);
    let rows: Vec<(i64, i64, i64, String, String, i64, i64)> = query
        .bind(i64::try_from(limit).unwrap_or(i64::MAX))
        .fetch_all(connection)
        .await?;
    rows.into_iter()
        .map(
            |(id, revision, created_at, door, summary, is_undo, is_undone)| {
                let (is_undo, is_undone) = (is_undo != 0, is_undone != 0);
                Ok(Activity {
                    id,
                    revision,
                    created_at,
                    door: door.parse()?,
                    summary,
                    is_undo,
                    is_undone,
                })
            },
        )
        .collect()
}

pub(crate) async fn body(
    connection: &mut AnyConnection,
    user: UserId,
    id: i64,
) -> Result<ChangeSet> {
    let query = sqlx::query_scalar("SELECT body FROM changes WHERE user_id = $1 AND id = $2");
    let bytes: Option<Vec<u8>> = query
        .bind(user.0)
        .bind(id)
        .fetch_optional(connection)
        .await?;
    ChangeSet::from_bytes(&bytes.ok_or(Error::NoSuchChange)?)
}
