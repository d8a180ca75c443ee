//! What is known of a query without running it.

use std::collections::HashSet;

use crate::unit::Unit;

/// Names are in lower case. Of a query that could not be followed, it holds no result columns.
#[derive(Debug, Default)]
pub struct Analysis {
    pub(super) result: Vec<(String, Unit)>,
    /// The numbers and texts in the query that may come out as a value. Those that are only
    /// compared with, divided by or rounded to are left out.
    pub typed: Vec<String>,
    /// Every text in the query, but for those that describe a date.
    pub texts: Vec<String>,
    pub comparisons: Vec<Comparison>,
    /// The query tables that it reads, by their plural names.
    pub tables: HashSet<&'static str>,
    /// The columns that it names, in any clause.
    pub columns: HashSet<String>,
    /// The columns that it gives straight to `SUM`.
    pub summed: HashSet<String>,
    pub functions: HashSet<String>,
}

/// From `column = 'text'` or `column IN ('text')`.
#[derive(Debug)]
pub struct Comparison {
    pub column: String,
    pub text: String,
}

impl Analysis {
    /// The unit of each column of the query's result. `None` where it is not known.
    pub fn units(&self, names: &[impl AsRef<str>]) -> Vec<Option<Unit>> {
        if names.len() == self.result.len() {
            return self.result.iter().map(|(_, unit)| Some(*unit)).collect();
        }
        // A stored result of `SELECT *` may be older than some of its table's columns.
        names
            .iter()
            .map(|name| self.unit_named(name.as_ref()))
            .collect()
    }

    fn unit_named(&self, wanted: &str) -> Option<Unit> {
        self.result
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|(_, unit)| *unit)
    }
}
