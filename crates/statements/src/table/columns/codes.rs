//! Finds the columns that mark each row's status and direction.

use super::assignment::Assignment;
use crate::Role;
use crate::table::profile::Profile;
use crate::words::sense::*;

pub fn assign(columns: &mut Assignment<'_>) {
    columns.assign_best(Role::Status, StatusRank::of);
    if let Some(amount) = columns.with(Role::Amount) {
        columns.assign_best(Role::Direction, |column| DirectionRank::of(column, amount));
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StatusRank {
    is_named: bool,
}

impl StatusRank {
    fn of(column: &Profile) -> Option<Self> {
        let header = column.header;
        let is_named = header.any(PENDING) || (header.any(STATUS | POSTED) && column.statuses > 0);
        let holds_statuses = column.mostly(column.statuses)
            && column.is_full()
            && !header.any(TEXT | PAYEE | CATEGORY);
        (is_named || holds_statuses).then_some(Self { is_named })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DirectionRank {
    is_named_and_understood: bool,
    known_codes: usize,
}

impl DirectionRank {
    fn of(column: &Profile, amount: &Profile) -> Option<Self> {
        let known_codes = column.in_codes + column.out_codes;
        // A header such as "Debit/credit details" may head descriptions.
        let is_description = column.header.any(TEXT) && !column.mostly(known_codes);
        let is_named = column.header.all(IN | OUT)
            && column.filled > 0
            && column.numbers == 0
            && !is_description;
        (is_named || holds_directions(column, amount)).then_some(Self {
            is_named_and_understood: is_named && known_codes > 0,
            known_codes,
        })
    }
}

fn holds_directions(column: &Profile, amount: &Profile) -> bool {
    let known_codes = column.in_codes + column.out_codes;
    let has_both_directions = column.in_codes > 0 && column.out_codes > 0;
    let amounts_are_unsigned = amount.negatives == 0;

    let is_transaction_type = column.header.any(TYPE) && !column.header.any(ACCOUNT | CARD);
    if is_transaction_type {
        let most_rows_are_known = known_codes * 2 > column.rows;
        return most_rows_are_known || (amounts_are_unsigned && has_both_directions);
    }
    if column
        .header
        .any(TEXT | PAYEE | NOTE | STATUS | ACCOUNT | CARD)
    {
        return false;
    }
    let is_all_known = known_codes == column.filled && column.is_full();
    let repeats_one_word = column.distinct == 1 && column.letters > column.filled;
    let is_single_letters = column.letters == column.filled;
    is_all_known
        && (has_both_directions || repeats_one_word || (is_single_letters && amounts_are_unsigned))
}
