//! What a rule would do to the rows that are already in the ledger, and doing it.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::rules::NewRule;
use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::TransactionId;
use crate::rows::{Rule, Source, Sources, Transaction};
use crate::rules::{Rules, Ruling};
use crate::tables::{ImportedFiling, TransactionFilter};

/// A row that a rule matches.
pub struct RuleMatch {
    pub before: Transaction,
    /// Once the rule is applied to it.
    pub after: Transaction,
    /// Something that the rule would change is the user's own choice, and stays.
    pub is_held_by_user: bool,
    /// A stronger rule decides something otherwise.
    pub is_overruled: bool,
}

impl RuleMatch {
    pub fn changes(&self) -> bool {
        self.before != self.after
    }
}

impl Draft {
    /// The rows that a rule would match once saved, newest first. It need have no action yet.
    pub async fn try_rule(&mut self, new: &NewRule) -> Result<Vec<RuleMatch>> {
        let rule = self.rule_from(new)?;
        rule.check_test()?;
        self.matches_of(&rule).await
    }

    /// Returns how many rows changed. What the user chose stays.
    pub async fn apply_rule(&mut self, rule: &Rule) -> Result<usize> {
        let mut matches = self.matches_of(rule).await?;
        matches.retain(RuleMatch::changes);
        let mut changed = Vec::new();
        for found in matches {
            self.record(Edit::update(found.before.clone(), found.after.clone()))?;
            changed.push((found.before, found.after));
        }
        self.update_paybacks(&changed).await?;
        Ok(changed.len())
    }

    async fn matches_of(&self, rule: &Rule) -> Result<Vec<RuleMatch>> {
        let mut rules = self.catalog().rules.clone();
        match rules.iter_mut().find(|other| other.id == rule.id) {
            Some(earlier) => earlier.clone_from(rule),
            None => rules.push(rule.clone()),
        }
        let rules = Rules::new(&rules);
        let filter = TransactionFilter {
            account: rule.account_id,
            ..TransactionFilter::default()
        };
        let rows = self.find(&filter).await?.into_iter();
        let mut ruled: Vec<(Ruling, Transaction)> = rows
            .filter(|row| rule.admits(row))
            .map(|row| (rules.apply_to_stored(&row), row))
            .filter(|(ruling, _)| ruling.matched.contains(&rule.id))
            .collect();
        ruled.sort_by_key(|(_, row)| Reverse((row.date, row.id)));

        let as_imported = if rule.has_action() {
            self.saved_imported_filings().await?
        } else {
            HashMap::new()
        };
        let matches = ruled.into_iter().map(|(ruling, row)| {
            let sources = likely_sources(&row, &as_imported);
            match_of(rule, ruling, row, sources)
        });
        Ok(matches.collect())
    }
}

fn match_of(rule: &Rule, ruling: Ruling, before: Transaction, sources: Sources) -> RuleMatch {
    let is_overruled = rule
        .payee
        .as_ref()
        .is_some_and(|name| name != ruling.name())
        || (rule.category_id.is_some() && rule.category_id != ruling.category.map(|(_, id)| id))
        || (rule.kind.is_some() && rule.kind != ruling.kind.map(|(_, kind)| kind));
    let ruling = ruling.only_of(rule);
    let applied_with = |sources: Sources| {
        ruling.applied_to(&Transaction {
            sources,
            ..before.clone()
        })
    };
    let mut after = applied_with(sources);
    let forced = applied_with(Sources::default());
    let is_held_by_user = (&forced.payee, forced.category_id, forced.kind)
        != (&after.payee, after.category_id, after.kind);
    // A guess at a source is not stored.
    if after.payee == before.payee {
        after.sources.payee = before.sources.payee;
    }
    if after.category_id == before.category_id {
        after.sources.category = before.sources.category;
    }
    if after.kind == before.kind {
        after.sources.kind = before.sources.kind;
    }
    RuleMatch {
        before,
        after,
        is_held_by_user,
        is_overruled,
    }
}

/// A row from before sources were recorded is the user's work, unless it is as its import left it.
fn likely_sources(
    row: &Transaction,
    as_imported: &HashMap<TransactionId, ImportedFiling>,
) -> Sources {
    if let Some(filing) = as_imported.get(&row.id) {
        return filing.sources_of(row);
    }
    let mut sources = row.sources;
    sources.payee = row.payee_source();
    if row.sources.kind == Source::Unknown {
        sources.kind = Source::User;
        if sources.category == Source::Unknown && row.category_id.is_some() {
            sources.category = Source::User;
        }
    }
    sources
}
