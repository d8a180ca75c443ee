//! Rules for future imports. None of these touches an existing transaction.

use std::collections::BTreeMap;

use super::state::Draft;
use crate::error::Result;
use crate::ids::{RuleId, new_id};
use crate::invalid;
use crate::rows::{Rule, Transaction};
use crate::text::{filled, fold, tidy};

/// How many rules one "always" may save.
const MAX_NEW_RULES: usize = 50;

impl Draft {
    /// Replaces any rule with the same text. Either `category` or `payee` may be empty.
    pub fn set_rule(&mut self, pattern: &str, category: &str, payee: &str) -> Result<()> {
        let id = self
            .catalog()
            .rule_with_pattern(pattern)
            .map_or_else(new_id, |rule| rule.id);
        let category_id = self.category(category)?;
        self.put(Rule {
            id,
            pattern: tidy(pattern),
            category_id,
            payee: filled(payee),
        })
    }

    pub fn delete_rule(&mut self, id: RuleId) -> Result<()> {
        self.remove::<Rule>(id)
    }

    /// From now on, files payees that contain `pattern` under `category`. A name that an earlier
    /// rule gives them stays.
    pub fn always_file(&mut self, pattern: &str, category: &str) -> Result<()> {
        if self.category(category)?.is_none() {
            return Err(invalid!("A rule needs a category."));
        }
        let earlier = self.catalog().rule_with_pattern(pattern);
        let new_name = earlier
            .and_then(|rule| rule.payee.clone())
            .unwrap_or_default();
        self.set_rule(pattern, category, &new_name)
    }

    /// [`always_file`](Self::always_file) for the payee of each row. Returns the rules' texts.
    pub fn always_file_payees(
        &mut self,
        rows: &[Transaction],
        category: &str,
    ) -> Result<Vec<String>> {
        let patterns: BTreeMap<String, String> = rows
            .iter()
            .filter_map(pattern_for)
            .map(|pattern| (fold(&pattern), pattern))
            .collect();
        if patterns.is_empty() {
            return Err(invalid!("A rule needs a payee."));
        }
        if patterns.len() > MAX_NEW_RULES {
            return Err(invalid!(
                "That would make rules for more than {MAX_NEW_RULES} payees."
            ));
        }
        for pattern in patterns.values() {
            self.always_file(pattern, category)?;
        }
        Ok(patterns.into_values().collect())
    }
}

/// Rules read what the bank writes, so a payee that the user renamed would never match.
fn pattern_for(row: &Transaction) -> Option<String> {
    if row.bank_text.is_empty() {
        filled(&row.payee)
    } else {
        filled(&statements::clean_payee(&row.bank_text))
    }
}
