//! Undoing an import while others stand. Whatever they still need, they inherit, and it goes with
//! the last of them; so imports can be undone in any order.

use std::collections::{HashMap, HashSet};

use sqlx::AnyConnection;
use store::UserId;

use super::balance::{Balance, sources_of};
use crate::change::deleted_ids;
use crate::draft::implied_rate;
use crate::{
    Account, Category, ChangeSet, Edit, HomeCurrency, Import, Rate, RateSource, Result, Row,
    Transaction, table,
};

/// What is left to do once the rows are gone.
pub(crate) struct Handover {
    undone: Import,
    others: Vec<Import>,
    /// Transactions that stay.
    passed: HashSet<i64>,
    /// Accounts, categories, rates and the home currency, which stay if they are still in use.
    created: Vec<i64>,
    /// How far each account's opening balance moves.
    shifts: HashMap<i64, i64>,
}

/// Fits `inverse` to the imports that stand. `None` if it does not remove an import.
pub(crate) async fn prepare(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
) -> Result<Option<Handover>> {
    let Some(id) = deleted_ids(&inverse.imports).pop() else {
        return Ok(None);
    };
    let mut others = table::all::<Import>(connection, user).await?;
    let Some(undone) = others.extract_if(.., |import| import.id == id).next() else {
        return Ok(None);
    };
    let mut owned: HashSet<i64> = undone.inherited.iter().copied().collect();
    // Redoing an import took back what it had handed over.
    for edit in std::mem::take(&mut inverse.imports) {
        if let (Some(before), Some(after)) = (edit.before, edit.after) {
            owned.extend(&after.inherited[before.inherited.len().min(after.inherited.len())..]);
        }
    }
    inverse.imports.push(Edit::new(Some(undone.clone()), None));

    let (passed, keeps_links) =
        fit_transactions(connection, user, inverse, &owned, &others).await?;
    unlink_survivors(connection, user, inverse, &others).await?;
    let shifts = opening_shifts(connection, user, inverse, &undone, &others).await?;
    let mut created = Vec::new();
    created.extend(delete_owned::<Account>(connection, user, inverse, &owned).await?);
    created.extend(delete_owned::<Category>(connection, user, inverse, &owned).await?);
    created.extend(delete_owned::<HomeCurrency>(connection, user, inverse, &owned).await?);
    created.extend(delete_owned::<Rate>(connection, user, inverse, &owned).await?);
    let is_ours = |edit: &Edit<Rate>| !keeps_links && edit.row().source == RateSource::Transfer;
    inverse
        .rates
        .retain(|edit| edit.after.is_some() || is_ours(edit));
    drop_implied_rates(connection, user, inverse).await?;
    Ok(Some(Handover {
        undone,
        others,
        passed,
        created,
        shifts,
    }))
}

/// Later imports may have linked a row or found it to be a refund. That is no conflict.
fn is_only_refiled(now: &Transaction, then: &Transaction) -> bool {
    let Transaction {
        kind,
        counterpart_id,
        category_id,
        ..
    } = *then;
    (now.kind, now.counterpart_id) != (kind, counterpart_id)
        && *then
            == Transaction {
                kind,
                counterpart_id,
                category_id,
                ..now.clone()
            }
}

