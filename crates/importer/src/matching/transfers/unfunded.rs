//! A wallet's rows and the bank's rows for the same payments, where the wallet's funding is missing
//! or not known as such. An earlier version imported wallets so.

use ledger::{Catalog, NEAR_DAYS, RateTable, Transaction};

use super::evidence::Evidence;
use crate::days::day_of;
use crate::matching::pairing::{self, Candidate};
use crate::wording::Wording;

/// Indexes into the rows. Opposite amounts are a transfer. Equal ones are one payment, twice.
pub(crate) struct WalletPair {
    pub bank: usize,
    pub wallet: usize,
}

pub(crate) fn wallet_pairs(
    rows: &[&Transaction],
    catalog: &Catalog,
    rates: &RateTable,
) -> Vec<WalletPair> {
    let evidence = Evidence::new(rows, catalog, rates);
    let mut is_open = Vec::from_iter(rows.iter().map(|row| !row.is_linked() && !row.is_split()));
    let mut found = Vec::new();
    // Funding goes first, or the bank's row would be taken for the purchase that it paid for.
    for sign in [-1, 1] {
        let candidates = |in_wallet: bool, sign: i64| {
            let is_wanted =
                |&index: &usize| is_open[index] && evidence.is_in_wallet(index) == in_wallet;
            let candidate = |index: usize| Candidate {
                key: (rows[index].flow * sign, rows[index].currency),
                day: day_of(rows[index].date),
                index,
            };
            Vec::from_iter((0..rows.len()).filter(is_wanted).map(candidate))
        };
        let pairs = pairing::nearest(
            candidates(false, 1),
            candidates(true, sign),
            NEAR_DAYS,
            |bank, wallet| {
                // The bank books a payment after the wallet does.
                let is_in_order = sign < 0 || rows[wallet].date <= rows[bank].date;
                let is_purchase_or_income = sign < 0 && Wording::of_row(rows[wallet]).is_ordinary();
                is_in_order && !is_purchase_or_income && evidence.names_wallet_of(bank, wallet)
            },
        );
        for pair in pairs {
            is_open[pair.left] = false;
            is_open[pair.right] = false;
            found.push(WalletPair {
                bank: pair.left,
                wallet: pair.right,
            });
        }
    }
    found
}
