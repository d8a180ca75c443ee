//! Fills `imported_filings` from the change log, which alone tells what imports did to a row of
//! format 4 and what the user did. It reads the log once, so that nothing has to again.
//!
//! It uses none of today's types, so it does the same whatever they become.

use std::collections::HashMap;
use std::io::BufReader;

use futures::TryStreamExt;
use futures::future::BoxFuture;
use lz4_flex::frame::FrameDecoder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sqlx::AnyConnection;
use store::Cell;

const COLUMNS: [&str; 6] = [
    "ledger_id",
    "transaction_id",
    "kind",
    "counterpart_id",
    "category_id",
    "category_name",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChangeSet {
    categories: Vec<Edit<Category>>,
    transactions: Vec<Edit<Transaction>>,
    imports: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Edit<R> {
    before: Option<R>,
    after: Option<R>,
}

#[derive(Deserialize)]
struct Category {
    id: i64,
    name: String,
}

#[derive(Deserialize, PartialEq)]
struct Transaction {
    id: i64,
    kind: String,
    counterpart_id: Option<i64>,
    category_id: Option<i64>,
}

/// One ledger, as far as its log has been read.
#[derive(Default)]
struct Replay {
    category_names: HashMap<i64, String>,
    /// Each with its category's name.
    imported: HashMap<i64, (Transaction, String)>,
}

pub(crate) fn migrate(connection: &mut AnyConnection) -> BoxFuture<'_, sqlx::Result<()>> {
    Box::pin(async move {
        let ledgers: Vec<i64> = sqlx::query_scalar("SELECT id FROM ledgers")
            .fetch_all(&mut *connection)
            .await?;
        for ledger in ledgers {
            let rows = replay(connection, ledger).await?.into_rows(ledger);
            store::insert_rows(connection, "imported_filings", &COLUMNS, rows).await?;
        }
        Ok(())
    })
}

async fn replay(connection: &mut AnyConnection, ledger: i64) -> sqlx::Result<Replay> {
    let sql = "SELECT body FROM changes WHERE ledger_id = $1 ORDER BY revision";
    let mut bodies = sqlx::query_scalar::<_, Vec<u8>>(sql)
        .bind(ledger)
        .fetch(connection);
    let mut replay = Replay::default();
    while let Some(body) = bodies.try_next().await? {
        // The rows of a damaged import get no filing, and so count as the user's.
        replay.follow(decode(&body).unwrap_or_default());
    }
    Ok(replay)
}

/// The first byte names the encoding, which is CBOR in an LZ4 frame.
fn decode(body: &[u8]) -> Option<ChangeSet> {
    cbor4ii::serde::from_reader(BufReader::new(FrameDecoder::new(body.get(1..)?))).ok()
}

impl Replay {
    fn follow(&mut self, changes: ChangeSet) {
        for category in changes.categories.into_iter().filter_map(|edit| edit.after) {
            self.category_names.insert(category.id, category.name);
        }
        // Only an import, its undo and its redo touch an import's record.
        if changes.imports.is_empty() {
            return;
        }
        for edit in changes.transactions {
            let was_as_imported = edit.before.is_none_or(|before| {
                let known = self.imported.get(&before.id);
                known.is_some_and(|(row, _)| *row == before)
            });
            if let Some(row) = edit.after.filter(|_| was_as_imported) {
                let name = row.category_id.and_then(|id| self.category_names.get(&id));
                let name = name.cloned().unwrap_or_default();
                self.imported.insert(row.id, (row, name));
            }
        }
    }

    fn into_rows(self, ledger: i64) -> Vec<Vec<Cell<'static>>> {
        let cells = |(row, category_name): (Transaction, String)| {
            vec![
                ledger.into(),
                row.id.into(),
                row.kind.into(),
                row.counterpart_id.into(),
                row.category_id.into(),
                category_name.into(),
            ]
        };
        self.imported.into_values().map(cells).collect()
    }
}
