//! The names that someone may have meant by the texts in a query.

use ledger::TransactionType;
use ledger::text::{clip, fold};
use strum::VariantArray;

use crate::error::Result;
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::tags::tags_in_use;

const MAX_TEXTS: usize = 8;
const MAX_TEXT_CHARS: usize = 60;
const MAX_MATCHES_PER_TEXT: usize = 5;
const MIN_SIMILARITY: f64 = 0.66;
/// Matching one word or a part of a name counts for a little less than matching all of it.
const WORD_WEIGHT: f64 = 0.99;
const PART_SIMILARITY: f64 = 0.9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearMatch {
    /// `category`, `account`, `tag` or `payee`.
    pub column: &'static str,
    pub value: String,
}

impl Snapshot {
    /// The closest first for each text. An exact name is listed too, since it may have been
    /// looked for in the wrong column.
    pub fn near_matches<'a>(
        &self,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<NearMatch>> {
        let wanted = possible_names(texts);
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let names = self.read(all_names)?;
        let matches = wanted.iter().flat_map(|text| closest(text, &names));
        Ok(matches.cloned().collect())
    }
}

/// The texts without their wildcards, less dates and types.
fn possible_names<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = Vec::new();
    for text in texts {
        let text = text.trim_matches(['%', ' ']);
        let letters = text.chars().filter(|c| c.is_alphabetic()).count();
        let is_type = TransactionType::VARIANTS
            .iter()
            .any(|kind| kind.as_str() == text);
        let name = clip(text, MAX_TEXT_CHARS);
        if (2..=MAX_TEXT_CHARS).contains(&letters) && !is_type && !names.contains(&name) {
            names.push(name);
        }
        if names.len() == MAX_TEXTS {
            break;
        }
    }
    names
}

fn all_names(source: &Source) -> rusqlite::Result<Vec<NearMatch>> {
    let mut names = Vec::new();
    let mut add = |column, value| names.push(NearMatch { column, value });
    for category in &source.catalog.categories {
        add("category", category.name.clone());
    }
    for account in &source.catalog.accounts {
        add("account", account.name.clone());
    }
    for tag in tags_in_use(source)?.iter() {
        add("tag", tag.to_owned());
    }
    let sql = "SELECT DISTINCT payee COLLATE BINARY FROM entries";
    let mut payees = source.connection.prepare(sql)?;
    for payee in payees.query_map([], |row| row.get(0))? {
        add("payee", payee?);
    }
    Ok(names)
}

fn closest<'a>(text: &str, names: &'a [NearMatch]) -> Vec<&'a NearMatch> {
    let wanted = fold(text);
    let mut scored: Vec<(f64, &NearMatch)> = names
        .iter()
        .map(|name| (similarity(&wanted, &fold(&name.value)), name))
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.truncate(MAX_MATCHES_PER_TEXT);
    scored.into_iter().map(|(_, name)| name).collect()
}

/// From 0 to 1.
fn similarity(wanted: &str, name: &str) -> f64 {
    let mut best = likeness(wanted, name);
    for word in name.split_whitespace() {
        best = best.max(likeness(wanted, word) * WORD_WEIGHT);
    }
    let is_part = name.contains(wanted) || (name.len() > 2 && wanted.contains(name));
    if is_part {
        best = best.max(PART_SIMILARITY);
    }
    best
}

fn likeness(a: &str, b: &str) -> f64 {
    let a_length = a.chars().count();
    let b_length = b.chars().count();
    let longest = a_length.max(b_length);
    // Most names are ruled out by their length, which is much cheaper to compare.
    if a_length.abs_diff(b_length) * 3 > longest {
        return 0.0;
    }
    1.0 - strsim::osa_distance(a, b) as f64 / longest as f64
}
