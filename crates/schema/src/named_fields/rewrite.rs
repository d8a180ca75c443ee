//! Rewrites each stored value, one row at a time, so that memory holds only the largest.

use std::io::BufWriter;

use futures::future::BoxFuture;
use lz4_flex::frame::FrameEncoder;
use serde::Serialize;
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, FromRow};

use super::budgets::BudgetScopes;
use super::cards::with_typed_cells;
use super::format_4::{ChangeSet, ImportContents};

/// The first byte of a change set that is stored by position.
const POSITIONAL: u8 = 1;
/// The first byte of CBOR in an LZ4 frame.
const NAMED: u8 = 2;

pub(crate) fn migrate(connection: &mut AnyConnection) -> BoxFuture<'_, sqlx::Result<()>> {
    Box::pin(async move {
        let mut scopes = BudgetScopes::guess(connection).await?;
        scopes.store(connection).await?;
        let named_change = |body: &[u8]| named_change_set(body, &mut scopes);
        rewrite_column(connection, "changes", "body", named_change).await?;
        rewrite_column(connection, "imports", "contents", named_import).await?;
        rewrite_approvals(connection, &mut scopes).await
    })
}

async fn rewrite_column(
    connection: &mut AnyConnection,
    table: &str,
    column: &str,
    mut convert: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) -> sqlx::Result<()> {
    #[derive(FromRow)]
    struct Key {
        ledger_id: i64,
        id: i64,
    }
    // A change comes before the one that undoes it.
    let list = format!("SELECT ledger_id, id FROM {table} ORDER BY ledger_id, id");
    let select = format!("SELECT {column} FROM {table} WHERE ledger_id = $1 AND id = $2");
    let update = format!("UPDATE {table} SET {column} = $3 WHERE ledger_id = $1 AND id = $2");

    let keys: Vec<Key> = sqlx::query_as(AssertSqlSafe(list))
        .fetch_all(&mut *connection)
        .await?;
    for key in keys {
        let old: Vec<u8> = sqlx::query_scalar(AssertSqlSafe(select.as_str()))
            .bind(key.ledger_id)
            .bind(key.id)
            .fetch_one(&mut *connection)
            .await?;
        // One damaged row, which format 4 could not read either, must not lock everyone out.
        let Some(new) = convert(&old) else {
            tracing::warn!(table, id = key.id, "left a damaged row as it was");
            continue;
        };
        sqlx::query(AssertSqlSafe(update.as_str()))
            .bind(key.ledger_id)
            .bind(key.id)
            .bind(new)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

async fn rewrite_approvals(
    connection: &mut AnyConnection,
    scopes: &mut BudgetScopes,
) -> sqlx::Result<()> {
    #[derive(FromRow)]
    struct Approval {
        card: String,
        payload: Vec<u8>,
    }
    let ids: Vec<String> = sqlx::query_scalar("SELECT id FROM approvals")
        .fetch_all(&mut *connection)
        .await?;
    for id in ids {
        let old: Approval = sqlx::query_as("SELECT card, payload FROM approvals WHERE id = $1")
            .bind(&id)
            .fetch_one(&mut *connection)
            .await?;
        // Any other payload is a JSON object, which has its names already.
        let payload = named_change_set(&old.payload, scopes)
            .or_else(|| named_document(&old.payload))
            .unwrap_or(old.payload);
        let card = with_typed_cells(&old.card).unwrap_or(old.card);
        sqlx::query("UPDATE approvals SET card = $2, payload = $3 WHERE id = $1")
            .bind(&id)
            .bind(card)
            .bind(payload)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

fn named_change_set(stored: &[u8], scopes: &mut BudgetScopes) -> Option<Vec<u8>> {
    let mut changes: ChangeSet = postcard::from_bytes(stored.strip_prefix(&[POSITIONAL])?).ok()?;
    scopes.give_to(&mut changes);
    named(&changes)
}

fn named_import(stored: &[u8]) -> Option<Vec<u8>> {
    named(&postcard::from_bytes::<ImportContents>(stored).ok()?)
}

/// The payload of `log_document`, which alone was a JSON list.
fn named_document(stored: &[u8]) -> Option<Vec<u8>> {
    let (call, shown): (Value, Value) = serde_json::from_slice(stored).ok()?;
    serde_json::to_vec(&json!({ "call": call, "shown": shown })).ok()
}

fn named(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut compressor = FrameEncoder::new(vec![NAMED]);
    cbor4ii::serde::to_writer(BufWriter::new(&mut compressor), value).ok()?;
    compressor.finish().ok()
}
