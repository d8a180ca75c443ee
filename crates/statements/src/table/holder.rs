//! Finds the rows whose other party is the account's own holder.

use std::collections::BTreeSet;

use super::transactions::Transactions;
use crate::text::fold;
use crate::{Role, Row};

/// `indexes` are those of `rows` among `transactions`.
pub fn mark_own_name(rows: &mut [Row], indexes: &[usize], transactions: &Transactions<'_>) {
    let layout = transactions.layout;
    let mut titles = transactions.titles.iter();
    let in_titles = titles.find_map(|titles| titles.holder.as_deref());
    if in_titles.is_none() && !layout.has(Role::Payer) {
        return;
    }
    for (row, &index) in rows.iter_mut().zip(indexes) {
        let record = transactions.rows[index].record;
        let payer = layout.cell(record, Role::Payer);
        let payee = layout.cell(record, Role::Payee);
        row.names_holder = is_same_person(payer, payee)
            || in_titles.is_some_and(|holder| is_same_person(holder, &row.payee));
    }
}

/// Banks write the surname first or last.
pub fn is_same_person(a: &str, b: &str) -> bool {
    if a.is_empty() || b.is_empty() {
        return false;
    }
    let [a, b] = [a, b].map(fold);
    let names: BTreeSet<&str> = a.split(' ').collect();
    names == b.split(' ').collect()
}
