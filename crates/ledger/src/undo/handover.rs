//! Undoing an import while others stand. Whatever they still need, they inherit, and it goes with
//! the last of them; so imports can be undone in any order.

use std::collections::{HashMap, HashSet};

use super::posted::{StandingLines, is_only_reworded};
use crate::change::{ChangeSet, Edit, Table, deleted_ids};
use crate::error::Result;
use crate::ids::{AccountId, ImportId, TransactionId};
use crate::rows::{
    Account, AccountKind, Category, HomeCurrency, Import, KnownBalance, Source, Transaction,
    TransactionType,
};
use crate::tables::{Reader, Writer};

pub(super) struct Handover {
    undone: Import,
    /// The imports that stand.
    others: Vec<Import>,
    /// Rows of any table that the undone import had itself inherited.
    inherited: HashSet<i64>,
    /// Its transactions that stay, because other imports have the same lines.
    staying: HashSet<TransactionId>,
    /// Its accounts, categories and home currency, which stay if they are still in use.
    created: Vec<i64>,
    /// How far each account's opening balance moves.
    opening_shifts: HashMap<AccountId, i64>,
    /// The kind that each account had before the import corrected it.
    earlier_kinds: HashMap<AccountId, AccountKind>,
}

impl Handover {
    /// Fits `inverse` to the imports that stand. `None` if it does not remove an import.
    pub async fn prepare(ledger: &mut Reader<'_>, inverse: &mut ChangeSet) -> Result<Option<Self>> {
        let Some(id) = deleted_ids(&inverse.imports).pop() else {
            return Ok(None);
        };
        let mut others = ledger.all::<Import>().await?;
        let Some(undone) = others.extract_if(.., |import| import.id == id).next() else {
            return Ok(None);
        };
        let mut inherited: HashSet<i64> = undone.inherited.iter().copied().collect();
        inherited.extend(taken_back(&inverse.imports));
        inverse.imports = vec![Edit::delete(undone.clone())];

        let mut handover = Self {
            undone,
            others,
            inherited,
            staying: HashSet::new(),
            created: Vec::new(),
            opening_shifts: HashMap::new(),
            earlier_kinds: HashMap::new(),
        };
        handover
            .fit_transactions(ledger, &mut inverse.transactions)
            .await?;
        StandingLines::new(&handover.undone, &handover.others)
            .fit(ledger, &mut inverse.transactions)
            .await?;
        handover
            .unlink_survivors(ledger, &mut inverse.transactions)
            .await?;
        handover.fit_balances(ledger, &mut inverse.balances).await?;
        handover.find_opening_shifts(ledger, inverse).await?;
        handover.delete_created::<Account>(ledger, inverse).await?;
        handover.delete_created::<Category>(ledger, inverse).await?;
        handover
            .delete_created::<HomeCurrency>(ledger, inverse)
            .await?;
        Ok(Some(handover))
    }

    /// Once `written` is written: moves the opening balances, and records who inherits what.
    pub async fn finish(self, ledger: &mut Writer<'_>, written: &mut ChangeSet) -> Result<()> {
        let ids: Vec<AccountId> = self.opening_shifts.keys().copied().collect();
        let mut accounts = Vec::new();
        for account in ledger.by_ids::<Account>(&ids).await? {
            let opening_balance = account.opening_balance + self.opening_shifts[&account.id];
            accounts.push(Edit::update(
                account.clone(),
                Account {
                    opening_balance,
                    kind: *self.earlier_kinds.get(&account.id).unwrap_or(&account.kind),
                    ..account
                },
            ));
        }
        ledger.write_rows(&accounts).await?;
        written.accounts.append(&mut accounts);

        let mut heirs = self.into_heirs(written);
        ledger.write_rows(&heirs).await?;
        written.imports.append(&mut heirs);
        Ok(())
    }

