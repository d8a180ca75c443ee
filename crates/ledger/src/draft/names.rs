//! Accounts and categories.

use store::ordered_id;

use super::{Draft, no_such};
use crate::error::invalid;
use crate::rows::*;
use crate::text::{counted, same_name, tidy};
use crate::{Currency, Money, Result, UNCATEGORIZED};

/// Where a transaction goes when no account is named and there is no cash account.
pub const DEFAULT_ACCOUNT: &str = "Cash";

/// `None` leaves a field as it is.
#[derive(Clone, Debug, Default)]
pub struct AccountEdit {
    pub name: Option<String>,
    pub kind: Option<AccountKind>,
    /// Transactions keep their own currencies. A non-zero opening balance must be given anew.
    pub currency: Option<Currency>,
    /// Typed text, in the account's currency. Money owed is negative.
    pub opening_balance: Option<String>,
    /// Empty removes it.
    pub number: Option<String>,
}

impl Draft {
    /// The id of the account with this name; the error lists the real ones.
    pub fn existing_account(&self, name: &str) -> Result<i64> {
        let names = self
            .catalog
            .accounts
            .iter()
            .map(|account| account.name.as_str());
        let found = self.catalog.account_named(name).map(|account| account.id);
        found.ok_or_else(|| unknown_name("account", name, names))
    }

    /// The id of the category with this name; the error lists the real ones.
    pub fn existing_category(&self, name: &str) -> Result<i64> {
        let names = self
            .catalog
            .categories
            .iter()
            .map(|category| category.name.as_str());
        let found = self
            .catalog
            .category_named(name)
            .map(|category| category.id);
        found.ok_or_else(|| unknown_name("category", name, names))
    }

    /// Finds the account by name, or creates it with this kind and currency.
    pub fn account(&mut self, name: &str, kind: AccountKind, currency: Currency) -> Result<i64> {
        match self.catalog.account_named(name) {
            Some(account) => Ok(account.id),
            None => self.create_account(name, kind, Money::new(0, currency)),
        }
    }

    /// The account takes the currency of its opening balance, and so does a ledger with no home currency.
    pub fn create_account(&mut self, name: &str, kind: AccountKind, opening: Money) -> Result<i64> {
        self.default_home(opening.currency)?;
        self.put_account(Account {
            id: ordered_id(),
            name: tidy(name),
            kind,
            currency: opening.currency,
            opening_balance: opening.minor,
            number: None,
        })
    }

    /// Adds or replaces an account.
    pub fn put_account(&mut self, account: Account) -> Result<i64> {
        if let Some(other) = self
            .catalog
            .account_named(&account.name)
            .filter(|a| a.id != account.id)
        {
            return Err(name_taken("an account", &other.name));
        }
        self.put(account)
    }

    pub fn edit_account(&mut self, id: i64, edit: &AccountEdit) -> Result<()> {
        let old = self
            .catalog
            .account(id)
            .ok_or_else(|| no_such::<Account>(id))?;
        let currency = edit.currency.unwrap_or(old.currency);
        let opening_balance = match &edit.opening_balance {
            Some(text) => Money::parse(text, currency)?.minor,
            None if currency == old.currency || old.opening_balance == 0 => old.opening_balance,
            None => {
                return Err(invalid!(
                    "Give the account's opening balance in {currency} too."
                ));
            }
        };
        let account = Account {
            id,
            name: tidy(edit.name.as_ref().unwrap_or(&old.name)),
            kind: edit.kind.unwrap_or(old.kind),
            currency,
            opening_balance,
            number: filled(edit.number.as_deref().or(old.number.as_deref())),
        };
        self.put_account(account).map(drop)
    }

    /// Moves the transactions and opening balance of `from` into `into`, and deletes `from`.
    pub async fn merge_accounts(&mut self, from: i64, into: i64) -> Result<()> {
        let get = |id| {
            self.catalog
                .account(id)
                .cloned()
                .ok_or_else(|| no_such::<Account>(id))
        };
        let (source, mut target) = (get(from)?, get(into)?);
        if from == into || source.currency != target.currency {
            return Err(invalid!(
                "Choose two different accounts that have the same currency."
            ));
        }
        for row in self.transactions_of(from).await? {
            self.record(
                Some(row.clone()),
                Some(Transaction {
                    account_id: into,
                    ..row
                }),
            )?;
        }
        target.opening_balance += source.opening_balance;
        target.number = target.number.or(source.number);
        self.put(target)?;
        self.remove::<Account>(from)
    }

    /// Refuses an account that has transactions, unless `with_transactions`.
    pub async fn delete_account(&mut self, id: i64, with_transactions: bool) -> Result<()> {
        let rows = self.transactions_of(id).await?;
        if !rows.is_empty() && !with_transactions {
            return Err(invalid!(
                "{} has {}. Merge it into another account, or delete its transactions too.",
                self.catalog.account_name(id),
                counted(rows.len(), "transaction", "transactions")
            ));
        }
        self.delete_rows(rows).await?;
        self.remove::<Account>(id)
    }

