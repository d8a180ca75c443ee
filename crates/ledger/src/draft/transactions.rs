//! Logging, editing, splitting, linking and deleting transactions.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;

use super::names::filled;
use super::{Draft, no_such};
use crate::error::invalid;
use crate::rows::*;
use crate::text::tidy;
use crate::{Currency, Money, RateValue, Result};

#[derive(Clone, Debug, Default)]
pub struct NewTransaction {
    /// Typed text. Positive for spending and for income; a negative expense is a refund. For a
    /// transfer, money into the account is positive.
    pub amount: String,
    /// An expense unless given.
    pub kind: Option<TransactionType>,
    pub payee: Option<String>,
    pub note: Option<String>,
    /// A name; created if new.
    pub category: Option<String>,
    /// A name; created if new. See [`Draft::default_account`].
    pub account: Option<String>,
    /// Today unless given.
    pub date: Option<Date>,
    /// The home currency unless given.
    pub currency: Option<Currency>,
    pub file_id: Option<String>,
}

/// `None` leaves a field as it is, and empty text clears it.
#[derive(Clone, Debug, Default)]
pub struct TransactionEdit {
    /// As in [`NewTransaction`], for the type that the row ends up with.
    pub amount: Option<String>,
    /// Without an amount, the money keeps its direction: income made an expense is a refund.
    pub kind: Option<TransactionType>,
    pub payee: Option<String>,
    pub note: Option<String>,
    /// A name; created if new. Given for a whole split, it ends the split.
    pub category: Option<String>,
    /// A name; created if new.
    pub account: Option<String>,
    pub date: Option<Date>,
    /// Without an amount, the number stays: 12.00 USD becomes 12.00 EUR.
    pub currency: Option<Currency>,
    pub file_id: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct NewPart {
    /// Typed text, with the sign of the transaction's amount.
    pub amount: String,
    pub category: Option<String>,
    pub note: Option<String>,
}

/// A transaction, and which of its ids were asked for: its own, its parts', or both.
type Chosen = (Transaction, Vec<i64>);

impl Draft {
    /// Returns the new transaction's id.
    pub fn log(&mut self, new: &NewTransaction) -> Result<i64> {
        let currency = new.currency.unwrap_or(self.catalog.home());
        let kind = new.kind.unwrap_or(TransactionType::Expense);
        let flow = Money::new(
            Money::parse(&new.amount, currency)?.minor * kind.sign(),
            currency,
        );
        if flow.minor == 0 {
            return Err(invalid!(
                "The amount is zero. Give the amount that was paid or received."
            ));
        }
        let account_id = match filled(new.account.as_deref()) {
            Some(name) => self.account(&name, guess_kind(&name), currency)?,
            None => self.default_account(currency)?,
        };
        let row = Transaction {
            payee: filled(new.payee.as_deref()).unwrap_or_default(),
            note: filled(new.note.as_deref()).unwrap_or_default(),
            category_id: self.category(new.category.as_deref().unwrap_or_default())?,
            file_id: new.file_id.clone(),
            ..Transaction::new(account_id, new.date.unwrap_or(self.today), flow, kind)
        };
        self.insert(row)
    }

    /// Adds a ready-made row, as an import does.
    pub fn insert(&mut self, row: Transaction) -> Result<i64> {
        let id = row.id;
        self.default_home(row.currency)?;
        self.record(None, Some(row)).map(|()| id)
    }

    /// Replaces a stored row that the caller has read. Links are the caller's to keep right.
    pub fn replace(&mut self, before: Transaction, after: Transaction) -> Result<()> {
        self.record(Some(before), Some(after))
    }

