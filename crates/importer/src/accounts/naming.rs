//! The name and kind of an account that an import creates.

use ledger::text::{MAX_NAME_CHARS, clip, filled};
use ledger::{AccountKind, Catalog, Currency};
use statements::AccountStatement;

use super::file_names::telling_words_as_written;
use super::numbers::ending;
use super::savings::reads_as_savings;
use crate::context::Context;
use crate::input::ReadStatement;

/// Left free at the end of a name, for a currency and a word that make it unique.
const SUFFIX_CHARS: usize = 16;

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
    let (numbers, mut names): (Vec<&str>, Vec<&str>) =
        telling_words_as_written(&statement.file.name)
            .into_iter()
            .partition(|word| word.chars().all(|c| c.is_ascii_digit()));
    let kind = kind_for(context, part, &statement.file.name);
    // The kind is guessed from the name, so a title must not hide what the file's name says of it.
    let keeps_kind =
        |title: &&str| kind == AccountKind::Checking || kind_for(context, part, title) == kind;
    if let Some(title) = part.title.as_deref().filter(keeps_kind) {
        names = title.split(' ').collect();
    } else if names.is_empty() || number_ending.is_some() {
        names = vec![kind.as_str()];
    }
    let mut words: Vec<String> = names.into_iter().map(capitalized).collect();
    match number_ending {
        Some(ending) => words.push(ending),
        None => words.extend(numbers.into_iter().map(str::to_owned)),
    }
    words
}

/// `wanted` if it is free. Else with the account's number or kind, where that tells it from the
/// account that has the name, and failing those with a count, as in "Checking 2".
pub(super) fn unused_name(
    catalog: &Catalog,
    wanted: &str,
    part: &AccountStatement,
    kind: AccountKind,
) -> String {
    let Some(namesake) = catalog.account_named(wanted) else {
        return wanted.to_owned();
    };
    let number = part.number.as_deref().map(ending);
    let other_kind = (kind != namesake.kind).then(|| capitalized(kind.as_str()));
    let telling = number.into_iter().chain(other_kind);
    telling
        .filter(|suffix| !wanted.contains(suffix.as_str()))
        .chain((2_u32..).map(|count| count.to_string()))
        .map(|suffix| format!("{wanted} {suffix}"))
        .find(|name| catalog.account_named(name).is_none())
        .expect("some count is free")
}

/// From the user, else from the statement, else from `name`, else from the rows.
pub(super) fn kind_for(context: &Context, part: &AccountStatement, name: &str) -> AccountKind {
    let stated = context.options.kind.or(stated_kind(part));
    stated.unwrap_or_else(|| match AccountKind::guess(name) {
        AccountKind::Checking if !says_checking(name) && reads_as_savings(part) => {
            AccountKind::Savings
        }
        // A name is too little reason to take all of a file's rows out of spending and income.
        AccountKind::Investment | AccountKind::Asset => AccountKind::Checking,
        guessed => guessed,
    })
}

pub(crate) fn stated_kind(part: &AccountStatement) -> Option<AccountKind> {
    part.kind.map(|kind| match kind {
        statements::AccountKind::Checking => AccountKind::Checking,
        statements::AccountKind::Savings => AccountKind::Savings,
        statements::AccountKind::Card => AccountKind::Card,
        statements::AccountKind::Cash => AccountKind::Cash,
        statements::AccountKind::Loan => AccountKind::Loan,
        statements::AccountKind::Wallet => AccountKind::Wallet,
        statements::AccountKind::Investment => AccountKind::Investment,
    })
}

/// [`AccountKind::guess`] also gives checking for a name that says nothing.
fn says_checking(name: &str) -> bool {
    let name = name.to_lowercase();
    ["checking", "chequing", "current", "giro"]
        .iter()
        .any(|word| name.contains(word))
}

/// Whether its parts differ only in their currency.
pub(super) fn is_of_one_account(statement: &ReadStatement) -> bool {
    let parts = &statement.parts;
    parts.iter().all(|part| is_same_account(part, &parts[0]))
}

fn is_same_account(a: &AccountStatement, b: &AccountStatement) -> bool {
    a.name == b.name && a.number == b.number
}

/// `HSBC` and `MyBank` stay as they are, and `harbor` and `HARBOR` become `Harbor`.
fn capitalized(word: &str) -> String {
    const MAX_INITIALS: usize = 4;
    let is_shouted = word.chars().count() > MAX_INITIALS && !word.chars().any(char::is_lowercase);
    let mut letters = word.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    if is_shouted {
        first.chain(letters.flat_map(char::to_lowercase)).collect()
    } else {
        first.chain(letters).collect()
    }
}
