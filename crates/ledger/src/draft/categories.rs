//! Categories.

use super::state::Draft;
use crate::catalog::UNCATEGORIZED;
use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::ids::{CategoryId, new_id};
use crate::invalid;
use crate::rows::{BudgetTarget, Category, FormerName, Row, Rule};
use crate::tables::TransactionFilter;
use crate::text::{same_name, tidy};

impl Draft {
    /// Finds the category by its present or a former name, or creates it. An empty name and
    /// "Uncategorized" give `None`.
    pub fn category(&mut self, name: &str) -> Result<Option<CategoryId>> {
        match self.catalog().category_known_as(name) {
            Some(category) => Ok(Some(category.id)),
            None => self.add_category(name),
        }
    }

    /// As [`category`](Self::category), but a former name becomes a category of its own again.
    pub fn add_category(&mut self, name: &str) -> Result<Option<CategoryId>> {
        let name = tidy(name);
        if means_no_category(&name) {
            return Ok(None);
        }
        if let Some(category) = self.catalog().category_named(&name) {
            return Ok(Some(category.id));
        }
        let id = new_id();
        self.put(Category {
            id,
            name,
            group_name: None,
        })?;
        Ok(Some(id))
    }

    /// It stays in its group, and later imports file under it what they would give the old name.
    pub fn rename_category(&mut self, id: CategoryId, name: &str) -> Result<()> {
        let old = self.category_by_id(id)?;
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
        if !same_name(&old.name, &name) {
            self.record_former_name(&old.name, Some(id))?;
        }
        self.put(Category {
            name,
            ..old.clone()
        })?;
        match old.group() {
            Some(group) => self.put_in_group(id, group),
            None => Ok(()),
        }
    }

    /// Moves the transactions and rules of `from` into `into`, adds up their budgets, and deletes
    /// `from`. Later imports follow.
    pub async fn merge_categories(&mut self, from: CategoryId, into: CategoryId) -> Result<()> {
        self.category_by_id(into)?;
        if from == into {
            return Err(invalid!("Choose two different categories to merge."));
        }
        self.add_budgets(&BudgetTarget::Category(from), &BudgetTarget::Category(into))
            .await?;
        self.replace_category(from, Some(into)).await
    }

    /// Its transactions become uncategorised, and its budgets and rules go with it. Imports do
    /// not create it again.
    pub async fn delete_category(&mut self, id: CategoryId) -> Result<()> {
        self.replace_category(id, None).await
    }

    /// Takes back a category that an import created and nothing uses. Imports may create it again.
    pub fn discard_category(&mut self, id: CategoryId) -> Result<()> {
        self.remove::<Category>(id)
    }

    async fn replace_category(&mut self, from: CategoryId, into: Option<CategoryId>) -> Result<()> {
        // Every table, so that a new one does not compile until it has a place here.
        let ChangeSet {
            // Moved or deleted below.
            categories: _,
            former_names: _,
            budgets: _,
            transactions: _,
            rules: _,
            // These name no category.
            summary: _,
            home_currencies: _,
            accounts: _,
            rates: _,
            balances: _,
            recurring_items: _,
            memories: _,
            imports: _,
            dismissals: _,
        } = ChangeSet::default();

        let name = self.category_by_id(from)?.name;
        self.remove::<Category>(from)?;
        self.delete_budgets(&BudgetTarget::Category(from))?;
        self.record_former_name(&name, into)?;
        let mut earlier_names = self.catalog().former_names.clone();
        earlier_names.retain(|former| former.category_id == Some(from));
        for former in earlier_names {
            self.record_former_name(&former.name, into)?;
        }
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
            let rule = Rule {
                category_id: into,
                ..rule
            };
            if rule.has_action() {
                self.put(rule)?;
            } else {
                self.remove::<Rule>(rule.id)?;
            }
        }
        Ok(())
    }

    fn record_former_name(&mut self, name: &str, category_id: Option<CategoryId>) -> Result<()> {
        let earlier = self.catalog().former_name(name);
        self.put(FormerName {
            id: earlier.map_or_else(new_id, |former| former.id),
            name: name.to_owned(),
            category_id,
        })
    }

    pub(super) fn category_by_id(&self, id: CategoryId) -> Result<Category> {
        let category = self.catalog().category(id).cloned();
        category.ok_or_else(|| Category::not_found(id))
    }
}

pub(super) fn means_no_category(name: &str) -> bool {
    ["", UNCATEGORIZED, "Uncategorised"]
        .iter()
        .any(|none| same_name(name, none))
}
