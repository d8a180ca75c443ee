//! Decides whether a column of fees must still be taken off the amounts.

use std::cmp::Ordering;

use super::accounts::{TableAccount, lists_securities};
use super::balance;
use super::profile::Profile;
use super::transactions::Transactions;
use crate::text::quote;
use crate::words::sense::{FEE, GROSS, NET, TOTAL};
use crate::{Decimal, FeesAre, Need, Question, Role};

pub enum Fees {
    /// The amounts have them, or there are none.
    Included,
    /// Those in this column were taken off the amounts.
    Charged(usize),
    /// The file cannot show whether the amounts have those in this column.
    Unknown(usize),
}

/// Takes the fees off `amounts` if these leave them out. What the user has `told` counts only where
/// the file cannot show it.
pub fn charge(
    transactions: &Transactions<'_>,
    accounts: &[TableAccount],
    amounts: &mut Vec<Decimal>,
    columns_are_chosen: bool,
    told: Option<FeesAre>,
) -> Fees {
    let layout = transactions.layout;
    let Some(column) = layout.fees() else {
        return Fees::Included;
    };
    let are_known_included = columns_are_chosen || layout.header(Role::Amount).any(NET);
    if are_known_included && !layout.has(Role::Fee) {
        return Fees::Included;
    }
    let fees = transactions.sizes(|record| record.cell(column.index));
    let charged: Vec<Decimal> = amounts
        .iter()
        .zip(fees)
        .map(|(&amount, fee)| amount - column.in_units(fee))
        .collect();
    if charged == *amounts {
        return Fees::Included;
    }

    if columns_are_chosen || are_left_out(transactions, accounts, column, amounts, &charged) {
        *amounts = charged;
        return Fees::Charged(column.index);
    }
    // The amount of a trade or of a loan's payment is all the cash that moved.
    let amounts_are_totals = layout.header(Role::Amount).any(TOTAL)
        || lists_securities(layout)
        || transactions.loan.is_some();
    if layout.has(Role::Balance) || amounts_are_totals {
        return Fees::Included;
    }
    match told {
        Some(FeesAre::Included) => Fees::Included,
        Some(FeesAre::Extra) => {
            *amounts = charged;
            Fees::Charged(column.index)
        }
        None => Fees::Unknown(column.index),
    }
}

pub fn question(header: &str) -> Question {
    Question {
        need: Need::Fees,
        message: format!(
            "Do the amounts include the fees in the column {}, or are those extra?",
            quote(header)
        ),
    }
}

/// The running balance decides, and where it cannot, the headers do.
fn are_left_out(
    transactions: &Transactions<'_>,
    accounts: &[TableAccount],
    fees: &Profile,
    as_written: &[Decimal],
    charged: &[Decimal],
) -> bool {
    let balances_matched = |amounts: &[Decimal]| -> usize {
        accounts
            .iter()
            .map(|account| transactions.steps(account.rows.iter().copied(), amounts))
            .map(|steps| balance::best_fit(&steps).matches)
            .sum()
    };
    match balances_matched(charged).cmp(&balances_matched(as_written)) {
        Ordering::Greater => true,
        Ordering::Less => false,
        Ordering::Equal => {
            let layout = transactions.layout;
            let amounts_are_gross = layout.header(Role::Amount).any(GROSS);
            let is_plain_fee_beside_balance = fees.header == FEE && layout.has(Role::Balance);
            amounts_are_gross || is_plain_fee_beside_balance
        }
    }
}
