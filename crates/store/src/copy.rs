//! Copies every table from one database to another. Tables are discovered, never listed.

use std::borrow::Cow;
use std::path::Path;

use futures::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use crate::{Cell, Result, Store, insert_rows};

/// How much is held in memory between two writes.
const BATCH_BYTES: usize = 4 << 20;

/// Each table with its columns, after the tables that it refers to.
const COLUMNS: &str = "
    WITH RECURSIVE depths (name, depth) AS (
        SELECT name, 0 FROM sqlite_master
        WHERE type = 'table' AND name <> 'migrations' AND name NOT GLOB 'sqlite_*'
        UNION
        SELECT child.name, depth + 1
        FROM depths, sqlite_master AS child, pragma_foreign_key_list(child.name) AS reference
        WHERE reference.\"table\" = depths.name AND child.name <> depths.name AND depth < 20
    ), tables AS (SELECT name, MAX(depth) AS depth FROM depths GROUP BY name)
    SELECT tables.name, columns.name, upper(columns.type)
    FROM tables, pragma_table_info(tables.name) AS columns ORDER BY depth, tables.name, cid";

pub(crate) struct Table {
    pub name: String,
    /// Each column's name and type.
    columns: Vec<(String, String)>,
}

impl Store {
    /// Only for SQLite, which is always one end of a copy.
    pub(crate) async fn tables(&self) -> sqlx::Result<Vec<Table>> {
        let columns: Vec<(String, String, String)> =
            sqlx::query_as(COLUMNS).fetch_all(&self.readers).await?;
        let tables = columns
            .chunk_by(|one, next| one.0 == next.0)
            .map(|columns| Table {
                name: quoted(&columns[0].0),
                columns: columns
                    .iter()
                    .map(|(_, name, kind)| (quoted(name), kind.clone()))
                    .collect(),
            });
        Ok(tables.collect())
    }

    /// Writes the database as it is at one moment into an empty file, as an SQLite database.
    pub(crate) async fn copy_to(&self, path: &Path) -> Result<()> {
        if !self.is_shared() {
            let vacuum = sqlx::query("VACUUM INTO $1").bind(path.to_string_lossy().into_owned());
            vacuum.execute(&self.readers).await?;
            return Ok(());
        }
        let copy = Box::pin(Self::sqlite(path)).await?;
        let (tables, mut tx) = (copy.tables().await?, copy.begin().await?);
        copy_rows(&tables, &mut *self.snapshot().await?, &mut tx).await?;
        tx.commit().await?;
        // Leaving WAL mode moves every row into the one file, and reports a full disk.
        copy.readers.close().await;
        sqlx::query("PRAGMA journal_mode = DELETE")
            .execute(&copy.writers)
            .await?;
        copy.close().await;
        Ok(())
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(crate) async fn copy_rows(
    tables: &[Table],
    from: &mut AnyConnection,
    to: &mut AnyConnection,
) -> sqlx::Result<()> {
    let allows_nul = to.backend_name() == "SQLite";
    for table in tables {
        let columns: Vec<&str> = table
            .columns
            .iter()
            .map(|(name, _)| name.as_str())
            .collect();
        let select = format!("SELECT {} FROM {}", columns.join(", "), table.name);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for part in table.parts(from).await? {
            let mut rows = sqlx::query(AssertSqlSafe(format!("{select} {part}"))).fetch(&mut *from);
            while let Some(row) = rows.try_next().await? {
                let cells = table.cells(&row, allows_nul)?;
                bytes += cells.iter().map(size).sum::<usize>();
                batch.push(cells);
                if bytes >= BATCH_BYTES {
                    insert_rows(to, &table.name, &columns, std::mem::take(&mut batch)).await?;
                    bytes = 0;
                }
            }
        }
        insert_rows(to, &table.name, &columns, batch).await?;
    }
    Ok(())
}

impl Table {
    /// Conditions that together select every row. sqlx reads fifty SQLite rows ahead, which is too
    /// many where each can hold a whole file.
    async fn parts(&self, from: &mut AnyConnection) -> sqlx::Result<Vec<String>> {
        if from.backend_name() != "SQLite" || self.columns.iter().all(|(_, kind)| kind != "BYTEA") {
            return Ok(vec![String::new()]);
        }
        let each_row = format!(
            "SELECT 'WHERE rowid = ' || rowid FROM {} ORDER BY rowid",
            self.name
        );
        sqlx::query_scalar(AssertSqlSafe(each_row))
            .fetch_all(from)
            .await
    }

    fn cells(&self, row: &AnyRow, allows_nul: bool) -> sqlx::Result<Vec<Cell<'static>>> {
        let storable = |text: String| {
            if allows_nul {
                text
            } else {
                text.replace('\0', " ")
            }
        };
        let cells = self.columns.iter().enumerate().map(|(index, (_, kind))| {
            Ok(match kind.as_str() {
                "BIGINT" => Cell::Integer(row.try_get(index)?),
                "BYTEA" => Cell::Bytes(row.try_get::<Option<Vec<u8>>, _>(index)?.map(Cow::from)),
                _ => Cell::Text(
                    row.try_get::<Option<_>, _>(index)?
                        .map(storable)
                        .map(Cow::from),
                ),
            })
        });
        cells.collect()
    }
}

fn size(cell: &Cell) -> usize {
    size_of::<Cell>()
        + match cell {
            Cell::Text(Some(text)) => text.len(),
            Cell::Bytes(Some(bytes)) => bytes.len(),
            _ => 0,
        }
}
