//! The one way that a ledger changes.

use std::collections::{HashMap, HashSet};

use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use store::{Tx, UserId};

use crate::change::{afters, deleted_ids, for_each_kind};
use crate::error::invalid;
use crate::reuse::reusing_existing;
use crate::rows::*;
use crate::table::{self, id_list, words};
use crate::text::{MAX_NOTE_CHARS, clip, tidy};
use crate::{ChangeSet, Edit, Error, Ledger, Result, Row};

/// Bounds the memory used to compare stored rows with `before`s.
const ROWS_PER_COMPARISON: usize = 10_000;

words!(
    /// The way a change came in.
    Door, "A door", {
    Chat = "chat",
    Page = "page",
    Import = "import",
    Cli = "cli",
    Mcp = "mcp",
    Api = "api",
});

/// A change that is now in the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    pub id: i64,
    pub summary: String,
}

/// Two equal revisions of one user's ledger hold the same rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    pub epoch: i64,
    pub number: i64,
}

/// Applies and logs `changes` inside the caller's transaction. After an error nothing of it is
/// left, and `tx` can still be used.
pub async fn apply(tx: &mut Tx, user: UserId, changes: &ChangeSet, door: Door) -> Result<Applied> {
    if changes.is_empty() {
        return Err(invalid!(
            "There is nothing to change: the ledger is already like that."
        ));
    }
    let mut savepoint = Connection::begin(&mut **tx).await?;
    let outcome = async {
        let revision = next_revision(&mut savepoint, user).await?;
        let changes = &*reusing_existing(&mut savepoint, user, changes).await?;
        write(&mut savepoint, user, changes).await?;
        check_written(&mut savepoint, user, changes).await?;
        log(&mut savepoint, user, revision, changes, door, None).await
    }
    .await;
    match outcome {
        Ok(_) => savepoint.commit().await?,
        Err(_) => savepoint.rollback().await?,
    }
    outcome
}

