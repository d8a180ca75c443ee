//! Finds the column that gives the currency of the amounts, and not that of a foreign amount.

use std::cmp::Reverse;

use super::assignment::Assignment;
use crate::Role;
use crate::table::profile::Profile;
use crate::words::sense::{ACCOUNT, AMOUNT, BILLED, CURRENCY, FOREIGN, VALUE};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CurrencyRank {
    is_accounts_own: bool,
    nearness_to_amount: Reverse<usize>,
    follows_amount: bool,
}

pub fn assign(columns: &mut Assignment<'_>) {
    let Some(amount) = columns.with(Role::Amount).or(columns.with(Role::MoneyOut)) else {
        return;
    };
    if amount.header_currency.is_some() {
        return;
    }
    let profiles = columns.profiles;
    columns.assign_best(Role::Currency, |column| {
        let is_accounts_own = column.header.any(BILLED | ACCOUNT);
        let is_named_foreign = column.header.any(FOREIGN) && !amount.header.any(FOREIGN);
        let is_for_other_amount =
            is_named_foreign || is_beside_foreign_amount(column, amount, profiles);
        let fits = holds_currencies(column) && (is_accounts_own || !is_for_other_amount);
        fits.then_some(CurrencyRank {
            is_accounts_own,
            nearness_to_amount: Reverse(column.index.abs_diff(amount.index)),
            follows_amount: column.index > amount.index,
        })
    });
}

fn holds_currencies(column: &Profile) -> bool {
    // "Valuta" means both value and currency.
    let header_allows = column.header.is_empty() || column.header.any(VALUE);
    let is_all_currencies = header_allows && column.currencies == column.filled;
    (column.header.any(CURRENCY) || is_all_currencies)
        && column.mostly(column.currencies)
        && column.is_full()
}

/// A currency column that stands by a foreign amount describes that amount, unless another column
/// is named as the foreign currency.
fn is_beside_foreign_amount(currency: &Profile, amount: &Profile, profiles: &[Profile]) -> bool {
    let foreign_currency_is_named = profiles
        .iter()
        .any(|column| column.header.all(CURRENCY | FOREIGN));
    profiles.iter().any(|other| {
        let is_other_amount =
            other.index != amount.index && other.header.any(AMOUNT) && other.may_be_money();
        let is_foreign = other.header.any(FOREIGN) || amount.header.any(BILLED);
        let has_own_currency = other.header.any(FOREIGN) && foreign_currency_is_named;
        let currency_follows_it = currency.index == other.index + 1;
        let currency_leads_it = currency.index + 1 == other.index && !currency.is_next_to(amount);
        is_other_amount
            && is_foreign
            && !has_own_currency
            && (currency_follows_it || currency_leads_it)
    })
}