    /// Takes ids of transactions or of parts of splits. A part has its own category, note and
    /// type; other fields belong to its transaction.
    pub async fn edit(&mut self, ids: &[i64], edit: &TransactionEdit) -> Result<()> {
        let chosen = self.choose(ids).await?;
        let category = edit
            .category
            .as_deref()
            .map(|name| self.category(name))
            .transpose()?;
        let account_id = match (filled(edit.account.as_deref()), chosen.first()) {
            (Some(name), Some((row, _))) => {
                Some(self.account(&name, guess_kind(&name), row.currency)?)
            }
            _ => None,
        };
        let mut links = Vec::new();
        for (before, ids) in chosen {
            let mut row = before.clone();
            row.account_id = account_id.unwrap_or(row.account_id);
            edit.change(&mut row, &ids, category)?;
            let essence = |row: &Transaction| (row.kind, row.money(), row.account_id, row.date);
            if before.counterpart_id.is_some() && essence(&before) != essence(&row) {
                links.push(before.clone());
            }
            self.record(Some(before), Some(row))?;
        }
        // A link outlives an edit only if the two sides could still be linked.
        let pairs: Vec<_> = links
            .iter()
            .filter_map(|row| Some((row.id, row.counterpart_id?)))
            .collect();
        self.break_links(&links).await?;
        let rows = self
            .load::<Transaction>(&pairs.iter().flat_map(|&(a, b)| [a, b]).collect::<Vec<_>>())
            .await?;
        for (a, b) in pairs {
            if let (Some(a), Some(b)) = (rows.get(&a), rows.get(&b))
                && [a.kind, b.kind] == [TransactionType::Transfer; 2]
                && check_linkable(a, b).is_ok()
            {
                self.link_rows(a.clone(), b.clone()).await?;
            }
        }
        Ok(())
    }

    pub async fn recategorize(&mut self, ids: &[i64], category: &str) -> Result<()> {
        self.edit(
            ids,
            &TransactionEdit {
                category: Some(category.into()),
                ..Default::default()
            },
        )
        .await
    }

    /// Replaces any earlier split. No parts at all ends it, keeping the first part's category.
    pub async fn split(&mut self, id: i64, parts: &[NewPart]) -> Result<()> {
        let before = self.transaction(id).await?;
        if before.counterpart_id.is_some() {
            return Err(invalid!(
                "A linked transfer cannot be split. Unlink it first."
            ));
        }
        let category_id = before.category_ids().next().filter(|_| parts.is_empty());
        let mut row = Transaction {
            category_id,
            parts: Vec::new(),
            ..before.clone()
        };
        for part in parts {
            row.parts.push(Part {
                id: store::ordered_id(),
                flow: Money::parse(&part.amount, row.currency)?.minor * row.kind.sign(),
                kind: row.kind,
                category_id: self.category(part.category.as_deref().unwrap_or_default())?,
                note: filled(part.note.as_deref()).unwrap_or_default(),
            });
        }
        self.record(Some(before), Some(row))
    }

    /// Makes two rows the sides of one transfer. Across currencies, that implies a rate.
    pub async fn link(&mut self, a: i64, b: i64) -> Result<()> {
        let (a, b) = (self.transaction(a).await?, self.transaction(b).await?);
        self.link_rows(a, b).await
    }

    /// As [`link`](Self::link), for rows that the caller has read or inserted.
    pub async fn link_rows(&mut self, a: Transaction, b: Transaction) -> Result<()> {
        check_linkable(&a, &b)?;
        self.set_rates(implied_rate(&a, &b).into_iter().collect())
            .await?;
        for (counterpart_id, before) in [(Some(b.id), a.clone()), (Some(a.id), b)] {
            let kind = TransactionType::Transfer;
            let after = Transaction {
                kind,
                counterpart_id,
                category_id: None,
                ..before.clone()
            };
            self.record(Some(before), Some(after))?;
        }
        Ok(())
    }

    /// Both sides become spending or income again, by their direction.
    pub async fn unlink(&mut self, id: i64) -> Result<()> {
        let row = self.transaction(id).await?;
        let other = row
            .counterpart_id
            .ok_or_else(|| invalid!("That transaction is not linked to another."))?;
        let ids = [row.id, other];
        self.break_links(&[row]).await?;
        for (before, _) in self.choose(&ids).await? {
            let kind = if before.flow < 0 {
                TransactionType::Expense
            } else {
                TransactionType::Income
            };
            self.record(Some(before.clone()), Some(Transaction { kind, ..before }))?;
        }
        Ok(())
    }

    /// The other side of a deleted transfer stays, as an unlinked transfer.
    pub async fn delete(&mut self, ids: &[i64]) -> Result<()> {
        let chosen = self.choose(ids).await?;
        if chosen.iter().any(|(row, ids)| !is_whole(row, ids)) {
            return Err(invalid!(
                "One part of a split cannot be deleted alone. Split the transaction again, or delete all of it."
            ));
        }
        self.delete_rows(chosen.into_iter().map(|(row, _)| row).collect())
            .await
    }

