//! Decides whether a column of fees must still be taken off the amounts.

use std::cmp::Ordering;

use super::accounts::TableAccount;
use super::balance;
use super::profile::Profile;
use super::transactions::Transactions;
use crate::builder::StatementBuilder;
use crate::words::sense::{FEE, GROSS, NET};
use crate::{Decimal, Role};

/// Takes the fees off `amounts` if these leave them out, and then returns the fees' column.
pub fn charge(
    transactions: &Transactions<'_>,
    accounts: &[TableAccount],
    amounts: &mut Vec<Decimal>,
    columns_are_chosen: bool,
    builder: &mut StatementBuilder<'_>,
) -> Option<usize> {
    let layout = transactions.layout;
    let column = layout.fees()?;
    let are_known_included = columns_are_chosen || layout.header(Role::Amount).any(NET);
    if are_known_included && !layout.has(Role::Fee) {
        return None;
    }
    let fees = transactions.sizes(|record| record.cell(column.index));
    let charged: Vec<Decimal> = amounts
        .iter()
        .zip(fees)
        .map(|(&amount, fee)| amount - column.in_units(fee))
        .collect();
    if charged == *amounts {
        return None;
    }

    if columns_are_chosen || are_left_out(transactions, accounts, column, amounts, &charged) {
        *amounts = charged;
        return Some(column.index);
    }
    if !layout.has(Role::Balance) {
        builder.warn(
            "The amounts were taken to include the fees. If they do not, mark the fee column in \
             the preview.",
        );
    }
    None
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
