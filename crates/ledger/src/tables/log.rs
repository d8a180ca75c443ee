//! The change log: what was applied, when, and by whom.

use std::collections::HashMap;

use serde::Serialize;
use sqlx::{AssertSqlSafe, FromRow};
use store::UserId;
use strum::{AsRefStr, EnumString};

use super::members::Revision;
use super::reader::{Reader, id_list};
use crate::change::ChangeSet;
use crate::error::{Error, Result};
use crate::ids::{ChangeId, new_id};
use crate::text::{MAX_NOTE_CHARS, clip, tidy};

/// The change that undid the change in `changes`, if any.
const UNDONE_BY: &str = "SELECT later.id FROM changes AS later \
                         WHERE later.ledger_id = changes.ledger_id AND later.reverses = changes.id";

/// Leaves out other members' personal changes. `$3` is the reader's user.
const IS_VISIBLE: &str = "(private_to IS NULL OR private_to = $3)";

/// The way that a change came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    Chat,
    Page,
    Import,
    Cli,
    Mcp,
    Api,
    Sync,
}

/// A change that is now in the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    pub id: ChangeId,
    pub summary: String,
    /// The ledger's revision with it.
    pub revision: Revision,
}

/// One line of the change log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activity {
    pub id: ChangeId,
    pub revision: i64,
    /// Milliseconds since 1970.
    pub created_at: i64,
    /// `None` once that user is deleted.
    pub author: Option<UserId>,
    pub origin: Origin,
    pub summary: String,
    /// Whether it is itself an undo. Undoing one redoes the change.
    pub is_undo: bool,
    pub is_undone: bool,
}

#[derive(FromRow)]
struct ActivityRow {
    id: i64,
    revision: i64,
    created_at: i64,
    author_id: Option<i64>,
    origin: String,
    summary: String,
    is_undo: i64,
    undone_by: Option<i64>,
}

/// Which lines of the log to read.
#[derive(Clone, Copy)]
pub(crate) enum Which {
    WithId(ChangeId),
    BeforeRevision(i64),
    /// Those that are in effect: neither undone nor an undo.
    StandingAfterRevision(i64),
    /// Those in effect that the reader's user made.
    OwnStanding,
}

/// What the log records beside a change set.
pub(crate) struct NewChange {
    pub author: UserId,
    pub origin: Origin,
    pub created_at: i64,
    pub reversal: Option<Reversal>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reversal {
    Undo(ChangeId),
    /// Reverses an undo.
    Redo(ChangeId),
}

impl Reader<'_> {
    /// Newest first. For the next page, pass the last line's `revision` as `before`.
    pub async fn activity(&mut self, before: Option<i64>, limit: usize) -> Result<Vec<Activity>> {
        self.log_lines(Which::BeforeRevision(before.unwrap_or(i64::MAX)), limit)
            .await
    }

    /// What a logged change did.
    pub async fn change(&mut self, id: ChangeId) -> Result<ChangeSet> {
        let sql =
            format!("SELECT body FROM changes WHERE ledger_id = $1 AND id = $2 AND {IS_VISIBLE}");
        let body: Option<Vec<u8>> = sqlx::query_scalar(AssertSqlSafe(sql))
            .bind(self.ledger_id())
            .bind(id.0)
            .bind(self.user_id())
            .fetch_optional(self.connection())
            .await?;
        ChangeSet::from_bytes(&body.ok_or(Error::NoSuchChange)?)
    }