    pub(super) async fn delete_rows(&mut self, rows: Vec<Transaction>) -> Result<()> {
        self.break_links(&rows).await?;
        rows.into_iter()
            .try_for_each(|row| self.record(Some(row), None))
    }

    /// The transaction with this id, or with a part of this id, as this draft has left it.
    pub async fn transaction(&self, id: i64) -> Result<Transaction> {
        self.choose(&[id])
            .await?
            .pop()
            .map(|(row, _)| row)
            .ok_or_else(|| no_such::<Transaction>(id))
    }

    async fn choose(&self, ids: &[i64]) -> Result<Vec<Chosen>> {
        let found = self.load::<Transaction>(ids).await?;
        let mut missing: HashSet<i64> = ids
            .iter()
            .copied()
            .filter(|id| !found.contains_key(id))
            .collect();
        let mut chosen: BTreeMap<i64, Chosen> = found
            .into_iter()
            .map(|(id, row)| (id, (row, vec![id])))
            .collect();
        if !missing.is_empty() {
            for row in self
                .find("parts IS NOT NULL", |row: &Transaction| {
                    !row.parts.is_empty()
                })
                .await?
            {
                let parts: Vec<i64> = row
                    .parts
                    .iter()
                    .map(|part| part.id)
                    .filter(|id| missing.remove(id))
                    .collect();
                if !parts.is_empty() {
                    chosen.entry(row.id).or_insert((row, parts));
                }
            }
        }
        match missing.into_iter().min() {
            Some(id) => Err(no_such::<Transaction>(id)),
            None => Ok(chosen.into_values().collect()),
        }
    }

    /// Clears the link on both sides of each row, and removes the rate that it implied.
    async fn break_links(&mut self, rows: &[Transaction]) -> Result<()> {
        let ids: Vec<i64> = rows
            .iter()
            .filter_map(|row| Some([row.id, row.counterpart_id?]))
            .flatten()
            .collect();
        let sides = self.load::<Transaction>(&ids).await?;
        let implied: Vec<Rate> = rows
            .iter()
            .filter_map(|row| implied_rate(row, sides.get(&row.counterpart_id?)?))
            .collect();
        let mut stored = self
            .load::<Rate>(&implied.iter().map(|rate| rate.id).collect::<Vec<_>>())
            .await?;
        for rate in implied {
            self.record(
                stored.remove(&rate.id).filter(|stored| *stored == rate),
                None,
            )?;
        }
        for id in ids {
            if let Some(side) = sides.get(&id) {
                self.record(
                    Some(side.clone()),
                    Some(Transaction {
                        counterpart_id: None,
                        ..side.clone()
                    }),
                )?;
            }
        }
        Ok(())
    }

