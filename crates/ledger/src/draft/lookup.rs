//! Finding what a caller names: accounts and categories by name, transactions by id.

use std::collections::{BTreeMap, BTreeSet};

use super::state::Draft;
use crate::error::{Error, Result};
use crate::ids::{AccountId, CategoryId, TransactionId};
use crate::invalid;
use crate::money::Currency;
use crate::rows::{Row, Transaction, TransactionType};
use crate::tables::TransactionFilter;
use crate::text::{MAX_NAME_CHARS, clip};

const MAX_NAMES_LISTED: usize = 50;

/// A transaction that was asked for, by its own id or by those of its parts.
pub(super) struct Chosen {
    pub row: Transaction,
    /// Empty if it was asked for by its own id.
    pub part_ids: Vec<TransactionId>,
}

impl Chosen {
    pub fn is_by_own_id(&self) -> bool {
        self.part_ids.is_empty()
    }

    pub fn is_whole(&self) -> bool {
        self.is_by_own_id() || self.part_ids.len() == self.row.parts.len()
    }

    /// Whether all that was asked for is a transfer.
    pub fn is_transfer(&self) -> bool {
        if self.is_by_own_id() {
            return self.row.kind == TransactionType::Transfer;
        }
        let parts = self.row.parts.iter();
        let mut named = parts.filter(|part| self.part_ids.contains(&part.id));
        named.all(|part| part.kind == TransactionType::Transfer)
    }
}

impl Draft {
    /// The id of the account with this name; the error lists the real ones.
    pub fn existing_account(&self, name: &str) -> Result<AccountId> {
        match self.catalog().account_named(name) {
            Some(account) => Ok(account.id),
            None => Err(unknown_name(
                "account",
                name,
                self.catalog().accounts.iter().map(|account| &account.name),
            )),
        }
    }

    /// The id of the category with this name; the error lists the real ones.
    pub fn existing_category(&self, name: &str) -> Result<CategoryId> {
        match self.catalog().category_named(name) {
            Some(category) => Ok(category.id),
            None => Err(unknown_name(
                "category",
                name,
                self.catalog()
                    .categories
                    .iter()
                    .map(|category| &category.name),
            )),
        }
    }

    /// The group's name as the ledger spells it; the error lists the real ones.
    pub fn existing_group(&self, name: &str) -> Result<String> {
        match self.catalog().group_named(name) {
            Some(group) => Ok(group.to_owned()),
            None => Err(unknown_name(
                "group",
                name,
                self.catalog().groups().into_iter(),
            )),
        }
    }

    /// The transaction with this id, or with a part of this id, as this draft has left it.
    pub async fn transaction(&self, id: TransactionId) -> Result<Transaction> {
        let mut rows = self.transactions(&[id]).await?;
        rows.pop().ok_or_else(|| Transaction::not_found(id))
    }

    /// As [`transaction`](Self::transaction), each once, in id order.
    pub async fn transactions(&self, ids: &[TransactionId]) -> Result<Vec<Transaction>> {
        let chosen = self.choose(ids).await?;
        Ok(chosen.into_iter().map(|chosen| chosen.row).collect())
    }

    /// For a caller that must read one typed amount in each row's own currency.
    pub async fn ids_by_currency(
        &self,
        ids: &[TransactionId],
    ) -> Result<BTreeMap<Currency, Vec<TransactionId>>> {
        let mut groups: BTreeMap<Currency, Vec<TransactionId>> = BTreeMap::new();
        for chosen in self.choose(ids).await? {
            let group = groups.entry(chosen.row.currency).or_default();
            if chosen.is_by_own_id() {
                group.push(chosen.row.id);
            }
            group.extend(chosen.part_ids);
        }
        Ok(groups)
    }

    /// In id order. It is an error if an id names neither a transaction nor a part.
    pub(super) async fn choose(&self, ids: &[TransactionId]) -> Result<Vec<Chosen>> {
        let found = self.load::<Transaction>(ids).await?;
        let mut missing: BTreeSet<TransactionId> = ids
            .iter()
            .copied()
            .filter(|id| !found.contains_key(id))
            .collect();
        let mut chosen: BTreeMap<TransactionId, Chosen> = found
            .into_iter()
            .map(|(id, row)| {
                (
                    id,
                    Chosen {
                        row,
                        part_ids: Vec::new(),
                    },
                )
            })
            .collect();
        if !missing.is_empty() {
            let splits = TransactionFilter {
                is_split: Some(true),
                ..TransactionFilter::default()
            };
            for row in self.find(&splits).await? {
                let mut part_ids: Vec<TransactionId> =
                    row.parts.iter().map(|part| part.id).collect();
                part_ids.retain(|id| missing.remove(id));
                if !part_ids.is_empty() {
                    chosen.entry(row.id).or_insert(Chosen { row, part_ids });
                }
            }
        }
        match missing.first() {
            Some(id) => Err(Transaction::not_found(*id)),
            None => Ok(chosen.into_values().collect()),
        }
    }
}

fn unknown_name(noun: &str, name: &str, known: impl Iterator<Item = impl ToString>) -> Error {
    let name = clip(name, MAX_NAME_CHARS);
    let known: Vec<String> = known
        .take(MAX_NAMES_LISTED)
        .map(|name| name.to_string())
        .collect();
    if known.is_empty() {
        return invalid!("There is no {noun} called {name:?}. Create it first.");
    }
    invalid!(
        "There is no {noun} called {name:?}. Choose from: {}.",
        known.join(", ")
    )
}
