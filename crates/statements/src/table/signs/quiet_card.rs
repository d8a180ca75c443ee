//! A card that shows spending as positive, in a month with more credits than purchases.

use std::collections::HashSet;

use super::clues::{Clues, ROWS_TO_READ_WORDING};
use crate::words::sense::{BILL, IN, REPAYMENT};
use crate::{Decimal, Role};

/// How far the negative rows read as a card's credits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NegativeRows {
    /// The payment of the bill, and money back from shops or rewards.
    AreCredits,
    /// Payments of a bill, which the account that pays it could list in the same words.
    MayBeCredits,
    AreOrdinary,
}

impl NegativeRows {
    pub fn of(clues: &Clues<'_>, values: &[Decimal]) -> Self {
        let transactions = clues.transactions;
        let rows = transactions.rows.iter().zip(values);
        let rows = rows.take(ROWS_TO_READ_WORDING);
        let shops: HashSet<&str> = rows
            .clone()
            .filter(|(_, value)| value.is_positive())
            .map(|(row, _)| transactions.layout.cell(row.record, Role::Payee))
            .collect();

        let mut pays_bill = false;
        let mut has_money_back = false;
        let mut credits = 0;
        let mut others = 0;
        for (row, _) in rows.filter(|(_, value)| value.is_negative()) {
            let wording = clues.wording(row);
            let payee = transactions.layout.cell(row.record, Role::Payee);
            let is_money_back = !wording.any(BILL) && (wording.any(IN) || shops.contains(payee));
            pays_bill |= wording.any(BILL);
            has_money_back |= is_money_back;
            if is_money_back || wording.any(REPAYMENT) {
                credits += 1;
            } else {
                others += 1;
            }
        }
        if !pays_bill || credits <= others {
            Self::AreOrdinary
        } else if has_money_back {
            Self::AreCredits
        } else {
            Self::MayBeCredits
        }
    }
}
