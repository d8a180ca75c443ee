//! Applying the user's rules to a bank's text.

use std::cmp::Reverse;

use ledger::text::fold;
use ledger::{Catalog, CategoryId, Currency, Rule, Source};
use merchants::Merchant;

use super::payees::{MerchantCache, cleaned_text};

pub(crate) struct Rules {
    /// With folded patterns, the longest first.
    rules: Vec<Rule>,
    merchants: MerchantCache,
}

pub(crate) struct Ruling {
    /// The name that a rule gives, else the merchant's.
    pub payee: String,
    pub payee_source: Source,
    pub category_id: Option<CategoryId>,
    pub merchant: Merchant,
}

impl Rules {
    pub fn new(catalog: &Catalog) -> Self {
        let mut rules = catalog.rules.clone();
        for rule in &mut rules {
            rule.pattern = fold(&rule.pattern);
        }
        rules.sort_by_key(|rule| Reverse(rule.pattern.len()));
        Self {
            rules,
            merchants: MerchantCache::default(),
        }
    }

    /// The payee and the category may come from two different rules.
    pub fn apply(&self, bank_text: &str, currency: Currency) -> Ruling {
        let merchant = self.merchants.get(bank_text, currency);
        let mut ruling = Ruling {
            payee: merchant.name.clone(),
            payee_source: Source::File,
            category_id: None,
            merchant,
        };
        if self.rules.is_empty() {
            return ruling;
        }
        let text = fold(&format!("{}\n{bank_text}", cleaned_text(bank_text)));
        let matching = || {
            self.rules
                .iter()
                .filter(|rule| text.contains(&rule.pattern))
        };
        if let Some(payee) = matching().find_map(|rule| rule.payee.clone()) {
            ruling.payee = payee;
            ruling.payee_source = Source::Rule;
        }
        ruling.category_id = matching().find_map(|rule| rule.category_id);
        ruling
    }
}