    /// Leaves out the edits of rows that stay, and deletes the inherited rows that do not.
    async fn fit_transactions(
        &mut self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<Transaction>>,
    ) -> Result<()> {
        let in_other_imports: HashSet<TransactionId> = self
            .others
            .iter()
            .flat_map(Import::lines)
            .map(|line| line.transaction_id)
            .collect();
        let inherited: Vec<TransactionId> =
            self.inherited.iter().copied().map(TransactionId).collect();
        self.staying.extend(deleted_ids(edits));
        self.staying.extend(&inherited);
        self.staying.retain(|id| in_other_imports.contains(id));

        let mut ids: Vec<TransactionId> = edits.iter().map(Edit::id).collect();
        ids.extend(&inherited);
        let stored: Vec<Transaction> = ledger.by_ids(&ids).await?;
        let mut stored: HashMap<TransactionId, Transaction> =
            stored.into_iter().map(|row| (row.id, row)).collect();
        let leaving: Vec<Transaction> = inherited
            .iter()
            .filter(|id| !self.staying.contains(id))
            .filter_map(|id| stored.remove(id))
            .collect();

        for edit in std::mem::take(edits) {
            let now = stored.remove(&edit.id());
            edits.extend(self.fitted(edit, now));
        }
        edits.extend(leaving.into_iter().map(Edit::delete));
        Ok(())
    }

    /// The edit, for the row as it is `now`. `None` if it is no longer to be made.
    fn fitted(
        &self,
        mut edit: Edit<Transaction>,
        now: Option<Transaction>,
    ) -> Option<Edit<Transaction>> {
        let Some(then) = edit.before.as_deref() else {
            return Some(edit);
        };
        let stays_as_it_is = if edit.is_delete() {
            self.staying.contains(&then.id)
        } else {
            then.counterpart_id
                .is_some_and(|other| self.staying.contains(&other))
        };
        if stays_as_it_is {
            return None;
        }
        let Some(now) = now else {
            // Deleting a row that has gone is left in, to be reported as a conflict.
            let is_conflict = edit.is_delete() && !self.inherited.contains(&then.id.0);
            return is_conflict.then_some(edit);
        };
        if is_only_refiled(&now, then) || is_only_reworded(&now, then) {
            edit.before = Some(Box::new(now));
        }
        (edit.before != edit.after).then_some(edit)
    }

    /// A side of a transfer that stays alone goes back to what its own import made of it.
    async fn unlink_survivors(
        &self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<Transaction>>,
    ) -> Result<()> {
        let edited: HashSet<TransactionId> = edits.iter().map(Edit::id).collect();
        let link_of = |row: &Option<Box<Transaction>>| row.as_ref()?.counterpart_id;
        let survivors: Vec<TransactionId> = edits
            .iter()
            .filter(|edit| link_of(&edit.before) != link_of(&edit.after))
            .filter_map(|edit| link_of(&edit.before))
            .filter(|id| !edited.contains(id))
            .collect();
        if survivors.is_empty() {
            return Ok(());
        }
        let imported_as: HashMap<TransactionId, TransactionType> = self
            .others
            .iter()
            .flat_map(Import::lines)
            .map(|line| (line.transaction_id, line.kind))
            .collect();
        for row in ledger.by_ids::<Transaction>(&survivors).await? {
            let kind = imported_as.get(&row.id).copied().unwrap_or(row.kind);
            edits.push(Edit::update(
                row.clone(),
                Transaction {
                    kind,
                    counterpart_id: None,
                    ..row
                },
            ));
        }
        Ok(())
    }

    /// The import's balances go, as they are now. An opening balance that it dated stays for as long
    /// as the account has other balances, which would otherwise take its place.
    async fn fit_balances(
        &self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<KnownBalance>>,
    ) -> Result<()> {
        let added = deleted_ids(edits);
        let mut others = ledger.all::<KnownBalance>().await?;
        let own = others.extract_if(.., |balance| balance.import_id == Some(self.undone.id));
        *edits = own.map(Edit::delete).collect();
        for dated in others.iter().filter(|balance| added.contains(&balance.id)) {
            let is_alone = others
                .iter()
                .all(|other| other.id == dated.id || other.account_id != dated.account_id);
            if is_alone {
                edits.push(Edit::delete(dated.clone()));
            }
        }
        Ok(())
    }