    async fn transactions_of(&self, account_id: i64) -> Result<Vec<Transaction>> {
        let condition = format!("account_id = {account_id}");
        self.find(&condition, |row: &Transaction| row.account_id == account_id)
            .await
    }

    /// The first cash account in `currency`, else any cash account, else [`DEFAULT_ACCOUNT`].
    pub fn default_account(&mut self, currency: Currency) -> Result<i64> {
        let cash = self
            .catalog
            .accounts
            .iter()
            .filter(|account| account.kind == AccountKind::Cash);
        // Real spending stays out of the sample's accounts.
        let cash = cash.filter(|account| account.name != super::sample::WALLET);
        match cash.min_by_key(|account| account.currency != currency) {
            Some(account) => Ok(account.id),
            None => {
                let home = self.catalog.chosen_home().unwrap_or(currency);
                self.account(DEFAULT_ACCOUNT, AccountKind::Cash, home)
            }
        }
    }

    /// Finds the category by name or creates it. An empty name and "Uncategorized" give `None`.
    pub fn category(&mut self, name: &str) -> Result<Option<i64>> {
        let name = tidy(name);
        if means_no_category(&name) {
            return Ok(None);
        }
        match self.catalog.category_named(&name) {
            Some(category) => Ok(Some(category.id)),
            None => self
                .put(Category {
                    id: ordered_id(),
                    name,
                })
                .map(Some),
        }
    }

    pub fn rename_category(&mut self, id: i64, name: &str) -> Result<()> {
        let name = tidy(name);
        self.catalog
            .category(id)
            .ok_or_else(|| no_such::<Category>(id))?;
        if means_no_category(&name) {
            return Err(invalid!(
                "Choose another name, or delete the category to leave its rows uncategorized."
            ));
        }
        if let Some(other) = self
            .catalog
            .category_named(&name)
            .filter(|other| other.id != id)
        {
            return Err(name_taken("a category", &other.name));
        }
        self.put(Category { id, name }).map(drop)
    }

    /// Moves the transactions and rules of `from` into `into`, and deletes `from`. Its budgets
    /// move too, unless `into` has its own.
    pub async fn merge_categories(&mut self, from: i64, into: i64) -> Result<()> {
        self.catalog
            .category(into)
            .ok_or_else(|| no_such::<Category>(into))?;
        if from == into {
            return Err(invalid!("Choose two different categories to merge."));
        }
        self.replace_category(from, Some(into)).await
    }

    /// Its transactions become uncategorised, and its budgets and rules go with it.
    pub async fn delete_category(&mut self, id: i64) -> Result<()> {
        self.replace_category(id, None).await
    }

    async fn replace_category(&mut self, from: i64, into: Option<i64>) -> Result<()> {
        self.remove::<Category>(from)?;
        let replace = |id: &mut Option<i64>| *id = if *id == Some(from) { into } else { *id };
        let condition = format!("category_id = {from} OR parts IS NOT NULL");
        for before in self
            .find(&condition, |row: &Transaction| {
                row.category_ids().any(|id| id == from)
            })
            .await?
        {
            let mut after = before.clone();
            replace(&mut after.category_id);
            after
                .parts
                .iter_mut()
                .for_each(|part| replace(&mut part.category_id));
            self.record(Some(before), Some(after))?;
        }
        for mut rule in self.catalog.rules.clone() {
            replace(&mut rule.category_id);
            match (rule.category_id, &rule.payee) {
                (None, None) => self.remove::<Rule>(rule.id)?,
                _ => self.put(rule).map(drop)?,
            }
        }
        let budgets = self.catalog.budgets.clone();
        let heir = into.filter(|id| budgets.iter().all(|budget| budget.category_id != *id));
        for budget in budgets
            .into_iter()
            .filter(|budget| budget.category_id == from)
        {
            match heir {
                Some(category_id) => self
                    .put(Budget {
                        category_id,
                        ..budget
                    })
                    .map(drop)?,
                None => self.remove::<Budget>(budget.id)?,
            }
        }
        Ok(())
    }
}

/// The text tidied, unless nothing is left of it.
pub(super) fn filled(text: Option<&str>) -> Option<String> {
    text.map(tidy).filter(|text| !text.is_empty())
}

fn means_no_category(name: &str) -> bool {
    ["", UNCATEGORIZED, "Uncategorised"]
        .iter()
        .any(|none| same_name(name, none))
}

fn name_taken(what: &str, name: &str) -> crate::Error {
    invalid!("There is already {what} called {name}. Choose another name, or merge the two.")
}

fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> crate::Error {
    const MAX_LISTED: usize = 50;
    let name = crate::text::clip(name, crate::text::MAX_NAME_CHARS);
    match known.take(MAX_LISTED).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => invalid!("There is no {what} called {name:?}. Create it first."),
        list => invalid!("There is no {what} called {name:?}. Choose from: {list}."),
    }
}
