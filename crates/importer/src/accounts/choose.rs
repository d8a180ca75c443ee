//! An account for each part of a statement: the one that the user named, the one that is
//! recognised, or a new one.

use ledger::{Account, AccountKind, Catalog, Currency, Draft, Import, ImportedPart};
use statements::AccountStatement;

use super::naming::{is_of_one_account, kind_for, name_for, unused_name};
use super::numbers::{NumberMatch, compare_numbers, ending};
use super::recognize::{Clues, recognize};
use crate::context::Context;
use crate::convert::{currency_of, number_of};
use crate::error::{Error, Result};
use crate::input::ReadStatement;

/// The most accounts, counting each currency apart, that one file may hold.
const MAX_ACCOUNTS: usize = 100;

/// No two parts share an account. New ones are created in `draft`, and doubts about the choice are
/// added to the statement's warnings.
pub(crate) fn choose_accounts(
    context: &Context,
    draft: &mut Draft,
    statement: &mut ReadStatement,
) -> Result<Vec<Account>> {
    if !context.synced.is_empty() {
        return Ok(context.synced.iter().map(|it| it.account.clone()).collect());
    }
    if statement.parts.len() > MAX_ACCOUNTS {
        return Err(Error::TooManyAccounts {
            limit: MAX_ACCOUNTS,
        });
    }
    let mut chosen: Vec<Account> = Vec::new();
    for part in &statement.parts {
        let currency = currency_of(part)?;
        let name = name_for(context, statement, part, currency);
        let may_take = |account: &Account| {
            let is_chosen = chosen.iter().any(|other| other.id == account.id);
            account.currency == currency && !is_chosen
        };
        let Some(account) = existing_account(context, statement, part, &name, may_take) else {
            chosen.push(create_account(context, draft, part, &name, currency)?);
            continue;
        };
        if compare_numbers(context, account, Some(part)) == NumberMatch::Different {
            statement.warnings.push(format!(
                "The file's account number is not the one that {} has had so far.",
                account.name
            ));
        }
        chosen.push(account.clone());
    }
    if let Some(other) = other_account_with_file(context, statement, &chosen) {
        let warning = format!("This file was imported into {} before.", other.name);
        statement.warnings.push(warning);
    }
    Ok(chosen)
}

/// `name_if_new` is also the name that an earlier import would have given the account.
fn existing_account<'a>(
    context: &'a Context,
    statement: &ReadStatement,
    part: &AccountStatement,
    name_if_new: &str,
    may_take: impl Fn(&Account) -> bool,
) -> Option<&'a Account> {
    let parts = statement.parts.iter();
    let is_alone_in_currency = parts
        .filter(|other| other.currency == part.currency)
        .count()
        == 1;
    if let Some(named) = context.named_account()
        && is_alone_in_currency
        && may_take(named)
    {
        return Some(named);
    }

    let is_only_account = is_of_one_account(statement);
    if context.given_name().is_some() && is_only_account {
        let named_with_currency = context.catalog.account_known_as(name_if_new);
        return named_with_currency
            .or_else(|| card_of_split_bill(context, &statement.layout, name_if_new))
            .filter(|account| may_take(account));
    }

    let clues = Clues {
        file: &statement.file,
        layout: &statement.layout,
        part: Some(part),
        is_only_account,
    };
    recognize(context, &clues, may_take)
}

/// An earlier version made "Visa 1007" and "Visa 1015" of a bill with two cards that was imported
/// as "Visa". The card with the most rows stands for the bill.
fn card_of_split_bill<'a>(context: &'a Context, layout: &str, name: &str) -> Option<&'a Account> {
    let mut bills = context.imports.iter().rev();
    bills.find_map(|import| {
        if import.contents.layout != layout || !is_split_by_card(import, &context.catalog) {
            return None;
        }
        let parts = import.contents.parts.iter();
        let busiest = parts.max_by_key(|part| part.lines.len())?;
        let made_name = format!("{name} {}", ending(busiest.number.as_deref()?));
        context.catalog.account_known_as(&made_name)
    })
}

/// Whether an import made a part for each of several cards in one currency.
pub(crate) fn is_split_by_card(import: &Import, catalog: &Catalog) -> bool {
    let currency_of_card = |part: &ImportedPart| {
        let account = catalog.account(part.account_id)?;
        (account.kind == AccountKind::Card && part.number.is_some()).then_some(account.currency)
    };
    let parts = &import.contents.parts;
    let first = parts.first().and_then(currency_of_card);
    parts.len() > 1 && first.is_some() && parts.iter().all(|part| currency_of_card(part) == first)
}

fn create_account(
    context: &Context,
    draft: &mut Draft,
    part: &AccountStatement,
    name: &str,
    currency: Currency,
) -> Result<Account> {
    let kind = kind_for(context, part, name);
    let account = Account {
        id: ledger::new_id(),
        name: unused_name(draft.catalog(), name, part, kind),
        kind,
        currency,
        opening_balance: 0,
        number: number_of(part),
        holder: None,
        closed_on: None,
        merged: Vec::new(),
    };
    draft.put_account(account.clone())?;
    Ok(account)
}

/// The account that this very file last went to, other than those that it goes to now.
fn other_account_with_file<'a>(
    context: &'a Context,
    statement: &ReadStatement,
    chosen: &[Account],
) -> Option<&'a Account> {
    context
        .earlier_parts()
        .rev()
        .filter(|earlier| earlier.import.sha256 == statement.file.sha256)
        .map(|earlier| earlier.part.account_id)
        .filter(|id| chosen.iter().all(|account| account.id != *id))
        .find_map(|id| context.catalog.account(id))
}
