//! Finding the bank's row for a payment that the user has logged.
//!
//! The two have the same amount and are a few days apart. Rows whose payees agree are paired
//! first, and then the rest by amount alone.

use std::collections::HashSet;

use ledger::{Catalog, Money, NEAR_DAYS, Transaction, may_be_paid_from};

use super::pairing::{self, Candidate};
use crate::days::day_of;
use crate::wording::{Names, are_alike};

pub(crate) struct Merge {
    pub logged: usize,
    pub bank: usize,
    /// The payees agree, and neither row has another candidate.
    pub is_likely: bool,
}

pub(crate) fn find(
    logged: &[&Transaction],
    bank: &[&Transaction],
    catalog: &Catalog,
) -> Vec<Merge> {
    let logged_names = Names::new(logged.len());
    let bank_names = Names::new(bank.len());
    let accounts_agree = |bank_index: usize, logged_index: usize| {
        may_be_paid_from(bank[bank_index], logged[logged_index], catalog)
    };
    let payees_agree = |bank_index: usize, logged_index: usize| {
        are_alike(
            bank_names.of(bank_index, bank[bank_index]),
            logged_names.of(logged_index, logged[logged_index]),
        )
    };

    let by_payee = pairing::nearest(
        candidates(bank),
        candidates(logged),
        NEAR_DAYS,
        |bank, logged| accounts_agree(bank, logged) && payees_agree(bank, logged),
    );
    let paired_bank: HashSet<usize> = by_payee.iter().map(|pair| pair.left).collect();
    let paired_logged: HashSet<usize> = by_payee.iter().map(|pair| pair.right).collect();
    let by_amount = pairing::nearest(
        candidates(bank).filter(|row| !paired_bank.contains(&row.index)),
        candidates(logged).filter(|row| !paired_logged.contains(&row.index)),
        NEAR_DAYS,
        accounts_agree,
    );

    let by_payee = by_payee.iter().map(|pair| Merge {
        logged: pair.right,
        bank: pair.left,
        is_likely: pair.is_only,
    });
    let by_amount = by_amount.iter().map(|pair| Merge {
        logged: pair.right,
        bank: pair.left,
        is_likely: false,
    });
    by_payee.chain(by_amount).collect()
}

fn candidates(rows: &[&Transaction]) -> impl Iterator<Item = Candidate<Money>> {
    rows.iter().enumerate().map(|(index, row)| Candidate {
        key: row.money(),
        day: day_of(row.date),
        index,
    })
}
