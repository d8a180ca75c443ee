//! Applying the user's rules to a bank's text.

use std::cmp::Reverse;

use ledger::text::{MAX_LABEL_CHARS, clip, fold, tidy};
use ledger::{Catalog, CategoryId, Rule, Source};

/// With folded patterns, the longest first.
pub(crate) struct Rules(Vec<Rule>);

pub(crate) struct Ruling {
    /// The name that a rule gives, else the bank's text without its noise.
    pub payee: String,
    pub payee_source: Source,
    pub category_id: Option<CategoryId>,
}

impl Rules {
    pub fn new(catalog: &Catalog) -> Self {
        let mut rules = catalog.rules.clone();
        for rule in &mut rules {
            rule.pattern = fold(&rule.pattern);
        }
        rules.sort_by_key(|rule| Reverse(rule.pattern.len()));
        Self(rules)
    }

    /// The payee and the category may come from two different rules.
    pub fn apply(&self, bank_text: &str) -> Ruling {
        let cleaned = plain_payee(bank_text);
        if self.0.is_empty() {
            return Ruling {
                payee: cleaned,
                payee_source: Source::File,
                category_id: None,
            };
        }
        let text = fold(&format!("{cleaned}\n{bank_text}"));
        let matching = || self.0.iter().filter(|rule| text.contains(&rule.pattern));
        let renamed = matching().find_map(|rule| rule.payee.clone());
        Ruling {
            payee_source: if renamed.is_some() {
                Source::Rule
            } else {
                Source::File
            },
            payee: renamed.unwrap_or(cleaned),
            category_id: matching().find_map(|rule| rule.category_id),
        }
    }
}

/// The bank's text without its noise.
pub(crate) fn plain_payee(bank_text: &str) -> String {
    clip(&tidy(&statements::clean_payee(bank_text)), MAX_LABEL_CHARS)
}
