//! An OFX amount's sign should say which way the money went. Some banks leave it off, turn it
//! round or put it on every row, and then the rows' types decide.

use super::transaction::OfxTransaction;
use crate::words::sense::{IN, REPAYMENT};
use crate::{AccountKind, Decimal};

/// `PAYMENT` is in neither list, because it is money out of a bank account and into a card.
const OUTGOING_TYPES: [&str; 9] = [
    "DEBIT",
    "CHECK",
    "POS",
    "ATM",
    "FEE",
    "SRVCHG",
    "CASH",
    "DIRECTDEBIT",
    "REPEATPMT",
];
const INCOMING_TYPES: [&str; 3] = ["CREDIT", "DEP", "DIRECTDEP"];

/// How a statement writes its signs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signs {
    /// Money in is positive, as the standard says.
    Usual,
    /// Both directions are positive, so a negative credit undoes an earlier one.
    LeftOff,
    /// Spending is positive, and money in is negative.
    Turned,
    AllNegative,
}

impl Signs {
    pub fn of(booked: &[OfxTransaction<'_>]) -> Self {
        let rows_where = |has_sign: fn(Decimal) -> bool| -> Vec<&OfxTransaction<'_>> {
            let rows = booked.iter();
            rows.filter(|row| has_sign(row.amount.face_value)).collect()
        };
        let positives = rows_where(Decimal::is_positive);
        let negatives = rows_where(Decimal::is_negative);

        let negatives_go_both_ways =
            count(&negatives, is_outgoing) > 0 && count(&negatives, is_plainly_money_in) > 0;
        if positives.is_empty() && negatives_go_both_ways {
            return Self::AllNegative;
        }

        let only_credits_are_negative = negatives
            .iter()
            .all(|row| is_incoming(row) || is_payment(row));
        // Beside negative rows, one positive purchase may be a refund that does not say so.
        let purchases_needed = if negatives.is_empty() { 1 } else { 2 };
        let spending_is_positive = count(&positives, is_plain_debit) > 0
            || count(&positives, is_purchase) >= purchases_needed;
        if !only_credits_are_negative || !spending_is_positive {
            return Self::Usual;
        }
        let credits_are_positive =
            count(&positives, is_incoming) >= count(&negatives, is_incoming).max(1);
        if negatives.is_empty() || credits_are_positive {
            Self::LeftOff
        } else {
            Self::Turned
        }
    }

    /// The amount with money in positive.
    pub fn settle(
        self,
        row: &OfxTransaction<'_>,
        written: Decimal,
        account_kind: Option<AccountKind>,
    ) -> Decimal {
        let undoes_credit = self == Self::LeftOff && written.is_negative() && is_incoming(row);
        if self == Self::Usual || undoes_credit {
            return written;
        }
        let sign_shows_money_in = written.is_negative() && self != Self::AllNegative;
        let payments_are_money_in = sign_shows_money_in || account_kind == Some(AccountKind::Card);
        let is_money_out = if is_payment(row) {
            !payments_are_money_in
        } else if self == Self::AllNegative {
            !is_incoming(row) && !reads_as_money_in(row)
        } else if self == Self::Turned {
            !is_incoming(row)
        } else {
            let is_cards_interest =
                account_kind == Some(AccountKind::Card) && row.fields.is_type(&["INT"]);
            is_outgoing(row) || is_cards_interest
        };
        written.abs().negated_if(is_money_out)
    }
}

fn count(rows: &[&OfxTransaction<'_>], fits: fn(&OfxTransaction<'_>) -> bool) -> usize {
    rows.iter().filter(|row| fits(row)).count()
}

fn is_outgoing(row: &OfxTransaction<'_>) -> bool {
    row.fields.is_type(&OUTGOING_TYPES)
}

fn is_incoming(row: &OfxTransaction<'_>) -> bool {
    row.fields.is_type(&INCOMING_TYPES)
}

fn is_payment(row: &OfxTransaction<'_>) -> bool {
    row.fields.is_type(&["PAYMENT"])
}

fn reads_as_money_in(row: &OfxTransaction<'_>) -> bool {
    !is_outgoing(row) && row.wording().any(IN | REPAYMENT)
}

/// The type is not enough, since some banks call a credit card's purchases `CREDIT`.
fn is_plainly_money_in(row: &OfxTransaction<'_>) -> bool {
    is_incoming(row) && reads_as_money_in(row)
}

/// A refund may keep the type of the purchase.
fn is_purchase(row: &OfxTransaction<'_>) -> bool {
    row.fields.is_type(&["POS", "DIRECTDEBIT", "CHECK", "ATM"]) && !row.wording().any(IN)
}

fn is_plain_debit(row: &OfxTransaction<'_>) -> bool {
    row.fields.is_type(&["DEBIT"]) && !row.wording().any(IN)
}
