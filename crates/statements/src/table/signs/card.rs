//! Whether a table is a credit card's. A debit card's statement mentions a card too, so it takes
//! more: a repayment, or spending that is shown as positive.

use super::clues::{Clues, ROWS_TO_READ_WORDING};
use crate::words::sense::{BILL, REPAYMENT};
use crate::{Decimal, Role};

const ROWS_TO_COMPARE_SIGNS: usize = 200;

/// `amounts` have their settled signs.
pub fn is_credit_card(clues: &Clues<'_>, amounts: &[Decimal]) -> bool {
    let transactions = clues.transactions;
    let layout = transactions.layout;
    let writes_money_in_as_negative = transactions
        .rows
        .iter()
        .zip(amounts)
        .take(ROWS_TO_COMPARE_SIGNS)
        .filter(|(_, amount)| amount.is_positive())
        .any(|(row, _)| layout.cell(row.record, Role::Amount).starts_with('-'));
    if has_repayment(clues, amounts, writes_money_in_as_negative) {
        return true;
    }

    let first_amount = layout.number(transactions.rows[0].record, Role::Amount);
    let starts_positive = first_amount.is_none_or(|amount| amount.face_value.is_positive());
    let is_titled_card_bill =
        clues.titles_mention_card() && starts_positive && !layout.has(Role::Balance);
    clues.looks_like_card() && (writes_money_in_as_negative || is_titled_card_bill)
}

/// Whether some money in reads as the payment of a card's bill.
fn has_repayment(
    clues: &Clues<'_>,
    amounts: &[Decimal],
    writes_money_in_as_negative: bool,
) -> bool {
    let accounts = clues.transactions.layout.profile(Role::Account);
    let is_one_account = accounts.is_none_or(|column| column.distinct == 1);
    if !is_one_account || clues.has_bank_columns() {
        return false;
    }
    // With a bank's signs, it takes words that only a card's statement uses.
    let proof = if writes_money_in_as_negative {
        REPAYMENT
    } else {
        BILL
    };
    let rows = clues.transactions.rows.iter().zip(amounts);
    rows.filter(|(_, amount)| amount.is_positive())
        .take(ROWS_TO_READ_WORDING)
        .any(|(row, _)| clues.wording(row).any(proof))
}
