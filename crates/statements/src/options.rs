//! What the user has told us about a file.

use serde::{Deserialize, Serialize};

use crate::AccountKind;

/// Answers to earlier questions, and what the user knows of the account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Used when the file's dates can be read in this order.
    pub date_order: Option<DateOrder>,
    /// Applies to a table with one amount column and nothing that marks each row as in or out.
    pub positive_is: Option<PositiveIs>,
    /// Replaces the detected role of every column.
    pub columns: Option<Columns>,
    /// The ISO 4217 code to use where the file names none.
    pub currency: Option<String>,
    /// The kind of account, where the file names none.
    pub account_kind: Option<AccountKind>,
}

/// How to read a date such as 01/02/2026.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    /// Year first. It needs saying only for two-digit years, as in 26/02/01.
    Ymd,
}

/// What a positive amount in the file means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PositiveIs {
    Spending,
    Income,
}

/// The role of each column of a table, from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Columns(pub Vec<Role>);

/// What a column holds. Several columns may be `Payee` (the first that is filled counts) or `Note`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Ignore,
    Date,
    /// Money in and out in one column.
    Amount,
    MoneyOut,
    MoneyIn,
    /// Marks each row as in or out, such as `D` and `C`.
    Direction,
    /// A charge that the amount does not include.
    Fee,
    Balance,
    Currency,
    Payee,
    /// The other party of money in, where the file keeps it apart from the payee.
    Payer,
    Note,
    Category,
    /// Marks rows as pending, declined and so on.
    Status,
    Account,
    BankId,
}

impl Role {
    /// Every role, in the order to offer them.
    pub const ALL: [Self; 16] = [
        Self::Ignore,
        Self::Date,
        Self::Amount,
        Self::MoneyOut,
        Self::MoneyIn,
        Self::Direction,
        Self::Fee,
        Self::Balance,
        Self::Currency,
        Self::Payee,
        Self::Payer,
        Self::Note,
        Self::Category,
        Self::Status,
        Self::Account,
        Self::BankId,
    ];

    /// The role's name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Ignore => "Not used",
            Self::Date => "Date",
            Self::Amount => "Amount",
            Self::MoneyOut => "Money out",
            Self::MoneyIn => "Money in",
            Self::Direction => "In or out",
            Self::Fee => "Fee",
            Self::Balance => "Balance",
            Self::Currency => "Currency",
            Self::Payee => "Payee",
            Self::Payer => "Payer",
            Self::Note => "Note",
            Self::Category => "Category",
            Self::Status => "Status",
            Self::Account => "Account",
            Self::BankId => "Bank's id",
        }
    }
}