/// Returns the rows that stay for other imports, and whether any of them is linked.
async fn fit_transactions(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
    owned: &HashSet<i64>,
    others: &[Import],
) -> Result<(HashSet<i64>, bool)> {
    let contained: HashSet<i64> = others
        .iter()
        .flat_map(Import::lines)
        .map(|line| line.transaction_id)
        .collect();
    let leaving = deleted_ids(&inverse.transactions)
        .into_iter()
        .chain(owned.iter().copied());
    let passed: HashSet<i64> = leaving.filter(|id| contained.contains(id)).collect();
    let ids: Vec<i64> = inverse
        .transactions
        .iter()
        .map(Edit::id)
        .chain(owned.iter().copied())
        .collect();
    let rows = table::by_ids::<Transaction>(connection, user, &ids).await?;
    let mut now: HashMap<i64, Transaction> = rows.into_iter().map(|row| (row.id, row)).collect();
    let keeps_links = passed
        .iter()
        .any(|id| now.get(id).is_some_and(|row| row.counterpart_id.is_some()));

    let inherited = owned.iter().filter(|id| !passed.contains(id));
    let inherited: Vec<_> = inherited.filter_map(|id| now.remove(id)).collect();
    inverse.transactions.retain_mut(|edit| {
        let Some(then) = edit.before.as_deref() else {
            return true;
        };
        let is_link_kept = then.counterpart_id.is_some_and(|id| passed.contains(&id));
        let is_update = edit.after.is_some();
        match now.remove(&then.id) {
            _ if (is_update && is_link_kept) || (!is_update && passed.contains(&then.id)) => false,
            None => !is_update && !owned.contains(&then.id),
            Some(now) => {
                if is_only_refiled(&now, then) {
                    edit.before = Some(Box::new(now));
                }
                edit.before != edit.after
            }
        }
    });
    inverse
        .transactions
        .extend(inherited.into_iter().map(|row| Edit::new(Some(row), None)));
    Ok((passed, keeps_links))
}

/// A side of a transfer that stays alone goes back to what its own import made of it.
async fn unlink_survivors(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
    others: &[Import],
) -> Result<()> {
    let edits = &mut inverse.transactions;
    let touched: HashSet<i64> = edits.iter().map(Edit::id).collect();
    let link = |row: &Option<Box<Transaction>>| row.as_ref().and_then(|row| row.counterpart_id);
    let broken = edits
        .iter()
        .filter(|edit| link(&edit.before) != link(&edit.after));
    let survivors: Vec<i64> = broken
        .filter_map(|edit| link(&edit.before))
        .filter(|id| !touched.contains(id))
        .collect();
    if survivors.is_empty() {
        return Ok(());
    }
    let lines = others.iter().flat_map(Import::lines);
    let kinds: HashMap<_, _> = lines.map(|line| (line.transaction_id, line.kind)).collect();
    for row in table::by_ids::<Transaction>(connection, user, &survivors).await? {
        let kind = kinds.get(&row.id).copied().unwrap_or(row.kind);
        let alone = Transaction {
            kind,
            counterpart_id: None,
            ..row.clone()
        };
        edits.push(Edit::new(Some(row), Some(alone)));
    }
    Ok(())
}

/// A link's rate goes with the link, whichever import made it.
async fn drop_implied_rates(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
) -> Result<()> {
    let unlinked = inverse.transactions.iter().filter_map(|edit| {
        let is_linked = edit
            .after
            .as_ref()
            .is_some_and(|row| row.counterpart_id.is_some());
        edit.before
            .as_deref()
            .filter(|row| row.counterpart_id.is_some() && !is_linked)
    });
    let sides: HashMap<i64, &Transaction> = unlinked.map(|row| (row.id, row)).collect();
    let implied = sides
        .values()
        .filter_map(|row| implied_rate(row, sides.get(&row.counterpart_id?)?));
    let mut implied: HashMap<i64, Rate> = implied.map(|rate| (rate.id, rate)).collect();
    let replaced = inverse
        .rates
        .iter()
        .filter(|edit| edit.after.is_some())
        .map(Edit::id);
    let ids: Vec<i64> = implied.keys().copied().chain(replaced).collect();
    let stored = table::by_ids::<Rate>(connection, user, &ids).await?;
    let stored: HashMap<i64, Rate> = stored.into_iter().map(|rate| (rate.id, rate)).collect();
    for edit in &mut inverse.rates {
        implied.remove(&edit.id());
        // The rate that a link replaced comes back, also if the link has gone before.
        if edit.after.is_some() && !stored.contains_key(&edit.id()) {
            edit.before
                .take_if(|rate| rate.source == RateSource::Transfer);
        }
    }
    let gone = implied
        .into_values()
        .filter(|rate| stored.get(&rate.id) == Some(rate));
    inverse
        .rates
        .extend(gone.map(|rate| Edit::new(Some(rate), None)));
    Ok(())
}

