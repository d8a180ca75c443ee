//! The names that forms offer, in alphabetical order.

use ledger::Catalog;
use ledger::text::fold;

pub fn account_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.accounts.iter().map(|account| &account.name))
}

/// Those that a row can be put in, and the one that it is `chosen` to be in, though closed.
pub fn open_account_names<'a>(catalog: &'a Catalog, chosen: &str) -> Vec<&'a str> {
    let accounts = catalog.accounts.iter();
    let offered = accounts.filter(|account| account.is_open() || account.name == chosen);
    sorted(offered.map(|account| &account.name))
}

pub fn category_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.categories.iter().map(|category| &category.name))
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names: Vec<&str> = names.map(String::as_str).collect();
    names.sort_by_cached_key(|name| fold(name));
    names
}
