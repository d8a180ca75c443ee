//! Copies every table from one database to another. Tables are discovered, never listed.

use std::borrow::Cow;

use futures::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, FromRow, Row};

use crate::bulk::{Cell, insert_rows, is_sqlite};

/// How much is held in memory between two writes.
const BATCH_BYTES: usize = 4 << 20;

/// Every column, with each table after the tables that it refers to.
const ALL_COLUMNS: &str = "
    WITH RECURSIVE depths (name, depth) AS (
        SELECT name, 0 FROM sqlite_master
        WHERE type = 'table' AND name <> 'migrations' AND name NOT GLOB 'sqlite_*'
        UNION
        SELECT child.name, depth + 1
        FROM depths, sqlite_master AS child, pragma_foreign_key_list(child.name) AS reference
        WHERE reference.\"table\" = depths.name AND child.name <> depths.name AND depth < 20
    ), tables AS (SELECT name, MAX(depth) AS depth FROM depths GROUP BY name)
    SELECT tables.name AS table_name, columns.name AS name, upper(columns.type) AS sql_type
    FROM tables, pragma_table_info(tables.name) AS columns ORDER BY depth, tables.name, cid";

pub(crate) struct Table {
    /// Quoted for SQL.
    pub name: String,
    columns: Vec<Column>,
}

#[derive(Clone, FromRow)]
struct Column {
    table_name: String,
    name: String,
    sql_type: String,
}

/// Asks SQLite, which is always one end of a copy.
pub(crate) async fn tables(sqlite: &AnyPool) -> sqlx::Result<Vec<Table>> {
    let columns: Vec<Column> = sqlx::query_as(ALL_COLUMNS).fetch_all(sqlite).await?;
    let tables = columns
        .chunk_by(|one, next| one.table_name == next.table_name)
        .map(|columns| Table {
            name: quoted(&columns[0].table_name),
            columns: columns.to_vec(),
        });
    Ok(tables.collect())
}

pub(crate) async fn copy_rows(
    tables: &[Table],
    from: &mut AnyConnection,
    to: &mut AnyConnection,
) -> sqlx::Result<()> {
    for table in tables {
        table.copy(from, to).await?;
    }
    Ok(())
}

impl Table {
    async fn copy(&self, from: &mut AnyConnection, to: &mut AnyConnection) -> sqlx::Result<()> {
        let allows_nul = is_sqlite(to);
        let names: Vec<String> = self
            .columns
            .iter()
            .map(|column| quoted(&column.name))
            .collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut batch = Vec::new();
        let mut batch_bytes = 0;
        for condition in self.conditions(from).await? {
            let select = format!("SELECT {} FROM {} {condition}", names.join(", "), self.name);
            let mut rows = sqlx::query(AssertSqlSafe(select)).fetch(&mut *from);
            while let Some(row) = rows.try_next().await? {
                let cells = self.cells(&row, allows_nul)?;
                batch_bytes += cells.iter().map(size).sum::<usize>();
                batch.push(cells);
                if batch_bytes >= BATCH_BYTES {
                    insert_rows(to, &self.name, &names, std::mem::take(&mut batch)).await?;
                    batch_bytes = 0;
                }
            }
        }
        insert_rows(to, &self.name, &names, batch).await
    }

    /// Conditions that together select every row. sqlx reads fifty SQLite rows ahead, which is too
    /// many where each can hold a whole file.
    async fn conditions(&self, from: &mut AnyConnection) -> sqlx::Result<Vec<String>> {
        let can_hold_files = self.columns.iter().any(|column| column.sql_type == "BYTEA");
        if !is_sqlite(from) || !can_hold_files {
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
        let mut cells = Vec::with_capacity(self.columns.len());
        for (index, column) in self.columns.iter().enumerate() {
            let cell = match column.sql_type.as_str() {
                "BIGINT" => Cell::Integer(row.try_get(index)?),
                "BYTEA" => {
                    let bytes: Option<Vec<u8>> = row.try_get(index)?;
                    Cell::Bytes(bytes.map(Cow::from))
                }
                _ => {
                    let mut text: Option<String> = row.try_get(index)?;
                    if !allows_nul {
                        text = text.map(|text| text.replace('\0', " "));
                    }
                    Cell::Text(text.map(Cow::from))
                }
            };
            cells.push(cell);
        }
        Ok(cells)
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn size(cell: &Cell) -> usize {
    let content = match cell {
        Cell::Text(Some(text)) => text.len(),
        Cell::Bytes(Some(bytes)) => bytes.len(),
        _ => 0,
    };
    size_of::<Cell>() + content
}
