//! Finds the column that says which of the user's accounts each row is in.
//!
//! "Account" and "IBAN" often head the other party's, which follows the payee and keeps changing.

use super::assignment::Assignment;
use crate::Role;
use crate::table::profile::Profile;
use crate::words::sense::*;

/// More different account numbers than this are other people's.
const MAX_ACCOUNTS: usize = 12;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AccountRank {
    tells_accounts_apart: bool,
}

pub fn assign(columns: &mut Assignment<'_>) {
    let payee = columns.with(Role::Payee);
    columns.assign_best(Role::Account, |column| {
        let header = column.header;
        let names_something_else =
            header.any(OTHER | PAYER | TYPE | HOLDER | CURRENCY | AMOUNT | BALANCE | CATEGORY);
        if !header.any(ACCOUNT) || names_something_else || column.filled < column.rows {
            return None;
        }
        let holds_names = column.is_mostly_words() && !header.any(NUMBER | BANK);
        (holds_names || holds_own_numbers(column, payee)).then_some(AccountRank {
            tells_accounts_apart: column.distinct != 1,
        })
    });
}

fn holds_own_numbers(column: &Profile, payee: Option<&Profile>) -> bool {
    let has_few_that_repeat = column.distinct <= MAX_ACCOUNTS && column.distinct * 2 <= column.rows;
    let repeats = column.distinct == 1 || has_few_that_repeat;
    let is_before_payee = payee.is_none_or(|payee| column.index < payee.index);
    let repeats_beyond_chance = column.rows > MAX_ACCOUNTS && !column.header.any(BANK);
    !column.header.any(PAYEE) && repeats && (is_before_payee || repeats_beyond_chance)
}
