//! Categories.

use super::state::Draft;
use crate::catalog::UNCATEGORIZED;
use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::ids::{CategoryId, new_id};
use crate::invalid;
use crate::rows::{Category, Row, Rule};
use crate::tables::TransactionFilter;
use crate::text::{same_name, tidy};

impl Draft {
    /// Finds the category by name or creates it. An empty name and "Uncategorized" give `None`.
    pub fn category(&mut self, name: &str) -> Result<Option<CategoryId>> {
        let name = tidy(name);
        if means_no_category(&name) {
            return Ok(None);
        }
        if let Some(category) = self.catalog().category_named(&name) {
            return Ok(Some(category.id));
        }
        let id = new_id();
        self.put(Category { id, name })?;
        Ok(Some(id))
    }

    pub fn rename_category(&mut self, id: CategoryId, name: &str) -> Result<()> {
        self.check_category_exists(id)?;
        let name = tidy(name);
        if means_no_category(&name) {
            return Err(invalid!(
                "Choose another name, or delete the category to leave its rows uncategorized."
            ));
        }
        if let Some(other) = self.catalog().category_named(&name)
            && other.id != id
        {
            return Err(invalid!(
                "There is already a category called {}. Choose another name, or merge the two.",
                other.name
            ));
        }
        self.put(Category { id, name })
    }

    /// Moves the transactions and rules of `from` into `into`, adds up their budgets, and deletes
    /// `from`.
    pub async fn merge_categories(&mut self, from: CategoryId, into: CategoryId) -> Result<()> {
        self.check_category_exists(into)?;
        if from == into {
            return Err(invalid!("Choose two different categories to merge."));
        }
        self.add_budgets(from, into).await?;
        self.replace_category(from, Some(into)).await
    }

    /// Its transactions become uncategorised, and its budgets and rules go with it.
    pub async fn delete_category(&mut self, id: CategoryId) -> Result<()> {
        self.replace_category(id, None).await
    }

    /// Takes back a category that this draft created, and that nothing came to use.
    pub fn discard_category(&mut self, id: CategoryId) -> Result<()> {
        self.remove::<Category>(id)
    }

    async fn replace_category(&mut self, from: CategoryId, into: Option<CategoryId>) -> Result<()> {
        // Every table, so that a new one does not compile until it has a place here.
        let ChangeSet {
            // Moved or deleted below.
            categories: _,
            budgets: _,
            transactions: _,
            rules: _,
            // These name no category.
            summary: _,
            home_currencies: _,
            accounts: _,
            rates: _,
            balances: _,
            memories: _,
            imports: _,
            dismissals: _,
        } = ChangeSet::default();

        self.remove::<Category>(from)?;
        self.delete_budgets(from)?;
        let filter = TransactionFilter {
            category: Some(from),
            ..TransactionFilter::default()
        };
        for before in self.find(&filter).await? {
            let mut after = before.clone();
            after.replace_categories(|id| if id == from { into } else { Some(id) });
            self.record(Edit::update(before, after))?;
        }
        let mut rules = self.catalog().rules.clone();
        rules.retain(|rule| rule.category_id == Some(from));
        for rule in rules {
            if into.is_some() || rule.payee.is_some() {
                self.put(Rule {
                    category_id: into,
                    ..rule
                })?;
            } else {
                self.remove::<Rule>(rule.id)?;
            }
        }
        Ok(())
    }

    fn check_category_exists(&self, id: CategoryId) -> Result<()> {
        match self.catalog().category(id) {
            Some(_) => Ok(()),
            None => Err(Category::not_found(id)),
        }
    }
}

pub(super) fn means_no_category(name: &str) -> bool {
    ["", UNCATEGORIZED, "Uncategorised"]
        .iter()
        .any(|none| same_name(name, none))
}
