//! Which rows refer to accounts and categories. The database has no foreign keys between ledger
//! tables, since a change set replaces its rows in any order.

use std::collections::{HashMap, HashSet};

use crate::change::{ChangeSet, Edit, afters, deleted_ids};
use crate::error::{Result, RowKey};
use crate::ids::{AccountId, CategoryId};
use crate::rows::{Account, Category, Row};
use crate::tables::Reader;

/// What the rows of a change set refer to, as they end up.
pub(crate) struct References {
    accounts: HashSet<AccountId>,
    categories: HashSet<CategoryId>,
}

impl References {
    pub fn of(changes: &ChangeSet) -> Self {
        let ChangeSet {
            transactions,
            balances,
            recurring_items,
            rules,
            budgets,
            former_names,
            summary: _,
            home_currencies: _,
            accounts: _,
            categories: _,
            rates: _,
            memories: _,
            // An import's record outlives the accounts that it names.
            imports: _,
            dismissals: _,
        } = changes;
        let mut categories: HashSet<CategoryId> = afters(transactions)
            .flat_map(|row| row.category_ids())
            .collect();
        categories.extend(afters(rules).filter_map(|rule| rule.category_id));
        categories.extend(afters(budgets).filter_map(|budget| budget.category_id));
        categories.extend(afters(former_names).filter_map(|former| former.category_id));
        let mut accounts: HashSet<AccountId> =
            afters(transactions).map(|row| row.account_id).collect();
        accounts.extend(afters(balances).map(|balance| balance.account_id));
        accounts.extend(afters(rules).filter_map(|rule| rule.account_id));
        accounts.extend(afters(recurring_items).map(|item| item.account_id));
        Self {
            accounts,
            categories,
        }
    }

    pub fn contains(&self, row: RowKey) -> bool {
        self.accounts.iter().any(|id| Account::key(*id) == row)
            || self.categories.iter().any(|id| Category::key(*id) == row)
    }
}

/// Makes the change set's rows refer to other accounts and categories instead.
pub(super) fn redirect(
    changes: &mut ChangeSet,
    accounts: &HashMap<AccountId, AccountId>,
    categories: &HashMap<CategoryId, CategoryId>,
) {
    let ChangeSet {
        transactions,
        balances,
        recurring_items,
        rules,
        budgets,
        former_names,
        summary: _,
        home_currencies: _,
        accounts: _,
        categories: _,
        rates: _,
        memories: _,
        imports: _,
        dismissals: _,
    } = changes;
    let category = |id: CategoryId| categories.get(&id).copied().unwrap_or(id);
    let account = |id: AccountId| accounts.get(&id).copied().unwrap_or(id);
    for balance in afters_mut(balances) {
        balance.account_id = account(balance.account_id);
    }
    for item in afters_mut(recurring_items) {
        item.account_id = account(item.account_id);
    }
    for row in afters_mut(transactions) {
        row.account_id = account(row.account_id);
        row.replace_categories(|id| Some(category(id)));
    }
    for rule in afters_mut(rules) {
        rule.account_id = rule.account_id.map(account);
        rule.category_id = rule.category_id.map(category);
    }
    for budget in afters_mut(budgets) {
        budget.category_id = budget.category_id.map(category);
    }
    for former in afters_mut(former_names) {
        former.category_id = former.category_id.map(category);
    }
}

/// Whatever the written rows refer to exists, and nothing refers to what was deleted.
pub(super) async fn check(ledger: &mut Reader<'_>, changes: &ChangeSet) -> Result<()> {
    let references = References::of(changes);
    check_exist::<Account>(ledger, references.accounts).await?;
    check_exist::<Category>(ledger, references.categories).await?;
    check_unused::<Account>(
        ledger
            .accounts_in_use(&deleted_ids(&changes.accounts))
            .await?,
    )?;
    check_unused::<Category>(
        ledger
            .categories_in_use(&deleted_ids(&changes.categories))
            .await?,
    )
}

async fn check_exist<R: Row>(ledger: &mut Reader<'_>, mut missing: HashSet<R::Id>) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    for row in ledger.all::<R>().await? {
        missing.remove(&row.id());
    }
    match missing.into_iter().min() {
        Some(id) => Err(R::stale(id, "that this uses has been deleted")),
        None => Ok(()),
    }
}

pub(crate) fn check_unused<R: Row>(still_used: HashSet<R::Id>) -> Result<()> {
    match still_used.into_iter().min() {
        Some(id) => Err(R::stale(id, "that this deletes is still in use")),
        None => Ok(()),
    }
}

fn afters_mut<R>(edits: &mut [Edit<R>]) -> impl Iterator<Item = &mut R> {
    edits
        .iter_mut()
        .filter_map(|edit| edit.after.as_deref_mut())
}
