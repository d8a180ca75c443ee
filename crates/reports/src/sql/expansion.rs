//! Keeps a query small while SQLite compiles it, which nothing can interrupt.
//!
//! SQLite merges a subquery into the query that reads it, and copies a column's expression to each
//! place that names the column. So `b + b * 0.004`, carried through 24 months, is copied 2²⁴ times.
//! It never merges a subquery that has an `OFFSET`, nor copies a filter into one (rule 14 of
//! <https://sqlite.org/optoverview.html#subquery_flattening>). So `OFFSET 0` is a fence.
//!
//! Sizes are in words, and are estimated on the high side.

use std::collections::BTreeSet;

use super::outline::{ALL_COLUMNS, Arm, Ending, Outline, Part, Source};
use crate::error::QueryError;

/// A subquery whose copies would come to more is fenced. Any other keeps its plan.
const MAX_MERGED_WORDS: u64 = 5_000;
/// A query that comes to more even with its fences is refused.
const MAX_EXPANDED_WORDS: u64 = 500_000;
/// Of `SELECT`s that read one another.
const MAX_DEPTH: usize = 400;

/// The comments tell a fence from the query's own words.
const LIMIT_FENCE: &str = " /* fence */ LIMIT -1 OFFSET 0";
const OFFSET_FENCE: &str = " /* fence */ OFFSET 0";

pub(crate) struct Fenced {
    /// The same query, with the fences that it needs.
    pub text: String,
    /// Its size with its subqueries written out.
    pub words: u64,
}

pub(crate) fn fenced(sql: &str) -> Result<Fenced, QueryError> {
    let outline = Outline::of(sql);
    let mut estimate = Estimate {
        outline: &outline,
        sizes: vec![None; outline.selects.len()],
        fences: BTreeSet::new(),
    };
    let words = estimate.select(0, 0)?.total();
    let mut text = sql.to_owned();
    for &(offset, fence) in estimate.fences.iter().rev() {
        text.insert_str(offset, fence);
    }
    Ok(Fenced { text, words })
}

/// A column with no alias is named by its text, which may hold a fence.
pub(crate) fn without_fences(name: &str) -> String {
    name.replace(LIMIT_FENCE, "").replace(OFFSET_FENCE, "")
}

#[derive(Clone, Copy, Default)]
struct Size {
    /// What is copied each time that a query around it names a column.
    merged: u64,
    /// What is behind a fence.
    fenced: u64,
}

impl Size {
    fn total(self) -> u64 {
        self.merged.saturating_add(self.fenced)
    }

    fn add(&mut self, other: Self) {
        self.merged = self.merged.saturating_add(other.merged);
        self.fenced = self.fenced.saturating_add(other.fenced);
    }
}

struct Estimate<'a> {
    outline: &'a Outline,
    /// For each `SELECT`.
    sizes: Vec<Option<Size>>,
    /// Each with its byte offset.
    fences: BTreeSet<(usize, &'static str)>,
}

impl Estimate<'_> {
    fn select(&mut self, index: usize, depth: usize) -> Result<Size, QueryError> {
        if let Some(size) = self.sizes[index] {
            return Ok(size);
        }
        // A recursive table that reads itself is not copied.
        self.sizes[index] = Some(Size::default());
        if depth > MAX_DEPTH {
            return Err(too_large());
        }
        let mut size = Size::default();
        for arm in &self.outline.selects[index].arms {
            size.add(self.arm(arm, depth + 1)?);
        }
        if size.total() > MAX_EXPANDED_WORDS {
            return Err(too_large());
        }
        self.sizes[index] = Some(size);
        Ok(size)
    }

    fn arm(&mut self, arm: &Arm, depth: usize) -> Result<Size, QueryError> {
        let results = self.part(&arm.results, depth)?;
        let clauses = self.part(&arm.clauses, depth)?;
        // An alias in a clause is replaced with its expression too.
        let result_copies = 1 + most_mentions(&arm.clauses, |name| arm.aliases.contains(name));
        let mut size = Size {
            merged: results * result_copies + clauses,
            fenced: 0,
        };

        let outline = self.outline;
        let is_column = |name: &str| outline.column_names.contains(name);
        let stars = most_mentions(&arm.results, |name| name == ALL_COLUMNS);
        let in_results = most_mentions(&arm.results, is_column) + stars;
        let copies = in_results * result_copies + most_mentions(&arm.clauses, is_column);
        for source in &arm.sources {
            let bodies = match source {
                Source::Nested(index) => std::slice::from_ref(index),
                Source::Named(name) => outline.with_tables.get(name).map_or(&[][..], Vec::as_slice),
            };
            for &index in bodies {
                size.add(self.source(index, copies.max(1), depth)?);
            }
        }
        Ok(size)
    }

    fn part(&mut self, part: &Part, depth: usize) -> Result<u64, QueryError> {
        let mut words = part.words;
        for &index in &part.subqueries {
            words += self.select(index, depth)?.total();
        }
        Ok(words)
    }

    /// What a table adds to a query that names one of its columns `copies` times.
    fn source(&mut self, index: usize, copies: u64, depth: usize) -> Result<Size, QueryError> {
        let size = self.select(index, depth)?;
        let merged = size.merged.saturating_mul(copies);
        if copies > 1 && merged > MAX_MERGED_WORDS && self.fence(index) {
            return Ok(Size {
                merged: 0,
                fenced: size.total(),
            });
        }
        Ok(Size { merged, ..size })
    }

    /// False if the grammar allows none there.
    fn fence(&mut self, index: usize) -> bool {
        let select = &self.outline.selects[index];
        let fence = match select.ending {
            Ending::NoLimit => LIMIT_FENCE,
            Ending::Limit => OFFSET_FENCE,
            Ending::Offset => return true,
            // Alone it has no FROM, and such a subquery is never merged.
            Ending::Values => return select.arms.len() == 1,
        };
        self.fences.extend(select.end.map(|end| (end, fence)));
        true
    }
}

/// How often the commonest of the names that count is mentioned.
fn most_mentions(part: &Part, counts: impl Fn(&str) -> bool) -> u64 {
    let counted = part.mentions.iter().filter(|(name, _)| counts(name));
    counted.map(|(_, &count)| count).max().unwrap_or(0)
}

fn too_large() -> QueryError {
    QueryError::Refused(
        "The query is too large once its subqueries are written out. Read each WITH table once, \
         or repeat a step with WITH RECURSIVE."
            .into(),
    )
}
