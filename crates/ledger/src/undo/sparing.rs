//! Undoing a change without taking away what later ones have come to use.

use crate::change::{ChangeSet, Edit, deleted_ids};
use crate::error::Result;
use crate::rows::{Account, Category, HomeCurrency, Row};
use crate::tables::Writer;
use crate::write::references::check_unused;

/// The accounts, categories and home currency that a change created stay if later rows have come
/// to use them. They are taken out of `inverse`.
pub(super) async fn write_sparing_what_is_used(
    ledger: &mut Writer<'_>,
    inverse: &mut ChangeSet,
) -> Result<()> {
    let mut accounts = take_deletes(&mut inverse.accounts);
    let mut categories = take_deletes(&mut inverse.categories);
    let mut home = take_deletes(&mut inverse.home_currencies);
    let has_deletes = !(accounts.is_empty() && categories.is_empty() && home.is_empty());
    ledger.write(inverse).await?;

    let used_accounts = ledger.accounts_in_use(&deleted_ids(&accounts)).await?;
    accounts.retain(|edit| !used_accounts.contains(&edit.id()));
    ledger.write_rows(&accounts).await?;
    inverse.accounts.append(&mut accounts);

    let used_categories = ledger.categories_in_use(&deleted_ids(&categories)).await?;
    categories.retain(|edit| !used_categories.contains(&edit.id()));
    ledger.write_rows(&categories).await?;
    inverse.categories.append(&mut categories);

    let first_account = ledger.all::<Account>().await?.into_iter().next();
    let stored_home = ledger.all::<HomeCurrency>().await?;
    home.retain(|edit| first_account.is_none() && stored_home.contains(edit.row()));
    ledger.write_rows(&home).await?;
    inverse.home_currencies.append(&mut home);

    // With all of it spared, nothing would be undone.
    if has_deletes && inverse.is_empty() {
        check_unused::<Account>(used_accounts)?;
        check_unused::<Category>(used_categories)?;
        return Err(match first_account {
            Some(account) => Account::stale(account.id, "now depends on it"),
            None => HomeCurrency::stale(HomeCurrency::ID, "has been chosen since"),
        });
    }
    Ok(())
}

fn take_deletes<R: Row>(edits: &mut Vec<Edit<R>>) -> Vec<Edit<R>> {
    edits.extract_if(.., |edit| edit.is_delete()).collect()
}
