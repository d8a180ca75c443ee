//! Two previews may each create the same account or category. The later one uses the earlier's.

use std::borrow::Cow;
use std::collections::HashMap;

use super::references::redirect;
use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::rows::{Account, Category, HomeCurrency, Row};
use crate::tables::Reader;
use crate::text::same_name;

/// `changes`, less each row that it would create and that now exists just so.
pub(super) async fn reusing_existing<'a>(
    ledger: &mut Reader<'_>,
    changes: &'a ChangeSet,
) -> Result<Cow<'a, ChangeSet>> {
    // An import's check for duplicates holds only for the accounts that it was previewed against.
    if !changes.imports.is_empty() {
        return Ok(Cow::Borrowed(changes));
    }
    let accounts = stand_ins(ledger, &changes.accounts, is_same_account).await?;
    let categories = stand_ins(ledger, &changes.categories, is_same_category).await?;
    let homes = stand_ins(ledger, &changes.home_currencies, HomeCurrency::eq).await?;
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
    redirect(&mut changes, &accounts, &categories);
    Ok(Cow::Owned(changes))
}

// An equal id would be one change set applied twice, which must stay stale.

fn is_same_account(new: &Account, stored: &Account) -> bool {
    let is_otherwise_equal = *stored
        == Account {
            id: stored.id,
            name: stored.name.clone(),
            ..new.clone()
        };
    // An opening balance is money, and must not vanish into another account's.
    new.id != stored.id
        && same_name(&new.name, &stored.name)
        && is_otherwise_equal
        && new.opening_balance == 0
}

fn is_same_category(new: &Category, stored: &Category) -> bool {
    let keeps_chosen_group = new.group_name.is_none() || new.group() == stored.group();
    new.id != stored.id && same_name(&new.name, &stored.name) && keeps_chosen_group
}

/// The id of each new row that a stored one can stand in for, with that one's id.
async fn stand_ins<R: Row>(
    ledger: &mut Reader<'_>,
    edits: &[Edit<R>],
    is_same: fn(&R, &R) -> bool,
) -> Result<HashMap<R::Id, R::Id>> {
    let (inserts, others): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.is_insert());
    let mut found = HashMap::new();
    if inserts.is_empty() {
        return Ok(found);
    }
    let mut untouched = ledger.all::<R>().await?;
    untouched.retain(|stored| others.iter().all(|edit| edit.id() != stored.id()));
    for insert in inserts {
        if let Some(stored) = untouched
            .iter()
            .find(|stored| is_same(insert.row(), stored))
        {
            found.insert(insert.id(), stored.id());
        }
    }
    Ok(found)
}
