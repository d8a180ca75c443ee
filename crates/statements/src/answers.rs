//! What a user can tell us about a file's layout. Callers store these, so their shape must not change.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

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

/// Whether a table's amounts already have the fees that it lists beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeesAre {
    Included,
    Extra,
}

/// The role of each column of a table, from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Columns(pub Vec<Role>);

/// What a column holds. Several columns may be `Payee` (the first that is filled counts) or `Note`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[strum(to_string = "Not used")]
    Ignore,
    Date,
    /// Money in and out in one column.
    Amount,
    #[strum(to_string = "Money out")]
    MoneyOut,
    #[strum(to_string = "Money in")]
    MoneyIn,
    /// Marks each row as in or out, such as `D` and `C`.
    #[strum(to_string = "In or out")]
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
    #[strum(to_string = "Bank's id")]
    BankId,
}

impl Role {
    /// Every role, in the order to offer them.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The role's name for people.
    pub fn label(self) -> &'static str {
        self.into()
    }
}
