//! Where money is kept or owed.

use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, Display, IntoStaticStr, VariantArray};

use super::column::{Column, parsed};
use super::row::{Row, row};
use crate::error::{Error, Result};
use crate::ids::AccountId;
use crate::money::{Currency, Money};
use crate::text::{MAX_NAME_CHARS, check_label, check_person, check_required, fold, parse_choice};

row! {
    pub struct Account in accounts {
        pub id: AccountId,
        pub name: String,
        pub kind: AccountKind,
        pub currency: Currency,
        /// Minor units, before the first transaction. Money owed is negative. Once the account has
        /// dated balances, they may decide instead: see [`BalanceHistory`](crate::BalanceHistory).
        pub opening_balance: i64,
        /// The bank's number for it.
        pub number: Option<String>,
        /// Whose it is. `None` for a joint account.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub holder: Option<String>,
        /// From the end of this day it holds nothing, and is left out of lists.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub closed_on: Option<Date>,
        /// The accounts that were merged into it, oldest first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub merged: Vec<MergedAccount>,
    }
}

/// An account that is gone, but that imports and answers to Review may still name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MergedAccount {
    pub id: AccountId,
    pub name: String,
}

/// A JSON list.
impl Column for Vec<MergedAccount> {
    fn cell(&self) -> Cell<'_> {
        let json = serde_json::to_string(self).expect("names and ids are plain data");
        json.into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        serde_json::from_str(row.try_get(index)?).map_err(sqlx::Error::decode)
    }
}

impl Account {
    pub fn is_open(&self) -> bool {
        self.closed_on.is_none()
    }

    pub fn opening(&self) -> Money {
        Money::new(self.opening_balance, self.currency)
    }
}

impl Row for Account {
    const NOUN: &str = "account";
    const PLURAL: &str = "accounts";

    fn check(&self) -> Result<()> {
        self.opening().checked()?;
        check_label("An account number", self.number.as_deref())?;
        check_person("A holder's name", self.holder.as_deref())?;
        check_required("An account's name", &self.name, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    AsRefStr,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum AccountKind {
    Checking,
    Savings,
    Card,
    Cash,
    Loan,
    /// Such as PayPal: it pays with money from the bank or a card.
    Wallet,
    /// What happens in it is neither spending nor income.
    Investment,
    /// Such as a house or a car.
    Asset,
}

impl AccountKind {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether its balance moves with no transaction, as prices do.
    pub fn has_market_value(self) -> bool {
        matches!(self, Self::Investment | Self::Asset)
    }

    /// Whether its balance is below zero as a rule.
    pub fn is_owed(self) -> bool {
        matches!(self, Self::Card | Self::Loan)
    }

    /// For an account that is created by being named.
    pub fn guess(name: &str) -> Self {
        let name = name.to_lowercase();
        let has_any = |words: &[&str]| {
            name.split(|c: char| !c.is_alphabetic())
                .any(|word| words.contains(&word))
        };
        // Some banks have "credit" in their names.
        let is_bank_name = has_any(&["union", "agricole", "mutuel", "suisse"]);
        let sounds_like_card = has_any(&[
            "card",
            "creditcard",
            "kreditkarte",
            "visa",
            "mastercard",
            "amex",
        ]) || (has_any(&["credit"]) && !is_bank_name);
        let has_any_within = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let sounds_like_loan = has_any(&["loan", "mortgage", "prêt", "hipoteca", "mutuo"])
            || has_any_within(&["darlehen", "autokredit", "ratenkredit", "hypothe", "lån"]);
        let sounds_like_investments = has_any(&[
            "brokerage",
            "investment",
            "investments",
            "pension",
            "retirement",
            "sipp",
        ]) || has_any_within(&["401k", "401(k)", "403b"]);
        if has_any(&["savings", "saving", "isa"]) {
            Self::Savings
        } else if sounds_like_loan {
            Self::Loan
        } else if sounds_like_card && !has_any(&["debit", "checking"]) {
            // Before cash, since some cards have "cash" in their names.
            Self::Card
        } else if sounds_like_investments && !has_any(&["checking"]) {
            Self::Investment
        } else if has_any(&["house", "property", "car"])
            && !has_any(&["account", "checking", "fund"])
        {
            Self::Asset
        } else if has_any(&["paypal", "venmo", "cashapp"]) || name.contains("cash app") {
            Self::Wallet
        } else if has_any(&["cash", "wallet"]) {
            Self::Cash
        } else {
            Self::Checking
        }
    }
}

impl FromStr for AccountKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("An account's kind", text)
    }
}

impl Column for AccountKind {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}