/// Makes every server rebuild its copy of this ledger. Call it after replacing the rows by other
/// means than a change set, as a restore does.
pub async fn start_new_epoch(tx: &mut Tx, user: UserId) -> Result<()> {
    let update = sqlx::query("UPDATE ledgers SET epoch = $2 WHERE user_id = $1");
    update
        .bind(user.0)
        .bind(store::ordered_id())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

impl Ledger {
    /// [`apply`] in a transaction of its own.
    pub async fn apply(&self, user: UserId, changes: &ChangeSet, door: Door) -> Result<Applied> {
        let mut tx = self.store.begin().await?;
        let applied = apply(&mut tx, user, changes, door).await?;
        tx.commit().await?;
        Ok(applied)
    }

    pub async fn revision(&self, user: UserId) -> Result<Revision> {
        revision(&mut *self.store.reader().acquire().await?, user).await
    }
}

pub(crate) async fn revision(connection: &mut AnyConnection, user: UserId) -> Result<Revision> {
    let query = sqlx::query_as("SELECT epoch, revision FROM ledgers WHERE user_id = $1");
    let row = query.bind(user.0).fetch_optional(connection).await?;
    Ok(row
        .map(|(epoch, number)| Revision { epoch, number })
        .unwrap_or_default())
}

/// Also makes this user's other writers wait until the transaction ends.
pub(crate) async fn next_revision(connection: &mut AnyConnection, user: UserId) -> Result<i64> {
    let raise = sqlx::query_scalar(
        "INSERT INTO ledgers (user_id, epoch, revision) VALUES ($1, $2, 1) \
         ON CONFLICT (user_id) DO UPDATE SET revision = ledgers.revision + 1 RETURNING revision",
    );
    let raised: Vec<i64> = raise
        .bind(user.0)
        .bind(store::ordered_id())
        .fetch_all(connection)
        .await?;
    Ok(raised.first().copied().ok_or(sqlx::Error::RowNotFound)?)
}

pub(crate) struct Reversal {
    pub of: i64,
    pub is_undo: bool,
}

pub(crate) async fn log(
    connection: &mut AnyConnection,
    user: UserId,
    revision: i64,
    changes: &ChangeSet,
    door: Door,
    reversal: Option<Reversal>,
) -> Result<Applied> {
    let (id, summary) = (
        store::ordered_id(),
        clip(&tidy(&changes.summary), MAX_NOTE_CHARS),
    );
    sqlx::query(
        "INSERT INTO changes (user_id, id, revision, created_at, door, summary, reverses, is_undo, body) \
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(user.0)
    .bind(id)
    .bind(revision)
    .bind(jiff::Timestamp::now().as_millisecond())
    .bind(door.as_str())
    .bind(&summary)
    .bind(reversal.as_ref().map(|reversal| reversal.of))
    .bind(i64::from(reversal.is_some_and(|reversal| reversal.is_undo)))
    .bind(changes.to_bytes())
    .execute(connection)
    .await?;
    Ok(Applied { id, summary })
}

/// Replaces each `before` with its `after`. [`check_written`] must follow.
pub(crate) async fn write(
    connection: &mut AnyConnection,
    user: UserId,
    changes: &ChangeSet,
) -> Result<()> {
    for_each_kind!(edits in &changes => write_rows(connection, user, edits).await?);
    Ok(())
}

/// Checks what must hold between rows.
pub(crate) async fn check_written(
    connection: &mut AnyConnection,
    user: UserId,
    changes: &ChangeSet,
) -> Result<()> {
    for_each_kind!(edits in &changes => check_unique(connection, user, edits).await?);
    check_references(connection, user, changes).await?;
    if !changes.memories.is_empty()
        && table::all::<Memory>(connection, user).await?.len() > MAX_MEMORIES
    {
        return Err(Error::Stale {
            reason: "the list of memories is full".into(),
            row: None,
        });
    }
    Ok(())
}

fn stale<R: Row>(id: i64, what_happened: &str) -> Error {
    let noun = R::NOUNS.0;
    let article = if noun.starts_with(['a', 'i']) {
        "an"
    } else {
        "a"
    };
    Error::Stale {
        reason: format!("{article} {noun} {what_happened}"),
        row: Some((R::TABLE, id)),
    }
}

async fn write_rows<R: Checked>(
    connection: &mut AnyConnection,
    user: UserId,
    edits: &[Edit<R>],
) -> Result<()> {
    let rows = afters(edits);
    rows.iter().try_for_each(|row| row.check())?;
    for chunk in edits.chunks(ROWS_PER_COMPARISON) {
        let befores: Vec<&R> = chunk
            .iter()
            .filter_map(|edit| edit.before.as_deref())
            .collect();
        let ids: Vec<i64> = befores.iter().map(|row| row.id()).collect();
        let stored = table::by_ids::<R>(connection, user, &ids).await?;
        let stored: HashMap<i64, &R> = stored.iter().map(|row| (row.id(), row)).collect();
        if let Some(row) = befores
            .iter()
            .find(|row| stored.get(&row.id()) != Some(row))
        {
            return Err(stale::<R>(row.id(), "has been changed or deleted"));
        }
        table::delete::<R>(connection, user, &ids).await?;
    }
    match table::insert(connection, user, &rows).await {
        Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
            let reason = format!("this would add the same {} twice", R::NOUNS.0);
            Err(Error::Stale { reason, row: None })
        }
        inserted => Ok(inserted?),
    }
}

async fn check_unique<R: Checked>(
    connection: &mut AnyConnection,
    user: UserId,
    edits: &[Edit<R>],
) -> Result<()> {
    let rows = afters(edits);
    let keys: HashMap<String, i64> = rows
        .iter()
        .filter_map(|row| Some((row.unique_key()?, row.id())))
        .collect();
    if !keys.is_empty() {
        for row in table::all::<R>(connection, user).await? {
            if row
                .unique_key()
                .and_then(|key| keys.get(&key))
                .is_some_and(|id| *id != row.id())
            {
                return Err(stale::<R>(row.id(), "like this one now exists"));
            }
        }
    }
    Ok(())
}

async fn check_references(
    connection: &mut AnyConnection,
    user: UserId,
    changes: &ChangeSet,
) -> Result<()> {
    let transactions = afters(&changes.transactions);
    let accounts = transactions.iter().map(|row| row.account_id).collect();
    let mut categories: HashSet<i64> = transactions
        .iter()
        .flat_map(|row| row.category_ids())
        .collect();
    categories.extend(
        afters(&changes.rules)
            .iter()
            .filter_map(|rule| rule.category_id),
    );
    categories.extend(
        afters(&changes.budgets)
            .iter()
            .map(|budget| budget.category_id),
    );
    check_exist::<Account>(connection, user, accounts).await?;
    check_exist::<Category>(connection, user, categories).await?;

    let used = accounts_in_use(connection, user, &deleted_ids(&changes.accounts)).await?;
    if let Some(id) = used.into_iter().next() {
        return Err(stale::<Account>(id, "that this deletes is still in use"));
    }
    let used = categories_in_use(connection, user, &deleted_ids(&changes.categories)).await?;
    if let Some(id) = used.into_iter().next() {
        return Err(stale::<Category>(id, "that this deletes is still in use"));
    }
    Ok(())
}

async fn check_exist<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    mut ids: HashSet<i64>,
) -> Result<()> {
    if !ids.is_empty() {
        for row in table::all::<R>(connection, user).await? {
            ids.remove(&row.id());
        }
    }
    ids.into_iter().next().map_or(Ok(()), |id| {
        Err(stale::<R>(id, "that this uses has been deleted"))
    })
}

pub(crate) async fn accounts_in_use(
    connection: &mut AnyConnection,
    user: UserId,
    ids: &[i64],
) -> Result<HashSet<i64>> {
    values_in_use(connection, user, Transaction::TABLE, "account_id", ids).await
}

pub(crate) async fn categories_in_use(
    connection: &mut AnyConnection,
    user: UserId,
    ids: &[i64],
) -> Result<HashSet<i64>> {
    let mut used = HashSet::new();
    if ids.is_empty() {
        return Ok(used);
    }
    for table in [Transaction::TABLE, Rule::TABLE, Budget::TABLE] {
        used.extend(values_in_use(connection, user, table, "category_id", ids).await?);
    }
    for split in table::select::<Transaction>(connection, user, "parts IS NOT NULL").await? {
        used.extend(split.category_ids().filter(|id| ids.contains(id)));
    }
    Ok(used)
}

async fn values_in_use(
    connection: &mut AnyConnection,
    user: UserId,
    table: &str,
    column: &str,
    ids: &[i64],
) -> Result<HashSet<i64>> {
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let ids = id_list(ids);
    let sql =
        format!("SELECT DISTINCT {column} FROM {table} WHERE user_id = $1 AND {column} IN ({ids})");
    let query = sqlx::query_scalar::<_, i64>(AssertSqlSafe(sql))
        .persistent(false)
        .bind(user.0);
    Ok(query.fetch_all(connection).await?.into_iter().collect())
}
