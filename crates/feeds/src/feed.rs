//! What a provider of bank data must do, and what it gives.

use std::collections::HashMap;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ledger::text::{clip, tidy};
use ledger::{AccountId, AccountKind, Currency, Money, Period, add_days};
use serde::{Deserialize, Serialize};
use statements::{AccountStatement, DatedBalance, Decimal, Row};

use crate::error::Result;

/// How far before the last synced day a sync reads again, for rows that the bank books late.
const OVERLAP_DAYS: i64 = 30;
pub(crate) const MAX_ACCOUNTS: usize = 100;
const MAX_QUOTED_CHARS: usize = 300;

pub(crate) trait Feed {
    /// Lists every account, with the rows of at least those that are wanted. Trouble with one bank
    /// or account is a message, and not an error.
    async fn fetch(&self, wanted: &Wanted) -> Result<Fetched>;
}

pub(crate) struct Wanted {
    pub today: Date,
    pub zone: TimeZone,
    /// By [`Identity::key`].
    pub accounts: HashMap<String, WantedAccount>,
}

#[derive(Clone, Copy)]
pub(crate) struct WantedAccount {
    pub id: AccountId,
    /// `None` asks for all the history there is.
    pub synced_through: Option<Date>,
}

impl WantedAccount {
    /// The first day to read.
    pub fn since(self) -> Option<Date> {
        self.synced_through.map(|day| add_days(day, -OVERLAP_DAYS))
    }
}

#[derive(Default)]
pub(crate) struct Fetched {
    pub accounts: Vec<BankAccount>,
    /// The names of accounts that cannot be synced, such as one of points.
    pub left_out: Vec<String>,
    /// For the user, with what to do.
    pub messages: Vec<String>,
}

impl Fetched {
    pub fn account(&self, key: &str) -> Option<&BankAccount> {
        self.accounts.iter().find(|it| it.identity.key == key)
    }
}

pub(crate) struct BankAccount {
    pub identity: Identity,
    /// `None` if it was not read.
    pub listing: Option<Listing>,
}

impl BankAccount {
    pub fn rows(&self) -> &[Row] {
        self.listing.as_ref().map_or(&[], |listing| &listing.rows)
    }

    /// For the importer to recognise it by.
    pub fn as_statement(&self) -> AccountStatement {
        AccountStatement {
            number: self.identity.number.clone(),
            currency: Some(self.identity.currency.code().to_owned()),
            rows: self.rows().to_vec(),
            ..AccountStatement::default()
        }
    }
}

/// An account as its provider describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// Unique in the connection. It may change when a bank is reconnected.
    pub key: String,
    pub bank: String,
    pub name: String,
    pub number: Option<String>,
    pub currency: Currency,
    /// A guess, where the provider does not say.
    pub kind: AccountKind,
}

pub(crate) struct Listing {
    /// Booked ones only.
    pub rows: Vec<Row>,
    pub balance: Option<DatedBalance>,
    /// The days that were read in full. The bank's history may start later.
    pub complete: Option<Period>,
    /// Older days were wanted, and may be had another time.
    pub is_cut_short: bool,
}

/// A provider's own words, as one line of bounded length.
pub(crate) fn one_line(text: &str) -> String {
    clip(&tidy(text), MAX_QUOTED_CHARS)
}

/// The same in quotation marks, as a sentence that another can follow.
pub(crate) fn quotation(text: &str) -> String {
    let text = one_line(text);
    let has_ending = text.ends_with(['.', '!', '?', '…']);
    format!("“{text}{}”", if has_ending { "" } else { "." })
}

/// A decimal string or a number, if it is an amount that the ledger can hold.
pub(crate) fn amount(value: &serde_json::Value, currency: Currency) -> Option<Decimal> {
    decimal(value).filter(|&amount| fits(amount, currency))
}

/// As [`amount`], but rounded if need be: a broker's may have fractions of a cent.
pub(crate) fn balance(value: &serde_json::Value, currency: Currency) -> Option<Decimal> {
    let rounded = decimal(value)?.rounded_to_cents();
    amount(value, currency).or(fits(rounded, currency).then_some(rounded))
}

fn decimal(value: &serde_json::Value) -> Option<Decimal> {
    text_of(value)?.trim().parse().ok()
}

fn fits(amount: Decimal, currency: Currency) -> bool {
    let minor = amount.to_minor(currency.exponent());
    minor.is_some_and(|minor| Money::new(minor, currency).checked().is_ok())
}

/// Servers differ in whether they put a number in quotes.
pub(crate) fn text_of(value: &serde_json::Value) -> Option<String> {
    match value {
        serde_json::Value::String(text) => Some(text.clone()),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub(crate) fn unreadable_rows(count: usize, account: &str) -> String {
    let rows = ledger::text::counted(count, "transaction", "transactions");
    format!(
        "Left out {rows} of {account} with no date or amount that Bursar can read. Compare the \
         account with your bank's statement."
    )
}
