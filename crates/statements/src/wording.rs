//! What the text of one transaction says by itself, for rows that come from no table.

use crate::skip_reason::SkipReason;
use crate::text::is_one_of;
use crate::words::sense::BILL;
use crate::words::{Summary, WORDING};

/// How budgeting apps start the payee of a transfer, before the other account's name.
const TRANSFER_PREFIXES: [&str; 2] = ["Transfer : ", "Transfer: "];

/// Why a row with this text is no booked transaction, if it is not.
pub fn why_left_out(text: &str) -> Option<impl std::fmt::Display + use<>> {
    if Summary::certain(text).is_some() {
        Some(SkipReason::BalanceOrTotal)
    } else if starts_with_pending(text) {
        Some(SkipReason::Pending)
    } else {
        None
    }
}

/// The other account, if the text is a budgeting app's way to write a transfer.
pub fn transfer_account(text: &str) -> Option<&str> {
    TRANSFER_PREFIXES
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
}

/// Whether it has words that only a card's statement uses for the payment of its bill.
pub fn reads_as_card_payment(text: &str) -> bool {
    WORDING.sense(text).any(BILL)
}

pub(crate) fn starts_with_pending(text: &str) -> bool {
    let start = text.get(.."pending:".len()).unwrap_or_default();
    is_one_of(start, &["pending:", "pending "])
}
