//! Telling a savings account by its rows.

use ledger::text::fold;
use statements::{AccountStatement, Row};

use crate::wording::words;

const INTEREST_WORDS: &str =
    "interest zinsen habenzinsen zinsgutschrift intérêts interets intereses juros interessi rente";
const MOVE_WORDS: &str = "transfer xfer tfr deposit withdrawal umbuchung übertrag einzahlung \
    auszahlung virement traspaso transferencia giroconto overboeking";

/// It earns interest, and money only moves in and out, with nothing bought.
pub(super) fn reads_as_savings(part: &AccountStatement) -> bool {
    let is_interest = |row: &Row| row.amount.is_positive() && has_any(row, INTEREST_WORDS);
    let mut rows = part.rows.iter();
    rows.all(|row| is_interest(row) || has_any(row, MOVE_WORDS))
        && part.rows.iter().any(is_interest)
}

fn has_any(row: &Row, list: &str) -> bool {
    words(&fold(&row.payee)).any(|word| list.split(' ').any(|listed| listed == word))
}