    /// A sentence for a draft that logs one transaction.
    pub(super) fn transaction_summary(&self) -> Option<String> {
        let [edit] = self.changes.transactions.as_slice() else {
            return None;
        };
        let row = edit.after.as_deref().filter(|_| edit.before.is_none())?;
        let (what, preposition) = match row.kind {
            TransactionType::Expense if row.flow > 0 => ("a refund of ", "from"),
            TransactionType::Expense => ("", "at"),
            TransactionType::Income if row.flow < 0 => ("returned income of ", "to"),
            TransactionType::Income => ("income of ", "from"),
            TransactionType::Transfer => {
                ("a transfer of ", if row.flow < 0 { "to" } else { "from" })
            }
        };
        let mut summary = format!(
            "Log {what}{}",
            self.locale.money(Money::new(row.flow.abs(), row.currency))
        );
        if !row.payee.is_empty() {
            summary += &format!(" {preposition} {}", row.payee);
        }
        if row.category_id.is_some() {
            summary += &format!(" under {}", self.catalog.category_name(row.category_id));
        }
        Some(summary)
    }
}

impl TransactionEdit {
    fn change(
        &self,
        row: &mut Transaction,
        ids: &[i64],
        category: Option<Option<i64>>,
    ) -> Result<()> {
        let is_own_id = ids.contains(&row.id);
        for part in row
            .parts
            .iter_mut()
            .filter(|part| is_own_id || ids.contains(&part.id))
        {
            part.kind = self.kind.unwrap_or(part.kind);
            part.category_id = category.unwrap_or(part.category_id);
            if let Some(note) = self.note.as_deref().filter(|_| !is_own_id) {
                part.note = tidy(note);
            }
        }
        if is_whole(row, ids) {
            row.kind = self.kind.unwrap_or(row.kind);
        }
        if is_own_id {
            row.note = self.note.as_deref().map_or(row.note.clone(), tidy);
            if let Some(category_id) = category {
                (row.category_id, row.parts) = (category_id, Vec::new());
            }
        }
        let old = row.money();
        row.currency = self.currency.unwrap_or(row.currency);
        if let Some(amount) = &self.amount {
            row.flow = Money::parse(amount, row.currency)?.minor * row.kind.sign();
        } else if row.currency.exponent() != old.currency.exponent() {
            // The extra zeros keep three decimals from reading as thousands.
            let exact = if old.currency.exponent() == 3 {
                old.decimal() + "0"
            } else {
                old.decimal()
            };
            row.flow = Money::parse(&exact, row.currency)?.minor;
        }
        if row.flow != old.minor && !row.parts.is_empty() {
            return Err(invalid!(
                "That transaction is split. End the split, change the amount, then split it again."
            ));
        }
        row.payee = self.payee.as_deref().map_or(row.payee.clone(), tidy);
        row.date = self.date.unwrap_or(row.date);
        row.file_id = filled(self.file_id.as_deref().or(row.file_id.as_deref()));
        Ok(())
    }
}

fn is_whole(row: &Transaction, ids: &[i64]) -> bool {
    ids.contains(&row.id) || ids.len() == row.parts.len()
}

fn check_linkable(a: &Transaction, b: &Transaction) -> Result<()> {
    let is_taken = |row: &Transaction, other: &Transaction| {
        row.counterpart_id.is_some_and(|id| id != other.id)
    };
    let problem = if a.account_id == b.account_id {
        "they are in the same account. Choose rows in two accounts"
    } else if a.flow.signum() * b.flow.signum() != -1 {
        "one must be money out and the other money in. Choose another pair"
    } else if a.currency == b.currency && a.flow != -b.flow {
        "their amounts differ. Correct one, or set the type of each to transfer without linking them"
    } else if is_taken(a, b) || is_taken(b, a) {
        "one is already linked. Unlink it first"
    } else if !a.parts.is_empty() || !b.parts.is_empty() {
        "one is split. End the split first"
    } else {
        return Ok(());
    };
    Err(invalid!("These cannot be linked as a transfer: {problem}."))
}

/// Dated at the earlier side, so that both sides convert by it.
pub(crate) fn implied_rate(a: &Transaction, b: &Transaction) -> Option<Rate> {
    let (dearer, cheaper) = match a.money().to_major().abs() < b.money().to_major().abs() {
        true => (a, b),
        false => (b, a),
    };
    let value =
        RateValue::implied(dearer.money(), cheaper.money()).filter(|_| a.currency != b.currency)?;
    Some(Rate::new(
        a.date.min(b.date),
        dearer.currency,
        cheaper.currency,
        value,
        RateSource::Transfer,
    ))
}

/// For an account that is created by being named.
pub(crate) fn guess_kind(name: &str) -> AccountKind {
    let name = name.to_lowercase();
    let has = |words: &[&str]| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    // Banks have "credit" in their names, and cards have "cash".
    let is_bank = has(&["union", "agricole", "mutuel", "suisse"]);
    let is_card = has(&[
        "card",
        "creditcard",
        "kreditkarte",
        "visa",
        "mastercard",
        "amex",
    ]) || (has(&["credit"]) && !is_bank);
    match () {
        () if has(&["savings", "saving", "isa"]) => AccountKind::Savings,
        () if has(&["loan", "mortgage"]) => AccountKind::Loan,
        () if is_card && !has(&["debit", "checking"]) => AccountKind::Card,
        () if has(&["cash", "wallet"]) => AccountKind::Cash,
        () => AccountKind::Checking,
    }
}
