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
    let numbers_are_of_cards = is_bill_with_cardholders(columns);
    columns.assign_best(Role::Account, |column| {
        let header = column.header;
        let names_something_else =
            header.any(OTHER | PAYER | TYPE | HOLDER | CURRENCY | AMOUNT | BALANCE | CATEGORY);
        if !header.any(ACCOUNT) || names_something_else || column.filled < column.rows {
            return None;
        }
        let holds_names = column.is_mostly_words() && !header.any(NUMBER | BANK);
        let holds_numbers = !numbers_are_of_cards && holds_own_numbers(column, payee);
        (holds_names || holds_numbers).then_some(AccountRank {
            tells_accounts_apart: column.distinct != 1,
        })
    });
}

/// Each holder on a bill has a card with its own number, but they owe one balance.
fn is_bill_with_cardholders(columns: &Assignment<'_>) -> bool {
    let names_cardholders = |column: &Profile| {
        column.header.all(CARD | HOLDER) && column.is_mostly_words() && column.is_full()
    };
    let is_banks = |column: &Profile| column.header.any(BANK | BALANCE);
    columns.profiles.iter().any(names_cardholders) && !columns.profiles.iter().any(is_banks)
}

fn holds_own_numbers(column: &Profile, payee: Option<&Profile>) -> bool {
    let has_few_that_repeat = column.distinct <= MAX_ACCOUNTS && column.distinct * 2 <= column.rows;
    let repeats = column.distinct == 1 || has_few_that_repeat;
    let is_before_payee = payee.is_none_or(|payee| column.index < payee.index);
    let repeats_beyond_chance = column.rows > MAX_ACCOUNTS && !column.header.any(BANK);
    !column.header.any(PAYEE) && repeats && (is_before_payee || repeats_beyond_chance)
}
