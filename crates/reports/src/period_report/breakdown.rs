//! A period's spending or income under each name, with the smaller ones summed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use ledger::text::{fold, same_name};
use ledger::{Catalog, Currency};

use crate::insights::{Compared, Total};
use crate::listing::{Dimension, Others, OthersTest};

#[derive(Clone, Debug, Default)]
pub struct Breakdown {
    /// The largest first.
    pub lines: Vec<NamedAmounts>,
    pub rest: Option<Rest>,
    /// Whether a row counts under several names, as one with two tags does.
    pub overlaps: bool,
}

#[derive(Clone, Debug)]
pub struct NamedAmounts {
    pub name: String,
    pub amounts: Compared,
}

/// The names that have no line. Each of their rows counts once.
#[derive(Clone, Debug)]
pub struct Rest {
    pub name_count: usize,
    pub rows: Others,
    pub amounts: Compared,
}

/// Sums by what rows have in a dimension's column. No row is in two of them.
pub(super) struct CellSums<'a> {
    dimension: Dimension,
    catalog: &'a Catalog,
    by_cell: HashMap<String, Compared>,
}

impl<'a> CellSums<'a> {
    pub fn new(dimension: Dimension, catalog: &'a Catalog) -> Self {
        Self {
            dimension,
            catalog,
            by_cell: HashMap::new(),
        }
    }

    pub fn of(&mut self, cell: &str) -> &mut Compared {
        let home = self.catalog.home();
        let entry = self.by_cell.entry(cell.to_owned());
        entry.or_insert_with(|| nothing(home))
    }

    /// `only` is the name to which the report is narrowed. Its rows' other tags get no line, which
    /// would be only a part of what those tags come to.
    pub fn breakdown(&self, only: Option<&str>, max_lines: usize) -> Breakdown {
        let mut lines = self.lines();
        lines.retain(|line| only.is_none_or(|name| same_name(name, &line.name)));
        let left_out = lines.len().saturating_sub(max_lines);
        lines.truncate(max_lines);
        let has_several_names = |cell: &String| self.dimension.names(cell, self.catalog).len() > 1;
        Breakdown {
            rest: (left_out > 0).then(|| self.rest(&lines, left_out)),
            overlaps: only.is_none() && self.by_cell.keys().any(has_several_names),
            lines,
        }
    }

    fn lines(&self) -> Vec<NamedAmounts> {
        // In order, so that a name with several spellings always gets the same one.
        let cells: BTreeMap<&String, &Compared> = self.by_cell.iter().collect();
        let mut by_name = BTreeMap::new();
        for (cell, amounts) in cells {
            for name in self.dimension.names(cell, self.catalog) {
                let line = by_name.entry(fold(&name)).or_insert_with(|| NamedAmounts {
                    name,
                    amounts: nothing(self.catalog.home()),
                });
                add(&mut line.amounts, amounts);
            }
        }
        let mut lines: Vec<NamedAmounts> = by_name.into_values().collect();
        lines.sort_by_key(|line| {
            let Compared { now, before } = &line.amounts;
            Reverse((now.money.minor, before.money.minor))
        });
        lines
    }

    fn rest(&self, shown: &[NamedAmounts], name_count: usize) -> Rest {
        let rows = Others {
            dimension: self.dimension,
            than: shown.iter().map(|line| line.name.clone()).collect(),
        };
        let mut test = OthersTest::new(&rows, self.catalog);
        let mut sum = nothing(self.catalog.home());
        for (cell, amounts) in &self.by_cell {
            if test.passes(cell) {
                add(&mut sum, amounts);
            }
        }
        // Currencies were met in no particular order.
        for total in [&mut sum.now, &mut sum.before] {
            total.unconverted.sort_by_key(|money| money.currency);
        }
        Rest {
            name_count,
            rows,
            amounts: sum,
        }
    }
}

fn nothing(home: Currency) -> Compared {
    Compared {
        now: Total::zero(home),
        before: Total::zero(home),
    }
}

fn add(sum: &mut Compared, more: &Compared) {
    sum.now = sum.now.clone() + &more.now;
    sum.before = sum.before.clone() + &more.before;
}