/// Takes the changes of opening balances out of `inverse`, to be made from where they are now.
async fn opening_shifts(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
    undone: &Import,
    others: &[Import],
) -> Result<HashMap<i64, i64>> {
    let mut shifts = HashMap::new();
    inverse.accounts.retain(|edit| {
        let (Some(before), Some(after)) = (&edit.before, &edit.after) else {
            return true;
        };
        shifts.insert(before.id, after.opening_balance - before.opening_balance);
        false
    });
    let ids: Vec<i64> = undone
        .contents
        .sources
        .iter()
        .map(|source| source.account_id)
        .collect();
    for account in table::by_ids::<Account>(connection, user, &ids).await? {
        let mut balance = Balance::load(connection, user, &account).await?;
        let own = sources_of(std::slice::from_ref(undone), account.id);
        if let Some(was) = balance.implied(sources_of(others, account.id).chain(own)) {
            for edit in &inverse.transactions {
                balance.follow(&account, edit.before.as_deref(), edit.after.as_deref());
            }
            shifts.insert(
                account.id,
                balance.implied(sources_of(others, account.id)).unwrap_or(0) - was,
            );
        }
    }
    shifts.retain(|_, shift| *shift != 0);
    Ok(shifts)
}

/// Has `inverse` delete the rows that the import created or inherited, as they are now.
async fn delete_owned<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    inverse: &mut ChangeSet,
    owned: &HashSet<i64>,
) -> Result<Vec<i64>> {
    let edits = R::edits_mut(inverse);
    let mut ids = deleted_ids(edits);
    edits.retain(|edit| edit.after.is_some());
    ids.extend(
        owned
            .iter()
            .filter(|id| edits.iter().all(|edit| edit.id() != **id)),
    );
    ids.sort_unstable();
    ids.dedup();
    let rows = table::by_ids::<R>(connection, user, &ids).await?;
    let ids = rows.iter().map(R::id).collect();
    edits.extend(rows.into_iter().map(|row| Edit::new(Some(row), None)));
    Ok(ids)
}

impl Handover {
    /// The edits that complete `written`: the heirs' records, and the opening balances.
    pub async fn settle(
        mut self,
        connection: &mut AnyConnection,
        user: UserId,
        written: &ChangeSet,
    ) -> Result<ChangeSet> {
        let mut rest = ChangeSet::default();
        let ids: Vec<i64> = self.shifts.keys().copied().collect();
        for account in table::by_ids::<Account>(connection, user, &ids).await? {
            let opening_balance = account.opening_balance + self.shifts[&account.id];
            let after = Account {
                opening_balance,
                ..account.clone()
            };
            rest.accounts.push(Edit::new(Some(account), Some(after)));
        }
        let gone = [
            deleted_ids(&written.accounts),
            deleted_ids(&written.categories),
            deleted_ids(&written.home_currencies),
            deleted_ids(&written.rates),
        ];
        let gone: HashSet<i64> = gone.into_iter().flatten().collect();
        self.created.retain(|id| !gone.contains(id));
        let shares_account = |other: &Import| {
            let mut sources = self.undone.contents.sources.iter();
            sources.any(|own| {
                sources_of(std::slice::from_ref(other), own.account_id)
                    .next()
                    .is_some()
            })
        };
        let closest = self
            .others
            .iter()
            .max_by_key(|other| shares_account(other))
            .map(|o| o.id);
        for other in self.others {
            let ids = other.lines().map(|line| line.transaction_id);
            let mut bequest: Vec<i64> = ids.filter(|id| self.passed.remove(id)).collect();
            if Some(other.id) == closest {
                bequest.append(&mut self.created);
            }
            if !bequest.is_empty() {
                let heir = Import {
                    inherited: [&other.inherited[..], &bequest].concat(),
                    ..other.clone()
                };
                rest.imports.push(Edit::new(Some(other), Some(heir)));
            }
        }
        Ok(rest)
    }
}
