//! Saving and deleting rules. None of these touches a transaction.

use std::collections::BTreeMap;

use super::state::Draft;
use crate::error::Result;
use crate::ids::{AccountId, CategoryId, RuleId, new_id};
use crate::invalid;
use crate::rows::{AmountRange, FlowDirection, Matching, Rule, Tags, Transaction, TransactionType};
use crate::rules::Rules;
use crate::text::{filled, fold, tidy};

/// How many rules one "always" may save.
const MAX_NEW_RULES: usize = 50;

/// A rule as a user gives it. Empty text means no such condition or action.
#[derive(Clone, Debug, Default)]
pub struct NewRule {
    pub pattern: String,
    /// Unless given, that of the rule that this replaces, or else whole words.
    pub matching: Option<Matching>,
    /// The name of one that exists.
    pub account: String,
    pub direction: Option<FlowDirection>,
    pub amounts: Option<AmountRange>,
    /// A name; created if new.
    pub category: String,
    pub payee: String,
    pub kind: Option<TransactionType>,
    pub tags: Tags,
}

impl Draft {
    /// Replaces any rule with the same test.
    pub fn save_rule(&mut self, new: &NewRule) -> Result<Rule> {
        let rule = self.rule_from(new)?;
        self.put(rule.clone())?;
        Ok(rule)
    }

    /// [`save_rule`](Self::save_rule) for a text alone. Either `category` or `payee` may be empty.
    pub fn set_rule(&mut self, pattern: &str, category: &str, payee: &str) -> Result<()> {
        self.save_rule(&NewRule {
            pattern: pattern.into(),
            category: category.into(),
            payee: payee.into(),
            ..NewRule::default()
        })?;
        Ok(())
    }

    /// The rule that saving `new` would replace.
    pub fn rule_like(&self, new: &NewRule) -> Result<Option<&Rule>> {
        Ok(self.rule_with_test_of(&self.test_of(new)?))
    }

    pub fn delete_rule(&mut self, id: RuleId) -> Result<()> {
        self.remove::<Rule>(id)
    }

    /// From now on, files rows with these words under `category`. A name that an earlier rule
    /// gives them stays.
    pub fn always_file(&mut self, pattern: &str, category: &str) -> Result<()> {
        let category = self.category_for_rule(category)?;
        let test = Rule::testing(tidy(pattern), Matching::Words);
        self.amend_rule(test, |rule| file_under(rule, category))
    }

    /// From now on, files the payee of each row under `category`. Returns the payees' names.
    pub fn always_file_payees(
        &mut self,
        rows: &[Transaction],
        category: &str,
    ) -> Result<Vec<String>> {
        let rules = Rules::new(&self.catalog().rules);
        let named_rows: Vec<(String, &Transaction)> = rows
            .iter()
            .filter_map(|row| Some((filled(&name_at_import(row, &rules))?, row)))
            .collect();
        let names: BTreeMap<String, String> = named_rows
            .iter()
            .map(|(name, _)| (fold(name), name.clone()))
            .collect();
        if names.is_empty() {
            return Err(invalid!("A rule needs a payee."));
        }
        if names.len() > MAX_NEW_RULES {
            return Err(invalid!(
                "That would make rules for more than {MAX_NEW_RULES} payees."
            ));
        }
        let category = self.category_for_rule(category)?;
        for name in names.values() {
            let test = Rule::testing(name.clone(), Matching::Payee);
            self.amend_rule(test, |rule| file_under(rule, category))?;
        }
        let rows = named_rows.iter().map(|(name, row)| (name.as_str(), *row));
        self.outrank_rivals(rows, None, &rules, |rule| file_under(rule, category))?;
        Ok(names.into_values().collect())
    }

    /// Changes the rule that has this test, or adds one. One that is left with no action goes.
    pub(super) fn amend_rule(&mut self, test: Rule, amend: impl FnOnce(&mut Rule)) -> Result<()> {
        let earlier = self.rule_with_test_of(&test).cloned();
        let mut rule = earlier.clone().unwrap_or(test);
        amend(&mut rule);
        if let Some(earlier) = earlier
            && earlier != rule
        {
            // The user's latest word must win, and a newer rule for the bank's text would beat it.
            let is_newer_rival = |other: &Rule| other.id > rule.id && !other.tests_payee();
            let may_lose = rule.tests_payee() && self.catalog().rules.iter().any(is_newer_rival);
            if may_lose || !rule.has_action() {
                self.delete_rule(earlier.id)?;
                rule.id = new_id();
            }
        }
        if rule.has_action() {
            self.put(rule)?;
        }
        Ok(())
    }

    /// With the id of the rule that it would replace. It is not yet checked.
    pub(super) fn rule_from(&mut self, new: &NewRule) -> Result<Rule> {
        let mut rule = Rule {
            category_id: self.category(&new.category)?,
            payee: filled(&new.payee),
            kind: new.kind,
            tags: new.tags.clone(),
            ..self.test_of(new)?
        };
        if let Some(earlier) = self.rule_with_test_of(&rule) {
            rule.id = earlier.id;
            if new.matching.is_none() {
                rule.matching = earlier.matching;
            }
        }
        Ok(rule)
    }

    /// Moves the rules of one account to another, unless that has the same test. With no other
    /// account, deletes them.
    pub(super) fn move_rules(&mut self, from: AccountId, into: Option<AccountId>) -> Result<()> {
        let mut rules = self.catalog().rules.clone();
        rules.retain(|rule| rule.account_id == Some(from));
        for rule in rules {
            let moved = Rule {
                account_id: into,
                ..rule
            };
            if into.is_some() && self.rule_with_test_of(&moved).is_none() {
                self.put(moved)?;
            } else {
                self.delete_rule(moved.id)?;
            }
        }
        Ok(())
    }

    fn test_of(&self, new: &NewRule) -> Result<Rule> {
        let account = filled(&new.account).map(|name| self.existing_account(&name));
        let pattern = tidy(&new.pattern);
        let matching = new.matching.filter(|_| !pattern.is_empty());
        Ok(Rule {
            account_id: account.transpose()?,
            direction: new.direction,
            amounts: new.amounts,
            ..Rule::testing(pattern, matching.unwrap_or(Matching::Words))
        })
    }

    pub(super) fn rule_with_test_of(&self, test: &Rule) -> Option<&Rule> {
        let mut rules = self.catalog().rules.iter();
        rules.find(|rule| rule.has_test_of(test))
    }

    fn category_for_rule(&mut self, name: &str) -> Result<CategoryId> {
        self.category(name)?
            .ok_or_else(|| invalid!("A rule needs a category."))
    }
}

pub(super) fn file_under(rule: &mut Rule, category: CategoryId) {
    rule.category_id = Some(category);
    rule.kind = rule.kind.filter(|kind| *kind != TransactionType::Transfer);
}

/// What the next row like this one will be called, which is not what the user has called this one.
pub(super) fn name_at_import(row: &Transaction, rules: &Rules) -> String {
    if row.bank_text.is_empty() {
        return row.payee.clone();
    }
    let ruling = rules.apply(row);
    let was_completed = ruling.payee.is_none()
        && ruling.merchant.is_cut_short
        && row.payee.starts_with(&ruling.merchant.name);
    if was_completed {
        row.payee.clone()
    } else {
        ruling.name().to_owned()
    }
}
