//! A query table is a view, under its plural and singular names, of a stored table.

use rusqlite::types::Value;
use rusqlite::{Connection, Statement, params_from_iter};

use super::column::Column;
use crate::source::Source;

pub struct QueryTable {
    pub name: &'static str,
    pub(crate) singular: &'static str,
    /// The table behind the views.
    pub(crate) stored: &'static str,
    pub columns: &'static [Column],
}

/// Each row has one value for each stored column.
pub(super) type Rows = rusqlite::Result<Vec<Vec<Value>>>;

/// A table computed when a query first reads it, and again after a change or on a new day.
pub(crate) struct DerivedTable {
    pub table: QueryTable,
    pub(super) rows: fn(&Source) -> Rows,
}

impl QueryTable {
    /// By either name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.singular.eq_ignore_ascii_case(name)
    }

    pub(crate) fn create(
        &self,
        connection: &Connection,
        names_are_ascii: bool,
    ) -> rusqlite::Result<()> {
        let declarations: Vec<String> = self
            .stored_columns()
            .map(|column| column.declaration(names_are_ascii))
            .collect();
        let sql = format!("CREATE TABLE {} ({})", self.stored, declarations.join(", "));
        connection.execute_batch(&sql)
    }

    /// If it `may_lack_rates`, each amount is checked as it is read.
    pub(crate) fn create_views(
        &self,
        connection: &Connection,
        may_lack_rates: bool,
    ) -> rusqlite::Result<()> {
        let selections: Vec<String> = self
            .columns
            .iter()
            .map(|column| column.selection(may_lack_rates))
            .collect();
        let select = format!("SELECT {} FROM {}", selections.join(", "), self.stored);
        for name in [self.name, self.singular] {
            connection.execute_batch(&format!(
                "DROP VIEW IF EXISTS \"{name}\"; CREATE VIEW \"{name}\" AS {select}"
            ))?;
        }
        Ok(())
    }

    pub(super) fn prepare_insert<'c>(
        &self,
        connection: &'c Connection,
    ) -> rusqlite::Result<Statement<'c>> {
        let placeholders = vec!["?"; self.stored_columns().count()].join(",");
        connection.prepare(&format!(
            "INSERT INTO {} VALUES ({placeholders})",
            self.stored
        ))
    }

    fn stored_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_stored())
    }
}

impl DerivedTable {
    pub fn fill(&self, source: &Source) -> rusqlite::Result<()> {
        let rows = (self.rows)(source)?;
        let clear = format!("DELETE FROM {}", self.table.stored);
        source.connection.execute(&clear, [])?;
        let mut insert = self.table.prepare_insert(source.connection)?;
        for row in rows {
            insert.execute(params_from_iter(row))?;
        }
        Ok(())
    }
}
