//! What rules decide for one row.

use merchants::Merchant;

use crate::ids::{CategoryId, RuleId};
use crate::rows::{Rule, Source, Tags, Transaction, TransactionType};

/// Each action comes with the rule that decided it, and they may be different rules.
pub struct Ruling {
    pub merchant: Merchant,
    /// Also those that decide nothing.
    pub matched: Vec<RuleId>,
    pub payee: Option<(RuleId, String)>,
    pub category: Option<(RuleId, CategoryId)>,
    pub kind: Option<(RuleId, TransactionType)>,
    /// Those of every rule that matches.
    pub tags: Tags,
}

impl Ruling {
    /// The name that a rule gives, else the merchant's.
    pub fn name(&self) -> &str {
        self.payee
            .as_ref()
            .map_or(&self.merchant.name, |(_, name)| name)
    }

    /// Without what other rules decide.
    pub(crate) fn only_of(self, rule: &Rule) -> Self {
        Self {
            tags: rule.tags.clone(),
            payee: self.payee.filter(|(id, _)| *id == rule.id),
            category: self.category.filter(|(id, _)| *id == rule.id),
            kind: self.kind.filter(|(id, _)| *id == rule.id),
            ..self
        }
    }

    /// A stored row as the rules would have it. What the user chose stays, as do splits and links.
    pub fn applied_to(&self, row: &Transaction) -> Transaction {
        let mut ruled = row.clone();
        ruled.tags = row.tags.with_fitting(&self.tags);
        if let Some((_, name)) = &self.payee
            && *name != row.payee
            && row.sources.payee != Source::User
        {
            ruled.payee.clone_from(name);
            ruled.sources.payee = Source::Rule;
        }
        if row.is_split() || row.is_linked() {
            return ruled;
        }
        let is_filed_by_user = row.sources.category == Source::User && row.category_id.is_some();
        if let Some((_, kind)) = self.kind
            && kind != row.kind
            && row.sources.kind != Source::User
            && !(kind == TransactionType::Transfer && is_filed_by_user)
        {
            ruled.kind = kind;
            ruled.sources.kind = Source::Rule;
            if kind == TransactionType::Transfer {
                ruled.category_id = None;
                ruled.sources.category = Source::Unknown;
            }
        }
        if let Some((_, category)) = self.category
            && Some(category) != row.category_id
            && row.sources.category != Source::User
            && ruled.kind != TransactionType::Transfer
        {
            ruled.category_id = Some(category);
            ruled.sources.category = Source::Rule;
        }
        ruled
    }
}
