//! The names that forms offer, in alphabetical order.

use ledger::Catalog;
use ledger::text::fold;

pub fn account_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.accounts.iter().map(|account| &account.name))
}

pub fn category_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.categories.iter().map(|category| &category.name))
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names: Vec<&str> = names.map(String::as_str).collect();
    names.sort_by_cached_key(|name| fold(name));
    names
}