    /// Takes the changes of opening balances out of `inverse`, to be made from where they are now.
    async fn find_opening_shifts(
        &mut self,
        ledger: &mut Reader<'_>,
        inverse: &mut ChangeSet,
    ) -> Result<()> {
        for edit in std::mem::take(&mut inverse.accounts) {
            if let (Some(before), Some(after)) = (&edit.before, &edit.after) {
                self.opening_shifts
                    .insert(before.id, after.opening_balance - before.opening_balance);
                if before.kind != after.kind {
                    self.earlier_kinds.insert(before.id, after.kind);
                }
            } else {
                inverse.accounts.push(edit);
            }
        }
        let ids: Vec<AccountId> = self
            .undone
            .contents
            .parts
            .iter()
            .map(|part| part.account_id)
            .collect();
        for account in ledger.by_ids::<Account>(&ids).await? {
            let mut flows = ledger.daily_flows(&account).await?;
            let remaining = || {
                self.others
                    .iter()
                    .flat_map(|import| import.parts_in(account.id))
            };
            let Some(with) =
                flows.implied_opening(remaining().chain(self.undone.parts_in(account.id)))
            else {
                continue;
            };
            for edit in &inverse.transactions {
                flows.follow(edit.before.as_deref(), edit.after.as_deref());
            }
            let without = flows.implied_opening(remaining()).unwrap_or(0);
            self.opening_shifts.insert(account.id, without - with);
        }
        self.opening_shifts
            .retain(|id, shift| *shift != 0 || self.earlier_kinds.contains_key(id));
        Ok(())
    }

    /// Has `inverse` delete the rows that the import created or inherited, as they are now.
    async fn delete_created<R: Table>(
        &mut self,
        ledger: &mut Reader<'_>,
        inverse: &mut ChangeSet,
    ) -> Result<()> {
        let edits = R::edits_mut(inverse);
        let deleted = deleted_ids(edits);
        edits.retain(|edit| !edit.is_delete());
        for row in ledger.all::<R>().await? {
            let number: i64 = row.id().into();
            let is_edited = edits.iter().any(|edit| edit.id() == row.id());
            if deleted.contains(&row.id()) || (self.inherited.contains(&number) && !is_edited) {
                self.created.push(number);
                edits.push(Edit::delete(row));
            }
        }
        Ok(())
    }

    /// Each row that stays goes to the first import that has its line. The rest goes to one heir.
    fn into_heirs(mut self, written: &ChangeSet) -> Vec<Edit<Import>> {
        let mut deleted: HashSet<i64> = HashSet::new();
        deleted.extend(deleted_ids(&written.accounts).into_iter().map(i64::from));
        deleted.extend(deleted_ids(&written.categories).into_iter().map(i64::from));
        deleted.extend(
            deleted_ids(&written.home_currencies)
                .into_iter()
                .map(i64::from),
        );
        self.created.retain(|id| !deleted.contains(id));

        let main_heir = self.main_heir();
        let mut edits = Vec::new();
        for import in self.others {
            let mut heir = import.clone();
            for line in import.lines() {
                if self.staying.remove(&line.transaction_id) {
                    heir.inherited.push(line.transaction_id.0);
                }
            }
            if Some(heir.id) == main_heir {
                heir.inherited.append(&mut self.created);
            }
            if heir.inherited != import.inherited {
                edits.push(Edit::update(import, heir));
            }
        }
        edits
    }

    /// The latest import into one of the same accounts, else the latest of all.
    fn main_heir(&self) -> Option<ImportId> {
        let shares_account = |other: &&Import| {
            let mut parts = self.undone.contents.parts.iter();
            parts.any(|part| other.parts_in(part.account_id).next().is_some())
        };
        let heir = self
            .others
            .iter()
            .rev()
            .find(shares_account)
            .or(self.others.last())?;
        Some(heir.id)
    }
}

/// For an import that was undone and then redone: the rows that its first undo handed to other
/// imports. The redo took them off those imports' lists, so its inverse would put them back on.
fn taken_back(edits: &[Edit<Import>]) -> Vec<i64> {
    let mut ids = Vec::new();
    for edit in edits {
        if let (Some(before), Some(after)) = (&edit.before, &edit.after) {
            ids.extend(after.inherited.iter().skip(before.inherited.len()));
        }
    }
    ids
}

/// Later imports may have linked a row or found it to be a refund. That is no conflict.
fn is_only_refiled(now: &Transaction, then: &Transaction) -> bool {
    let filed_as_then = Transaction {
        kind: then.kind,
        counterpart_id: then.counterpart_id,
        category_id: then.category_id,
        sources: then.sources,
        ..now.clone()
    };
    let follows_purchase = now.is_refund() && now.sources.kind == Source::History;
    let is_refiled =
        now.kind != then.kind || now.counterpart_id != then.counterpart_id || follows_purchase;
    is_refiled && filed_as_then == *then
}
