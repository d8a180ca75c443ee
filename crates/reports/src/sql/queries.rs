//! Follows each value of a query from its table to the result.

use ledger::Currency;
use sqlite3_parser::ast::{
    Cmd, CommonTableExpr, Expr, FromClause, JoinConstraint, JoinOperator, JoinType, OneSelect,
    ResultColumn, Select, SelectTable, Stmt,
};
use sqlite3_parser::lexer::sql::Parser;
use sqlite3_parser::{Bump, FallibleIterator};

use super::analysis::Analysis;
use super::dialect::{MAX_SQL_BYTES, quoted};
use super::scope::{Column, Scope, Table};
use super::tokens::words;
use super::value::Value;
use super::walk::{
    CannotFollow, MAX_DEPTH, Result, Walk, WithTable, alias_of, column_name, name_of,
};
use crate::tables;
use crate::unit::{Denomination, Unit};

/// Of `json_each` and `json_tree`, the only functions that a query may use as tables.
const JSON_COLUMNS: [&str; 8] = [
    "key", "value", "type", "atom", "id", "parent", "fullkey", "path",
];

/// `home` says how many minor units make a whole one.
pub fn analyze(sql: &str, home: Currency) -> Analysis {
    let mut walk = Walk::new(home);
    let columns = walk.query(sql).unwrap_or_default();
    let result = columns
        .into_iter()
        .map(|column| (column.name, column.value.unit()))
        .collect();
    Analysis {
        result,
        ..walk.analysis
    }
}

impl Walk {
    fn query(&mut self, sql: &str) -> Result<Vec<Column>> {
        // The parser does not recurse, but dropping its tree does, once for each bracket.
        if sql.len() > MAX_SQL_BYTES || bracket_depth(sql) > MAX_DEPTH {
            return Err(CannotFollow);
        }
        let sql = quoted(sql);
        let without_comments: Vec<&str> = words(&sql).map(|word| word.text).collect();
        let text = without_comments.join(" ");
        let arena = Bump::new();
        let statement = Parser::new(&arena, text.as_bytes()).next();
        let Ok(Some(Cmd::Stmt(Stmt::Select(select)))) = statement else {
            return Err(CannotFollow);
        };
        self.select(select, &Scope::default(), None)
    }

    /// `defines` is the `WITH` table of which this is the body, with its place in `with_tables`.
    pub(super) fn select(
        &mut self,
        select: &Select,
        outer: &Scope,
        defines: Option<(usize, &CommonTableExpr)>,
    ) -> Result<Vec<Column>> {
        let outer_with_tables = self.with_tables.len();
        if let Some(with) = &select.with {
            self.nested(|walk| walk.with(with.ctes, outer))?;
        }
        let mut columns = self.nested(|walk| walk.arm(&select.body.select, outer))?;
        if let Some((index, definition)) = defines {
            let listed = definition.columns.unwrap_or_default();
            for (column, listed) in columns.iter_mut().zip(listed) {
                column.name = name_of(listed.col_name.0);
            }
            // The later arms of a recursive table read what the first gives.
            self.with_tables[index].columns = Some(columns.clone());
        }
        for compound in select.body.compounds.iter().flatten() {
            let arm = self.nested(|walk| walk.arm(&compound.select, outer))?;
            for (column, other) in columns.iter_mut().zip(arm) {
                column.value = column.value.or(other.value);
            }
        }
        for sorted in select.order_by.unwrap_or_default() {
            self.condition(&sorted.expr, outer)?;
        }
        self.with_tables.truncate(outer_with_tables);
        Ok(columns)
    }

    fn with(&mut self, definitions: &[CommonTableExpr], outer: &Scope) -> Result<()> {
        // Each name hides a query table in all the definitions, even those before its own.
        let first = self.with_tables.len();
        for definition in definitions {
            self.with_tables.push(WithTable {
                name: name_of(definition.tbl_name.0),
                columns: None,
            });
        }
        for (index, definition) in (first..).zip(definitions) {
            let columns = self.select(definition.select, outer, Some((index, definition)))?;
            self.with_tables[index].columns = Some(columns);
        }
        Ok(())
    }

    /// One side of a `UNION`, or the whole of a query that has none.
    fn arm(&mut self, arm: &OneSelect, outer: &Scope) -> Result<Vec<Column>> {
        match arm {
            OneSelect::Values(rows) => {
                let mut columns = Vec::new();
                for row in rows {
                    self.values_row(row, outer, &mut columns)?;
                }
                Ok(columns)
            }
            OneSelect::Select {
                columns,
                from,
                where_clause,
                group_by,
                having,
                ..
            } => {
                let mut scope = Scope {
                    tables: Vec::new(),
                    outer: Some(outer),
                };
                if let Some(from) = from {
                    self.add_tables(from, &mut scope, outer)?;
                }
                let result = self.result_columns(columns, &scope)?;
                let filters = where_clause.iter().chain(having).copied();
                for expression in filters.chain(group_by.unwrap_or_default()) {
                    self.condition(expression, &scope)?;
                }
                Ok(result)
            }
        }
    }

    fn values_row(&mut self, row: &[Expr], scope: &Scope, columns: &mut Vec<Column>) -> Result<()> {
        for (index, expression) in row.iter().enumerate() {
            let value = self.value(expression, scope)?;
            match columns.get_mut(index) {
                Some(column) => column.value = column.value.or(value),
                None => columns.push(Column {
                    name: format!("column{}", index + 1),
                    value,
                }),
            }
        }
        Ok(())
    }

