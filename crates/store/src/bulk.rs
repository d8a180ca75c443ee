//! Inserts many rows with few statements.

use std::borrow::Cow;
use std::fmt::Write;

use sqlx::{AnyConnection, AssertSqlSafe};

/// Well under both databases' limits on parameters.
const PARAMETERS_PER_STATEMENT: usize = 4000;

/// One value of the three column types. PostgreSQL needs the type of a NULL too.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    Integer(Option<i64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

/// `table` and `columns` are spliced into the SQL, so they must not come from a user.
pub async fn insert_rows<'a, Row: IntoIterator<Item = Cell<'a>>>(
    connection: &mut AnyConnection,
    table: &str,
    columns: &[&str],
    rows: impl IntoIterator<Item = Row>,
) -> sqlx::Result<()> {
    let rows_per_statement = PARAMETERS_PER_STATEMENT / columns.len();
    let mut rows = rows.into_iter();
    loop {
        let cells: Vec<Cell> = rows.by_ref().take(rows_per_statement).flatten().collect();
        if cells.is_empty() {
            return Ok(());
        }
        let sql = insert_statement(connection, table, columns, cells.len());
        let is_reused =
            cells.len() == columns.len() || cells.len() == rows_per_statement * columns.len();
        let mut query = sqlx::query(AssertSqlSafe(sql)).persistent(is_reused);
        for cell in cells {
            query = match cell {
                Cell::Integer(value) => query.bind(value),
                Cell::Text(value) => query.bind(value.map(Cow::into_owned)),
                Cell::Bytes(value) => query.bind(value.map(Cow::into_owned)),
            };
        }
        query.execute(&mut *connection).await?;
    }
}

pub(crate) fn is_sqlite(connection: &AnyConnection) -> bool {
    connection.backend_name() == "SQLite"
}

fn insert_statement(
    connection: &AnyConnection,
    table: &str,
    columns: &[&str],
    cells: usize,
) -> String {
    // SQLite takes `$1` as a name, and looks names up in quadratic time.
    let is_numbered = !is_sqlite(connection);
    let mut sql = format!("INSERT INTO {table} ({}) VALUES (", columns.join(", "));
    for index in 0..cells {
        if index > 0 {
            let starts_row = index % columns.len() == 0;
            sql.push_str(if starts_row { "),(" } else { "," });
        }
        if is_numbered {
            write!(sql, "${}", index + 1).expect("a string can be written to");
        } else {
            sql.push('?');
        }
    }
    sql.push(')');
    sql
}

impl From<i64> for Cell<'_> {
    fn from(value: i64) -> Self {
        Self::Integer(Some(value))
    }
}

impl From<Option<i64>> for Cell<'_> {
    fn from(value: Option<i64>) -> Self {
        Self::Integer(value)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(Some(value.into()))
    }
}

impl<'a> From<Option<&'a str>> for Cell<'a> {
    fn from(value: Option<&'a str>) -> Self {
        Self::Text(value.map(Cow::from))
    }
}

impl From<String> for Cell<'_> {
    fn from(value: String) -> Self {
        Self::Text(Some(value.into()))
    }
}
