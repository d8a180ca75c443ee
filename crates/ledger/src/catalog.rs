//! The small parts of a ledger, which are always loaded whole.

use crate::calendar::Month;
use crate::change::{ChangeSet, Edit, Table};
use crate::ids::{AccountId, CategoryId, RuleId};
use crate::money::Currency;
use crate::rows::*;
use crate::text::{same_name, tidy};

/// The name under which rows with no category appear.
pub const UNCATEGORIZED: &str = "Uncategorized";

/// Each list is in id order, which is the order of creation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    pub home_currencies: Vec<HomeCurrency>,
    pub accounts: Vec<Account>,
    pub balances: Vec<KnownBalance>,
    pub categories: Vec<Category>,
    pub former_names: Vec<FormerName>,
    pub rules: Vec<Rule>,
    pub budgets: Vec<Budget>,
    pub recurring_items: Vec<RecurringItem>,
    pub memories: Vec<Memory>,
}

/// A kind of row that the catalog lists.
pub(crate) trait Listed: Table {
    fn list(catalog: &mut Catalog) -> &mut Vec<Self>;
}

macro_rules! listed {
    ($($field:ident: $row:ty,)*) => {$(
        impl Listed for $row {
            fn list(catalog: &mut Catalog) -> &mut Vec<Self> {
                &mut catalog.$field
            }
        }
    )*};
}

listed! {
    home_currencies: HomeCurrency,
    accounts: Account,
    balances: KnownBalance,
    categories: Category,
    former_names: FormerName,
    rules: Rule,
    budgets: Budget,
    recurring_items: RecurringItem,
    memories: Memory,
}

impl Catalog {
    /// `None` until the user picks one or logs something.
    pub fn chosen_home(&self) -> Option<Currency> {
        self.home_currencies.first().map(|home| home.currency)
    }

    pub fn home(&self) -> Currency {
        self.chosen_home().unwrap_or(HomeCurrency::DEFAULT)
    }

    pub fn account(&self, id: AccountId) -> Option<&Account> {
        by_id(&self.accounts, id)
    }

    pub fn category(&self, id: CategoryId) -> Option<&Category> {
        by_id(&self.categories, id)
    }

    pub fn account_named(&self, name: &str) -> Option<&Account> {
        let name = tidy(name);
        self.accounts
            .iter()
            .find(|account| same_name(&account.name, &name))
    }

    /// The account with this name, else the one that an account of this name was merged into.
    pub fn account_known_as(&self, name: &str) -> Option<&Account> {
        let name = tidy(name);
        let had_name = |account: &&Account| {
            let mut merged = account.merged.iter();
            merged.any(|merged| same_name(&merged.name, &name))
        };
        self.account_named(&name)
            .or_else(|| self.accounts.iter().find(had_name))
    }

    /// Its present name, then those that it, or a category that was merged into it, once had.
    pub fn names_of_category(&self, id: Option<CategoryId>) -> impl Iterator<Item = &str> {
        let former = self.former_names.iter();
        let former = former.filter(move |former| id.is_some() && former.category_id == id);
        std::iter::once(self.category_name(id)).chain(former.map(|former| former.name.as_str()))
    }

    pub fn category_named(&self, name: &str) -> Option<&Category> {
        let name = tidy(name);
        self.categories
            .iter()
            .find(|category| same_name(&category.name, &name))
    }

    /// The category that has this name, or else the one that it was renamed to or merged into.
    pub fn category_known_as(&self, name: &str) -> Option<&Category> {
        let successor = || self.category(self.former_name(&tidy(name))?.category_id?);
        self.category_named(name).or_else(successor)
    }

    pub fn former_name(&self, name: &str) -> Option<&FormerName> {
        let mut names = self.former_names.iter();
        names.find(|former| same_name(&former.name, name))
    }

    pub fn rule(&self, id: RuleId) -> Option<&Rule> {
        by_id(&self.rules, id)
    }

    pub fn account_name(&self, id: AccountId) -> &str {
        self.account(id).map_or("", |account| &account.name)
    }

    pub fn category_name(&self, id: Option<CategoryId>) -> &str {
        id.and_then(|id| self.category(id))
            .map_or(UNCATEGORIZED, |category| &category.name)
    }

    /// The currency of an amount that names none: the named account's, else the home currency.
    pub fn currency_for(&self, account_name: &str) -> Currency {
        self.account_named(account_name)
            .map_or(self.home(), |account| account.currency)
    }

    pub fn balances_of(&self, account: AccountId) -> impl Iterator<Item = &KnownBalance> {
        self.balances
            .iter()
            .filter(move |balance| balance.account_id == account)
    }

    pub fn has_balances(&self, account: AccountId) -> bool {
        self.balances_of(account).next().is_some()
    }

    /// The name of the category or the group.
    pub fn target_name<'a>(&'a self, target: &'a BudgetTarget) -> &'a str {
        match target {
            BudgetTarget::Category(id) => self.category_name(Some(*id)),
            BudgetTarget::Group(name) => name,
        }
    }

    pub(crate) fn budgets_of(&self, target: &BudgetTarget) -> impl Iterator<Item = &Budget> {
        self.budgets
            .iter()
            .filter(move |budget| budget.target() == *target)
    }

    /// The budget that holds in `month`. Its amount is zero if it has been ended.
    pub fn budget_in(&self, target: &BudgetTarget, month: Month) -> Option<&Budget> {
        self.budgets_of(target)
            .filter(|budget| budget.from_month <= month.first())
            .max_by_key(|budget| budget.from_month)
    }

    /// Becomes what it would be once `changes` were applied.
    pub fn advance(&mut self, changes: &ChangeSet) {
        let ChangeSet {
            home_currencies,
            accounts,
            balances,
            categories,
            former_names,
            rules,
            budgets,
            recurring_items,
            memories,
            summary: _,
            transactions: _,
            rates: _,
            imports: _,
            dismissals: _,
        } = changes;
        self.follow(home_currencies);
        self.follow(accounts);
        self.follow(balances);
        self.follow(categories);
        self.follow(former_names);
        self.follow(rules);
        self.follow(budgets);
        self.follow(recurring_items);
        self.follow(memories);
    }

    fn follow<R: Listed>(&mut self, edits: &[Edit<R>]) {
        for edit in edits {
            match edit.after.as_deref() {
                Some(row) => self.put(row.clone()),
                None => self.remove::<R>(edit.id()),
            };
        }
    }

    /// Adds or replaces a row, and returns the one that was there.
    pub(crate) fn put<R: Listed>(&mut self, row: R) -> Option<R> {
        let list = R::list(self);
        match list.binary_search_by_key(&row.id(), R::id) {
            Ok(index) => Some(std::mem::replace(&mut list[index], row)),
            Err(index) => {
                list.insert(index, row);
                None
            }
        }
    }

    pub(crate) fn remove<R: Listed>(&mut self, id: R::Id) -> Option<R> {
        let list = R::list(self);
        let index = list.binary_search_by_key(&id, R::id).ok()?;
        Some(list.remove(index))
    }
}

fn by_id<R: Row>(rows: &[R], id: R::Id) -> Option<&R> {
    let index = rows.binary_search_by_key(&id, R::id).ok()?;
    Some(&rows[index])
}
