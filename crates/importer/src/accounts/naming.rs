//! The name and kind of an account that an import creates.

use ledger::text::{MAX_NAME_CHARS, clip, filled, fold};
use ledger::{AccountKind, Currency};
use statements::AccountStatement;

use super::numbers::ending;
use crate::context::Context;
use crate::input::ReadStatement;
use crate::wording::words;

/// Left free at the end of a name, for a currency and a number that make it unique.
const SUFFIX_CHARS: usize = 10;
/// Words of a file's name that say nothing of its account.
const PLAIN_WORDS: &str = "account accounts activity all bank copy data download downloaded export \
    exported file final first from history latest month new next of old overlap part report second \
    statement statements stmt to transaction transactions january february march april may june july \
    august september october november december jan feb mar apr jun jul aug sep sept oct nov dec";

/// The name that the part's account gets if it is new. It ends in the currency where the account
/// comes in several.
pub(super) fn name_for(
    context: &Context,
    statement: &ReadStatement,
    part: &AccountStatement,
    currency: Currency,
) -> String {
    let words = name_words(context, statement, part);
    let name = clip(&words.join(" "), MAX_NAME_CHARS - SUFFIX_CHARS);
    let with_currency = format!("{name} {currency}");

    let namesake = context.catalog.account_named(&name);
    let is_taken_by_another_currency = namesake.is_some_and(|other| other.currency != currency);
    let exists_with_currency = context.catalog.account_named(&with_currency).is_some();
    let file_has_other_currencies = statement
        .parts
        .iter()
        .any(|other| is_same_account(part, other) && other.currency != part.currency);
    if is_taken_by_another_currency || exists_with_currency || file_has_other_currencies {
        with_currency
    } else {
        name
    }
}

/// From the user, else from the statement, else from the file's name.
fn name_words(
    context: &Context,
    statement: &ReadStatement,
    part: &AccountStatement,
) -> Vec<String> {
    let name_in_file = part.name.as_deref().and_then(filled);
    let number_ending = part.number.as_deref().map(ending);
    if let Some(given) = context.given_name() {
        let mut words = vec![given];
        if !is_of_one_account(statement) {
            words.extend(name_in_file.or(number_ending));
        }
        return words;
    }
    if let Some(name) = name_in_file {
        return vec![name];
    }
    let mut words = telling_words(&statement.file.name);
    if words.is_empty() || number_ending.is_some() {
        words = vec![kind_for(context, part, &statement.file.name).to_string()];
    }
    let words = words.iter().map(|word| capitalized(word));
    words.chain(number_ending).collect()
}

/// From the user, else from the statement, else from `name`.
pub(super) fn kind_for(context: &Context, part: &AccountStatement, name: &str) -> AccountKind {
    let in_file = part.kind.map(|kind| match kind {
        statements::AccountKind::Checking => AccountKind::Checking,
        statements::AccountKind::Savings => AccountKind::Savings,
        statements::AccountKind::Card => AccountKind::Card,
        statements::AccountKind::Cash => AccountKind::Cash,
        statements::AccountKind::Loan => AccountKind::Loan,
        statements::AccountKind::Wallet => AccountKind::Wallet,
        statements::AccountKind::Investment => AccountKind::Investment,
    });
    let stated = context.options.kind.or(in_file);
    stated.unwrap_or_else(|| AccountKind::guess(name))
}

/// Whether its parts differ only in their currency.
pub(super) fn is_of_one_account(statement: &ReadStatement) -> bool {
    let parts = &statement.parts;
    parts.iter().all(|part| is_same_account(part, &parts[0]))
}

fn is_same_account(a: &AccountStatement, b: &AccountStatement) -> bool {
    a.name == b.name && a.number == b.number
}

/// The words of a file's name that may tell its account: `chase` and `1234` in
/// `Chase1234_Activity_20260131.csv`.
pub(super) fn telling_words(name: &str) -> Vec<String> {
    let stem = fold(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let is_plain = |word: &str| PLAIN_WORDS.split(' ').any(|plain| plain == word);
    let names = words(&stem).filter(|word| word.len() > 1 && !is_plain(word));
    let is_year = |digits: &str| digits.starts_with("20");
    let number_endings = stem
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| digits.len() == 4 && !is_year(digits));
    names.chain(number_endings).map(str::to_owned).collect()
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}
