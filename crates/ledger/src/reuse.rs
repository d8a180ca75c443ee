//! Two previews may each create the same account or category. The later one uses the earlier's.

use std::borrow::Cow;
use std::collections::HashMap;

use sqlx::AnyConnection;
use store::UserId;

use crate::text::same_name;
use crate::{Account, Category, ChangeSet, Edit, HomeCurrency, Result, Row, table};

/// `changes`, less each row that it would create and that now exists just so.
pub(crate) async fn reusing_existing<'a>(
    connection: &mut AnyConnection,
    user: UserId,
    changes: &'a ChangeSet,
) -> Result<Cow<'a, ChangeSet>> {
    // An import's check for duplicates holds only for the accounts that it was previewed against.
    if !changes.imports.is_empty() {
        return Ok(Cow::Borrowed(changes));
    }
    let same_account = |new: &Account, old: &Account| {
        let renamed = Account {
            id: old.id,
            name: old.name.clone(),
            ..new.clone()
        };
        // An opening balance is money, and must not vanish into another account's.
        same_name(&new.name, &old.name) && renamed == *old && new.opening_balance == 0
    };
    let same_category = |new: &Category, old: &Category| same_name(&new.name, &old.name);
    let accounts = twins(connection, user, &changes.accounts, same_account).await?;
    let categories = twins(connection, user, &changes.categories, same_category).await?;
    let homes = twins(connection, user, &changes.home_currencies, HomeCurrency::eq).await?;
    let reused = accounts.len() + categories.len() + homes.len();
    // With nothing else in it, the change set is simply stale.
    if reused == 0 || reused == changes.len() {
        return Ok(Cow::Borrowed(changes));
    }

    let mut changes = changes.clone();
    changes
        .accounts
        .retain(|edit| !accounts.contains_key(&edit.id()));
    changes
        .categories
        .retain(|edit| !categories.contains_key(&edit.id()));
    changes
        .home_currencies
        .retain(|edit| !homes.contains_key(&edit.id()));
    let refile = |id: &mut i64| *id = *categories.get(id).unwrap_or(id);
    for row in afters_mut(&mut changes.transactions) {
        row.account_id = *accounts.get(&row.account_id).unwrap_or(&row.account_id);
        row.category_id.iter_mut().for_each(refile);
        row.parts
            .iter_mut()
            .flat_map(|part| &mut part.category_id)
            .for_each(refile);
    }
    afters_mut(&mut changes.rules)
        .flat_map(|rule| &mut rule.category_id)
        .for_each(refile);
    afters_mut(&mut changes.budgets)
        .map(|budget| &mut budget.category_id)
        .for_each(refile);
    Ok(Cow::Owned(changes))
}

/// The id of each new row that a stored one can stand for, with that one's id.
async fn twins<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    edits: &[Edit<R>],
    is_same: impl Fn(&R, &R) -> bool,
) -> Result<HashMap<i64, i64>> {
    let (new, changed): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.before.is_none());
    if new.is_empty() {
        return Ok(HashMap::new());
    }
    let mut stored = table::all::<R>(connection, user).await?;
    stored.retain(|old| changed.iter().all(|edit| edit.id() != old.id()));
    let twin = |edit: &&Edit<R>| {
        // The same id is a change set being applied twice, which must stay stale.
        let is_twin =
            |old: &&R| is_same(edit.row(), old) && (old.id() != edit.id() || old.id() == 0);
        Some((edit.id(), stored.iter().find(is_twin)?.id()))
    };
    Ok(new.iter().filter_map(twin).collect())
}

fn afters_mut<R>(edits: &mut [Edit<R>]) -> impl Iterator<Item = &mut R> {
    edits
        .iter_mut()
        .filter_map(|edit| edit.after.as_deref_mut())
}