    fn result_columns(&mut self, listed: &[ResultColumn], scope: &Scope) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        for item in listed {
            self.spend(scope.size())?;
            match item {
                ResultColumn::Star => columns.extend(scope.all_columns().cloned()),
                ResultColumn::TableStar(table) => {
                    columns.extend(scope.columns_of(&name_of(table.0)).cloned());
                }
                ResultColumn::Expr(expression, alias) => {
                    let name = alias_of(alias).or_else(|| column_name(expression));
                    columns.push(Column {
                        name: name.unwrap_or_default(),
                        value: self.value(expression, scope)?,
                    });
                }
            }
        }
        Ok(columns)
    }

    fn add_tables(&mut self, from: &FromClause, scope: &mut Scope, outer: &Scope) -> Result<()> {
        if let Some(SelectTable::Sub(bracketed, None)) = from.select {
            // With no alias of its own, the tables in a bracketed join keep their names.
            self.nested(|walk| walk.add_tables(bracketed, scope, outer))?;
        } else if let Some(first) = from.select {
            let table = self.table(first, scope, outer)?;
            scope.tables.push(table);
        }
        for join in from.joins.iter().flatten() {
            let mut table = self.table(&join.table, scope, outer)?;
            if let Some(JoinConstraint::Using(names)) = &join.constraint {
                table.joined_on = names.iter().map(|name| name_of(name.0)).collect();
                self.analysis.columns.extend(table.joined_on.clone());
            } else if is_natural(join.operator) {
                self.spend(scope.size() * table.columns.len())?;
                table.joined_on = shared_names(scope, &table);
            }
            self.spend(table.joined_on.len() * table.columns.len())?;
            scope.tables.push(table);
            if let Some(JoinConstraint::On(condition)) = &join.constraint {
                self.condition(condition, scope)?;
            }
        }
        Ok(())
    }

    /// `beside` holds the tables before it in its `FROM` clause.
    fn table(&mut self, table: &SelectTable, beside: &Scope, outer: &Scope) -> Result<Table> {
        let (name, columns) = match table {
            SelectTable::Table(table, alias, _) => {
                let name = name_of(table.name.0);
                let columns = self.columns_of_table(&name)?;
                (alias_of(alias).or(Some(name)), columns)
            }
            SelectTable::TableCall(function, arguments, alias) => {
                let name = name_of(function.name.0);
                let columns = self.json_columns(arguments.unwrap_or_default(), beside)?;
                (alias_of(alias).or(Some(name)), columns)
            }
            SelectTable::Select(select, alias) => {
                (alias_of(alias), self.select(select, outer, None)?)
            }
            SelectTable::Sub(from, alias) => {
                let mut inner = Scope::default();
                self.nested(|walk| walk.add_tables(from, &mut inner, outer))?;
                (alias_of(alias), inner.all_columns().cloned().collect())
            }
        };
        self.spend(columns.len())?;
        Ok(Table {
            name: name.unwrap_or_default(),
            columns,
            joined_on: Vec::new(),
        })
    }

    fn columns_of_table(&mut self, name: &str) -> Result<Vec<Column>> {
        self.spend(self.with_tables.len())?;
        if let Some(table) = self.with_tables.iter().rfind(|table| table.name == name) {
            return table.columns.clone().ok_or(CannotFollow);
        }
        let table = tables::query_tables()
            .find(|table| table.is_called(name))
            .ok_or(CannotFollow)?;
        self.analysis.tables.insert(table.name);
        let has_minor_units = self.home.scale() > 1;
        let columns = table.columns.iter().map(|column| {
            let unit = match column.unit {
                Unit::MinorUnits(Denomination::Home) if !has_minor_units => {
                    Unit::Money(Denomination::Home)
                }
                unit => unit,
            };
            Column {
                name: column.name.to_owned(),
                value: Value::Of(unit),
            }
        });
        Ok(columns.collect())
    }

    fn json_columns(&mut self, arguments: &[Expr], scope: &Scope) -> Result<Vec<Column>> {
        let document = self.value(arguments.first().ok_or(CannotFollow)?, scope)?;
        let columns = JSON_COLUMNS.iter().map(|&name| Column {
            name: name.to_owned(),
            value: match name {
                "value" | "atom" => document.transformed(),
                _ => Value::Calculated,
            },
        });
        Ok(columns.collect())
    }
}

fn bracket_depth(sql: &str) -> usize {
    let mut depth: usize = 0;
    let mut deepest = 0;
    for word in words(sql) {
        if word.is("(") {
            depth += 1;
            deepest = deepest.max(depth);
        } else if word.is(")") {
            depth = depth.saturating_sub(1);
        }
    }
    deepest
}

fn is_natural(operator: JoinOperator) -> bool {
    matches!(operator, JoinOperator::TypedJoin(Some(kind)) if kind.contains(JoinType::NATURAL))
}

fn shared_names(scope: &Scope, table: &Table) -> Vec<String> {
    let names = table.columns.iter().map(|column| column.name.clone());
    names
        .filter(|name| scope.all_columns().any(|column| column.name == *name))
        .collect()
}
