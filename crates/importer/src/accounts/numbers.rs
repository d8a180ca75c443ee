//! Banks' account numbers, which each format writes in its own way.

use ledger::Account;
use ledger::text::fold;
use statements::AccountStatement;

use crate::context::Context;

/// How many of its last characters are enough to tell an account's number.
const ENDING_CHARS: usize = 4;
const MASKS: [char; 4] = ['*', 'X', 'x', '•'];

#[derive(PartialEq)]
pub(super) enum NumberMatch {
    Same,
    Different,
    /// The account or the file has none.
    Unknown,
}

/// An account has its own number, and those of the files that were imported into it.
pub(super) fn compare_numbers(
    context: &Context,
    account: &Account,
    part: Option<&AccountStatement>,
) -> NumberMatch {
    let Some(in_file) = part.and_then(|part| part.number.as_deref()) else {
        return NumberMatch::Unknown;
    };
    let imported = context
        .earlier_parts()
        .filter(|earlier| earlier.part.account_id == account.id)
        .flat_map(|earlier| &earlier.part.number);
    let mut known = account.number.iter().chain(imported).peekable();
    if known.peek().is_none() {
        NumberMatch::Unknown
    } else if known.any(|number| are_same(number, in_file)) {
        NumberMatch::Same
    } else {
        NumberMatch::Different
    }
}

/// One format gives an IBAN, another the number that ends it, a third `XXXX1234`.
fn are_same(a: &str, b: &str) -> bool {
    let a = after_mask(a);
    let b = after_mask(b);
    let are_long_enough = a.len().min(b.len()) >= ENDING_CHARS;
    let one_ends_the_other = a.ends_with(&b) || b.ends_with(&a);
    a == b || (are_long_enough && one_ends_the_other)
}

fn after_mask(number: &str) -> String {
    letters_and_digits(number.rsplit(MASKS).next().unwrap_or_default())
}

/// The `1234` of `GB00 BANK 0000 1234`.
pub(super) fn ending(number: &str) -> String {
    let chars: Vec<char> = letters_and_digits(number).to_uppercase().chars().collect();
    let start = chars.len().saturating_sub(ENDING_CHARS);
    chars[start..].iter().collect()
}

fn letters_and_digits(number: &str) -> String {
    fold(number)
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}
