//! The state of one walk over a query's syntax tree, and its bounds.

use ledger::Currency;
use sqlite3_parser::ast::{As, Expr};

use super::analysis::Analysis;
use super::scope::Column;
use super::tokens::unquoted;

/// These keep the stack and the time small, whatever the query.
pub(super) const MAX_DEPTH: usize = 150;
const MAX_STEPS: usize = 500_000;

/// The query is not valid, is past a bound, or reads a table that is not known yet.
pub(super) struct CannotFollow;

pub(super) type Result<T> = std::result::Result<T, CannotFollow>;

pub(super) struct WithTable {
    pub name: String,
    /// `None` until the walk has reached it.
    pub columns: Option<Vec<Column>>,
}

pub(super) struct Walk {
    pub home: Currency,
    pub analysis: Analysis,
    /// Those in force, the innermost last.
    pub with_tables: Vec<WithTable>,
    depth: usize,
    steps: usize,
}

impl Walk {
    pub fn new(home: Currency) -> Self {
        Self {
            home,
            analysis: Analysis::default(),
            with_tables: Vec::new(),
            depth: 0,
            steps: 0,
        }
    }

    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.depth == MAX_DEPTH {
            return Err(CannotFollow);
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(CannotFollow);
        }
        Ok(())
    }
}

pub(super) fn name_of(token: &str) -> String {
    unquoted(token).to_ascii_lowercase()
}

pub(super) fn alias_of(alias: &Option<As>) -> Option<String> {
    let (As::As(name) | As::Elided(name)) = alias.as_ref()?;
    Some(name_of(name.0))
}

/// `None` unless the expression is just a column.
pub(super) fn column_name(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Id(name) => Some(name_of(name.0)),
        Expr::Name(name) | Expr::Qualified(_, name) | Expr::DoublyQualified(_, _, name) => {
            Some(name_of(name.0))
        }
        _ => None,
    }
}
