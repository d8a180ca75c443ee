//! Putting categories in groups.

use super::state::Draft;
use crate::error::Result;
use crate::groups::starters_in;
use crate::ids::CategoryId;
use crate::rows::{Budget, BudgetTarget, Category};
use crate::text::{same_name, tidy};

impl Draft {
    /// The group is created if new. An empty name takes the category out of its group. Returns
    /// what it did, in words.
    pub fn set_group(&mut self, id: CategoryId, group: &str) -> Result<String> {
        let group = self.spelling_of_group(group);
        self.put_in_group(id, &group)?;
        let name = self.catalog().category_name(Some(id));
        Ok(if group.is_empty() {
            format!("Take {name} out of its group")
        } else {
            format!("Put {name} in the group {group}")
        })
    }

    /// Into a group that exists, it merges the two and adds up their budgets. An empty name ends
    /// the group and its budget, and keeps its categories. Returns what it did, in words.
    pub async fn rename_group(&mut self, from: &str, to: &str) -> Result<String> {
        let from = self.existing_group(from)?;
        let is_respelt = same_name(&from, &tidy(to));
        let summary = match self.catalog().group_named(to) {
            Some(other) if !is_respelt => format!("Merge the group {from} into {other}"),
            _ if tidy(to).is_empty() => format!("Remove the group {from}"),
            _ => format!("Rename the group {from} to {}", tidy(to)),
        };
        let to = if is_respelt {
            tidy(to)
        } else {
            self.add_missing_starters(&from)?;
            self.spelling_of_group(to)
        };
        let members = self.catalog().categories_in(&from);
        let ids: Vec<CategoryId> = members.iter().map(|category| category.id).collect();
        for id in ids {
            self.put_in_group(id, &to)?;
        }

        let old = BudgetTarget::Group(from);
        if is_respelt {
            let budgets: Vec<Budget> = self.catalog().budgets_of(&old).cloned().collect();
            for budget in budgets {
                let group_name = Some(to.clone());
                self.put(Budget {
                    group_name,
                    ..budget
                })?;
            }
            return Ok(summary);
        }
        if !to.is_empty() {
            self.add_budgets(&old, &BudgetTarget::Group(to)).await?;
        }
        self.delete_budgets(&old)?;
        Ok(summary)
    }

    /// A starter category that an import created later would bring the group's old name back.
    fn add_missing_starters(&mut self, group: &str) -> Result<()> {
        for starter in starters_in(group) {
            let catalog = self.catalog();
            let is_known = |name: &str| {
                catalog.category_named(name).is_some() || catalog.former_name(name).is_some()
            };
            if !starter.names().any(is_known) {
                self.category(starter.name())?;
            }
        }
        Ok(())
    }

    fn spelling_of_group(&self, name: &str) -> String {
        let existing = self.catalog().group_named(name);
        existing.map_or_else(|| tidy(name), str::to_owned)
    }

    pub(super) fn put_in_group(&mut self, id: CategoryId, group: &str) -> Result<()> {
        let category = self.category_by_id(id)?;
        if category.group().unwrap_or_default() == group {
            return Ok(());
        }
        self.put(Category {
            group_name: Some(group.to_owned()),
            ..category
        })
    }
}
