//! Groups of categories. A group is only a name, which its categories and budgets share.

use std::collections::BTreeMap;

use merchants::Category as Starter;

use crate::catalog::Catalog;
use crate::rows::Category;
use crate::text::{fold, same_name, tidy};

const STARTER_GROUPS: [(&str, &[Starter]); 9] = {
    use Starter::*;
    [
        ("Food", &[Groceries, Dining, Coffee]),
        ("Housing", &[Rent, Mortgage, Utilities, Home]),
        ("Transportation", &[Transport, Fuel, Car]),
        (
            "Lifestyle",
            &[Shopping, Clothing, Subscriptions, Entertainment, Travel],
        ),
        ("Wellbeing", &[Health, Fitness, PersonalCare]),
        ("Family", &[Kids, Pets, Education]),
        ("Giving", &[Gifts, Charity]),
        ("Finances", &[Insurance, Loans, Fees, Taxes, Cash]),
        ("Income", &[Salary, Interest, OtherIncome]),
    ]
};

/// That of a starter category, or the parent in a finance app's "Auto:Fuel".
pub(crate) fn usual_group(category: &str) -> Option<&str> {
    if let Some((parent, _child)) = category.split_once(':') {
        return Some(parent.trim());
    }
    let is_this = |starter: &Starter| starter.names().any(|name| same_name(name, category));
    STARTER_GROUPS
        .iter()
        .find(|(_, starters)| starters.iter().any(is_this))
        .map(|(group, _)| *group)
}

/// The starter categories that come in this group.
pub(crate) fn starters_in(group: &str) -> &'static [Starter] {
    STARTER_GROUPS
        .iter()
        .find(|(name, _)| same_name(name, group))
        .map_or(&[], |(_, starters)| starters)
}

impl Catalog {
    /// Those that have a category or a budget, in alphabetical order.
    pub fn groups(&self) -> Vec<&str> {
        let of_categories = self.categories.iter().filter_map(Category::group);
        let of_budgets = self
            .budgets
            .iter()
            .filter_map(|budget| budget.group_name.as_deref());
        let mut groups = BTreeMap::new();
        for group in of_categories.chain(of_budgets) {
            groups.entry(fold(group)).or_insert(group);
        }
        groups.into_values().collect()
    }

    /// The group's name as the ledger spells it.
    pub fn group_named(&self, name: &str) -> Option<&str> {
        let name = tidy(name);
        let mut groups = self.groups().into_iter();
        groups.find(|group| same_name(group, &name))
    }

    pub fn categories_in(&self, group: &str) -> Vec<&Category> {
        let is_member =
            |category: &&Category| category.group().is_some_and(|own| same_name(own, group));
        self.categories.iter().filter(is_member).collect()
    }
}