    /// Those of the changes that stand, each with the one whose undoing would take it back: itself,
    /// or its latest redo.
    pub async fn in_effect(&mut self, ids: &[ChangeId]) -> Result<HashMap<ChangeId, ChangeId>> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        // A redo undoes an undo, so each change starts a chain, and an even one ends undone.
        let sql = format!(
            "WITH RECURSIVE chain (origin_id, id) AS ( \
               SELECT id, id FROM changes WHERE ledger_id = $1 AND id IN ({}) \
               UNION ALL SELECT origin_id, changes.id FROM chain \
               JOIN changes ON ledger_id = $1 AND reverses = chain.id) \
             SELECT origin_id, MAX(id) FROM chain GROUP BY origin_id HAVING COUNT(*) % 2 = 1",
            id_list(ids)
        );
        let standing: Vec<(i64, i64)> = sqlx::query_as(AssertSqlSafe(sql))
            .persistent(false)
            .bind(self.ledger_id())
            .fetch_all(self.connection())
            .await?;
        let as_ids = |(origin, latest)| (ChangeId(origin), ChangeId(latest));
        Ok(standing.into_iter().map(as_ids).collect())
    }

    /// The changes that lead from `earlier` to this revision, for [`ChangeSet::from_bytes`].
    /// `None` if the log does not lead there, or they take more than `max_bytes`.
    pub async fn changes_since(
        &mut self,
        earlier: Revision,
        max_bytes: i64,
    ) -> Result<Option<Vec<Vec<u8>>>> {
        #[derive(FromRow)]
        struct Size {
            changes: i64,
            bytes: i64,
        }
        let now = self.revision();
        if now.ledger != earlier.ledger || now.epoch != earlier.epoch {
            return Ok(None);
        }
        let size: Size = sqlx::query_as(
            "SELECT COUNT(*) AS changes, CAST(COALESCE(SUM(length(body)), 0) AS BIGINT) AS bytes \
             FROM changes WHERE ledger_id = $1 AND revision > $2",
        )
        .bind(self.ledger_id())
        .bind(earlier.number)
        .fetch_one(self.connection())
        .await?;
        if size.changes != now.number - earlier.number || size.bytes > max_bytes {
            return Ok(None);
        }
        let sql = format!(
            "SELECT body FROM changes WHERE ledger_id = $1 AND revision > $2 AND {IS_VISIBLE} \
             ORDER BY revision"
        );
        let bodies = sqlx::query_scalar(AssertSqlSafe(sql))
            .bind(self.ledger_id())
            .bind(earlier.number)
            .bind(self.user_id())
            .fetch_all(self.connection())
            .await?;
        Ok(Some(bodies))
    }

    /// Newest first.
    pub(crate) async fn log_lines(&mut self, which: Which, limit: usize) -> Result<Vec<Activity>> {
        let is_standing = format!("is_undo = 0 AND NOT EXISTS ({UNDONE_BY})");
        let (condition, value) = match which {
            Which::WithId(id) => ("id = $2".to_owned(), id.0),
            Which::BeforeRevision(revision) => ("revision < $2".to_owned(), revision),
            Which::StandingAfterRevision(revision) => {
                (format!("revision > $2 AND {is_standing}"), revision)
            }
            Which::OwnStanding => (format!("author_id = $2 AND {is_standing}"), self.user_id()),
        };
        let sql = format!(
            "SELECT id, revision, created_at, author_id, origin, summary, is_undo, ({UNDONE_BY}) AS undone_by \
             FROM changes WHERE ledger_id = $1 AND {condition} AND {IS_VISIBLE} \
             ORDER BY revision DESC LIMIT $4"
        );
        let rows: Vec<ActivityRow> = sqlx::query_as(AssertSqlSafe(sql))
            .bind(self.ledger_id())
            .bind(value)
            .bind(self.user_id())
            .bind(i64::try_from(limit).unwrap_or(i64::MAX))
            .fetch_all(self.connection())
            .await?;
        rows.into_iter().map(Activity::try_from).collect()
    }
}

/// Logs `changes` as the reader's revision.
pub(super) async fn append(
    ledger: &mut Reader<'_>,
    changes: &ChangeSet,
    new: NewChange,
) -> Result<Applied> {
    let applied = Applied {
        id: new_id(),
        summary: clip(&tidy(&changes.summary), MAX_NOTE_CHARS),
        revision: ledger.revision(),
    };
    let reverses = new
        .reversal
        .map(|(Reversal::Undo(id) | Reversal::Redo(id))| id.0);
    let is_undo = matches!(new.reversal, Some(Reversal::Undo(_)));
    sqlx::query(
        "INSERT INTO changes \
         (ledger_id, id, revision, created_at, author_id, origin, summary, reverses, is_undo, body, \
         private_to) \
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
    )
    .bind(ledger.ledger_id())
    .bind(applied.id.0)
    .bind(applied.revision.number)
    .bind(new.created_at)
    .bind(new.author.0)
    .bind(new.origin.as_ref())
    .bind(&applied.summary)
    .bind(reverses)
    .bind(i64::from(is_undo))
    .bind(changes.to_bytes())
    .bind(changes.is_personal().then_some(new.author.0))
    .execute(ledger.connection())
    .await?;
    Ok(applied)
}

impl TryFrom<ActivityRow> for Activity {
    type Error = Error;

    fn try_from(row: ActivityRow) -> Result<Self> {
        Ok(Self {
            id: ChangeId(row.id),
            revision: row.revision,
            created_at: row.created_at,
            author: row.author_id.map(UserId),
            origin: row.origin.parse().map_err(sqlx::Error::decode)?,
            summary: row.summary,
            is_undo: row.is_undo != 0,
            is_undone: row.undone_by.is_some(),
        })
    }
}
