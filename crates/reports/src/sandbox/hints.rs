//! What helps someone write a query: what the ledger holds, and names they may have meant.

use jiff::civil::Date;
use serde::Serialize;

use super::Snapshot;
use super::tables::parsed;
use super::tokens::{Kind, tokens};
use crate::Result;
use ledger::text::fold;
use ledger::{Account, Category, Currency};

const MAX_LITERALS: usize = 8;
const MAX_LITERAL_CHARS: usize = 60;
const MAX_MATCHES_PER_LITERAL: usize = 5;
const MIN_SIMILARITY: f64 = 0.66;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overview {
    pub home: Currency,
    pub accounts: Vec<Account>,
    pub categories: Vec<Category>,
    /// The first and last days that have a transaction.
    pub dates: Option<(Date, Date)>,
    pub transaction_count: usize,
    /// Currencies of rows that have no rate.
    pub unconverted: Vec<Currency>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NearMatch {
    /// What the query said, without wildcards.
    pub literal: String,
    /// `category`, `account` or `payee`.
    pub column: &'static str,
    pub value: String,
}

impl Snapshot {
    /// Blocks, as [`query`](Self::query) does.
    pub fn overview(&self) -> Result<Overview> {
        let (copy, catalog) = (self.copy(), self.catalog());
        let range = "SELECT (SELECT min(date) FROM entries), (SELECT max(date) FROM entries)";
        let dates = (copy.transaction_count > 0).then(|| {
            copy.connection
                .query_row(range, [], |row| Ok((parsed(row, 0)?, parsed(row, 1)?)))
        });
        let mut unconverted = copy
            .connection
            .prepare("SELECT DISTINCT original_currency FROM entries WHERE amount IS NULL")?;
        let unconverted = unconverted
            .query_map([], |row| parsed(row, 0))?
            .collect::<Result<_, _>>()?;
        Ok(Overview {
            home: catalog.home(),
            accounts: catalog.accounts.clone(),
            categories: catalog.categories.clone(),
            dates: dates.transpose()?,
            transaction_count: copy.transaction_count,
            unconverted,
        })
    }

    /// The closest first for each literal. An exact name is listed too, since it may have been
    /// looked for in the wrong column. Blocks, as [`query`](Self::query) does.
    pub fn near_matches(&self, sql: &str) -> Result<Vec<NearMatch>> {
        let literals = name_literals(sql);
        if literals.is_empty() {
            return Ok(Vec::new());
        }
        let catalog = self.catalog();
        let mut names: Vec<(&'static str, String)> = Vec::new();
        names.extend(
            catalog
                .categories
                .iter()
                .map(|category| ("category", category.name.clone())),
        );
        names.extend(
            catalog
                .accounts
                .iter()
                .map(|account| ("account", account.name.clone())),
        );
        {
            let copy = self.copy();
            let mut payees = copy
                .connection
                .prepare("SELECT DISTINCT payee COLLATE BINARY FROM entries")?;
            for payee in payees.query_map([], |row| row.get(0))? {
                names.push(("payee", payee?));
            }
        }
        let mut matches = Vec::new();
        for literal in literals {
            let wanted = fold(&literal);
            let mut scored: Vec<_> = names
                .iter()
                .map(|name| (similarity(&wanted, &fold(&name.1)), name))
                .collect();
            scored.retain(|(score, _)| *score >= MIN_SIMILARITY);
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, (column, value)) in scored.into_iter().take(MAX_MATCHES_PER_LITERAL) {
                matches.push(NearMatch {
                    literal: literal.clone(),
                    column,
                    value: value.clone(),
                });
            }
        }
        Ok(matches)
    }
}

/// The literals that could be names: not dates, date modifiers or types.
fn name_literals(sql: &str) -> Vec<String> {
    let mut literals = Vec::new();
    for (_, token) in tokens(sql).filter(|(kind, _)| *kind == Kind::Literal) {
        let literal = token.trim_matches(['\'', '%', ' ']).replace("''", "'");
        let could_be_name = (2..=MAX_LITERAL_CHARS)
            .contains(&literal.chars().filter(|c| c.is_alphabetic()).count())
            && !["expense", "income", "transfer", "now"].contains(&literal.as_str())
            && !["start of ", "+", "-", "Y-"]
                .iter()
                .any(|prefix| literal.starts_with(prefix));
        if could_be_name && !literals.contains(&literal) && literals.len() < MAX_LITERALS {
            literals.push(ledger::text::clip(&literal, MAX_LITERAL_CHARS));
        }
    }
    literals
}

/// From 0 to 1. Matching one word or a part of the name counts for a little less than all of it.
fn similarity(wanted: &str, name: &str) -> f64 {
    let likeness = |text: &str| {
        let longest = wanted.chars().count().max(text.chars().count());
        // Most names are ruled out by their length, which is much cheaper to compare.
        match wanted.chars().count().abs_diff(text.chars().count()) * 3 > longest {
            true => 0.0,
            false => 1.0 - strsim::osa_distance(wanted, text) as f64 / longest as f64,
        }
    };
    let is_part = name.contains(wanted) || (name.len() > 2 && wanted.contains(name));
    let words = name.split_whitespace().map(|word| likeness(word) * 0.99);
    words.fold(
        likeness(name).max(if is_part { 0.9 } else { 0.0 }),
        f64::max,
    )
}
