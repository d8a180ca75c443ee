//! The tables and columns that a name in a query can refer to.

use super::value::Value;

#[derive(Clone)]
pub(super) struct Column {
    /// In lower case. Empty for an expression that has no alias.
    pub name: String,
    pub value: Value,
}

/// A table in a `FROM` clause.
pub(super) struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// The columns on which `USING` or `NATURAL` joins it, which `*` lists only once.
    pub joined_on: Vec<String>,
}

/// One `FROM` clause, inside those of the queries around it.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub tables: Vec<Table>,
    pub outer: Option<&'a Scope<'a>>,
}

impl Scope<'_> {
    pub fn find(&self, table_name: Option<&str>, name: &str) -> Option<Value> {
        self.visible_tables()
            .filter(|table| table_name.is_none_or(|wanted| table.name == wanted))
            .flat_map(|table| &table.columns)
            .find(|column| column.name == name)
            .map(|column| column.value)
    }

    /// How many columns a search may have to look at.
    pub fn size(&self) -> usize {
        self.visible_tables().map(|table| table.columns.len()).sum()
    }

    /// What `*` stands for.
    pub fn all_columns(&self) -> impl Iterator<Item = &Column> {
        self.tables.iter().flat_map(|table| {
            let is_listed = |column: &&Column| !table.joined_on.contains(&column.name);
            table.columns.iter().filter(is_listed)
        })
    }

    /// What `table.*` stands for.
    pub fn columns_of(&self, table_name: &str) -> impl Iterator<Item = &Column> {
        self.tables
            .iter()
            .filter(move |table| table.name == table_name)
            .flat_map(|table| &table.columns)
    }

    /// The nearest first.
    fn visible_tables(&self) -> impl Iterator<Item = &Table> {
        std::iter::successors(Some(self), |scope| scope.outer).flat_map(|scope| &scope.tables)
    }
}
