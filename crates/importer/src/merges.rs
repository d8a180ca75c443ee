//! Joining a row that the user logged with the bank's row for the same payment.

use std::collections::HashSet;

use crate::pairing::{self, NEAR_DAYS};
use crate::record::day;
use crate::wording::{Names, are_alike};
use ledger::{AccountKind, Catalog, Transaction, TransactionType};

pub(crate) struct Match {
    pub logged: usize,
    pub bank: usize,
    /// The payees agree, and neither row has another candidate.
    pub is_likely: bool,
}

/// Takes rows with their places in the caller's lists.
pub(crate) fn find(
    logged: &[(usize, &Transaction)],
    bank: &[(usize, &Transaction)],
    catalog: &Catalog,
) -> Vec<Match> {
    let mut matches = Vec::new();
    let (mut used_logged, mut used_bank) = (HashSet::new(), HashSet::new());
    let (logged_names, bank_names) = (Names::new(logged.len()), Names::new(bank.len()));
    for must_be_alike in [true, false] {
        let entries = |rows: &[(usize, &Transaction)], used: &HashSet<usize>| -> Vec<_> {
            let free = rows.iter().enumerate().filter(|(at, _)| !used.contains(at));
            free.map(|(at, (_, row))| (row.money(), day(row.date), at))
                .collect()
        };
        let allows = |bank_at: usize, logged_at: usize| {
            let (bank, logged) = (bank[bank_at].1, logged[logged_at].1);
            // What is logged with no account named goes to a cash account, however it was paid.
            let is_cash =
                catalog.account(logged.account_id).map(|a| a.kind) == Some(AccountKind::Cash);
            let is_transfer = logged.kind == TransactionType::Transfer;
            (logged.account_id == bank.account_id || (is_cash && !is_transfer))
                && (!must_be_alike
                    || are_alike(
                        bank_names.of(bank_at, bank),
                        logged_names.of(logged_at, logged),
                    ))
        };
        let (left, right) = (entries(bank, &used_bank), entries(logged, &used_logged));
        for pair in pairing::nearest(left, right, NEAR_DAYS, allows) {
            used_bank.insert(pair.left);
            used_logged.insert(pair.right);
            let is_likely = must_be_alike && pair.is_only;
            matches.push(Match {
                logged: logged[pair.right].0,
                bank: bank[pair.left].0,
                is_likely,
            });
        }
    }
    matches
}
