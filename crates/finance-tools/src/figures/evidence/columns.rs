//! What each column of a table of results holds, and in which currency.

use std::collections::HashSet;

use ledger::Currency;
use reports::{Analysis, Denomination, Unit};

use crate::figures::currencies::code;
use crate::figures::names::{Holds, holds};

pub(super) struct Column {
    pub index: usize,
    pub holds: Holds,
    /// Whether a row that names a currency overrules `currency`.
    pub follows_row: bool,
    pub currency: Option<Currency>,
    /// It is made of numbers in the query, and of nothing from the ledger.
    pub is_typed: bool,
    /// Skills repeat a total of all rows in each of them.
    pub is_grand_total: bool,
}

/// By their units. Those that cannot hold an amount are left out.
pub(super) fn of_query(analysis: &Analysis, names: &[&str], home: Option<Currency>) -> Vec<Column> {
    let column = |(index, unit): (usize, Option<Unit>)| {
        let (holds, denomination) = match unit? {
            Unit::Money(denomination) => (Holds::Money, denomination),
            Unit::MinorUnits(denomination) => (Holds::MinorUnits, denomination),
            // A note may mention an amount.
            Unit::None => (Holds::NotMoney, Denomination::Home),
            Unit::Typed => (holds(names[index]), Denomination::Home),
            Unit::Count | Unit::ExchangeRate | Unit::Ratio | Unit::Percentage | Unit::Misscaled => {
                return None;
            }
        };
        let is_typed = unit == Some(Unit::Typed);
        let is_home = denomination == Denomination::Home;
        Some(Column {
            index,
            holds,
            follows_row: !is_home,
            is_typed,
            is_grand_total: false,
            currency: if is_typed {
                None
            } else if is_home {
                home
            } else {
                only_currency_named(analysis)
            },
        })
    };
    analysis
        .units(names)
        .into_iter()
        .enumerate()
        .filter_map(column)
        .collect()
}

/// By their names, since a skill's tool keeps its query out of the thread.
pub(super) fn of_other_tool(names: &[&str], home: Option<Currency>) -> Vec<Column> {
    let column = |(index, name): (usize, &&str)| {
        let may_be_foreign =
            name.starts_with("original") || ["balance", "opening_balance"].contains(name);
        Column {
            index,
            holds: holds(name),
            follows_row: true,
            is_typed: false,
            is_grand_total: name.starts_with("total_"),
            currency: if may_be_foreign { None } else { home },
        }
    };
    names.iter().enumerate().map(column).collect()
}

/// As in `WHERE original_currency = 'JPY'`.
fn only_currency_named(analysis: &Analysis) -> Option<Currency> {
    let named: HashSet<Currency> = analysis
        .texts
        .iter()
        .filter_map(|text| code(text))
        .collect();
    if named.len() == 1 {
        named.into_iter().next()
    } else {
        None
    }
}
