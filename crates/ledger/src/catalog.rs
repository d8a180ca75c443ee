//! The small parts of a ledger, which are always loaded whole.

use sqlx::AnyConnection;
use store::UserId;

use crate::rows::*;
use crate::table::all;
use crate::text::{same_name, tidy};
use crate::{ChangeSet, Currency, Edit, Result, Row};

/// The name under which rows with no category appear.
pub const UNCATEGORIZED: &str = "Uncategorized";

/// Each list is in id order, which is the order of creation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    home_currencies: Vec<HomeCurrency>,
    pub accounts: Vec<Account>,
    pub categories: Vec<Category>,
    pub rules: Vec<Rule>,
    pub budgets: Vec<Budget>,
    pub memories: Vec<Memory>,
}

/// A kind of row that the catalog lists.
pub(crate) trait Listed: Checked {
    fn list(catalog: &mut Catalog) -> &mut Vec<Self>;
}

macro_rules! listed {
    ($($field:ident: $type:ty),*) => {
        $(impl Listed for $type {
            fn list(catalog: &mut Catalog) -> &mut Vec<Self> {
                &mut catalog.$field
            }
        })*

        impl Catalog {
            pub(crate) async fn load(connection: &mut AnyConnection, user: UserId) -> Result<Self> {
                Ok(Self { $($field: all(connection, user).await?),* })
            }

            /// Becomes what it would be once `changes` were applied.
            pub(crate) fn advance(&mut self, changes: &ChangeSet) {
                $(for edit in &changes.$field {
                    self.put::<$type>(edit.id(), edit.after.as_deref().cloned());
                })*
            }
        }
    };
}

listed!(home_currencies: HomeCurrency, accounts: Account, categories: Category, rules: Rule, budgets: Budget, memories: Memory);

impl Catalog {
    /// `None` until the user picks one or logs something.
    pub fn chosen_home(&self) -> Option<Currency> {
        self.home_currencies.first().map(|home| home.currency)
    }

    pub fn home(&self) -> Currency {
        self.chosen_home().unwrap_or(Currency::USD)
    }

    pub fn account(&self, id: i64) -> Option<&Account> {
        by_id(&self.accounts, id)
    }

    pub fn category(&self, id: i64) -> Option<&Category> {
        by_id(&self.categories, id)
    }

    pub fn account_named(&self, name: &str) -> Option<&Account> {
        let name = tidy(name);
        self.accounts
            .iter()
            .find(|account| same_name(&account.name, &name))
    }

    pub fn category_named(&self, name: &str) -> Option<&Category> {
        let name = tidy(name);
        self.categories
            .iter()
            .find(|category| same_name(&category.name, &name))
    }

    pub fn account_name(&self, id: i64) -> &str {
        self.account(id).map_or("", |account| &account.name)
    }

    pub fn category_name(&self, id: Option<i64>) -> &str {
        id.and_then(|id| self.category(id))
            .map_or(UNCATEGORIZED, |category| &category.name)
    }

    /// Sets or removes a row, and returns the one that was there.
    pub(crate) fn put<R: Listed>(&mut self, id: i64, row: Option<R>) -> Option<R> {
        let list = R::list(self);
        let at = list.partition_point(|row| row.id() < id);
        let end = at + usize::from(list.get(at).is_some_and(|row| row.id() == id));
        list.splice(at..end, row).next()
    }

    /// Adds every row that `edits` names, deleted ones too.
    pub(crate) fn include<R: Listed>(&mut self, edits: &[Edit<R>]) {
        for edit in edits {
            self.put(edit.id(), Some(edit.row().clone()));
        }
    }
}

fn by_id<R: Row>(rows: &[R], id: i64) -> Option<&R> {
    rows.binary_search_by_key(&id, R::id)
        .ok()
        .map(|index| &rows[index])
}
