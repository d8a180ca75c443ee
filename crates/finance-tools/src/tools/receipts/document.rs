//! The arguments of `log_document`, and the work that they come to.

use importer::Preview;
use ledger::ChangeSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::arguments::{Type, choice};
use crate::tools::edits::Part;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Document {
    /// The attached file's id
    pub file: String,
    /// Every receipt or bill in the file
    #[serde(default)]
    pub receipts: Vec<Receipt>,
    /// Or every transaction of a bank or card statement
    #[serde(default)]
    pub(super) rows: Vec<Row>,
    /// For a statement; negative when owed
    pub opening_balance: Option<String>,
    /// For a statement; negative when owed
    pub closing_balance: Option<String>,
    /// A statement's printed total of money out
    pub total_out: Option<String>,
    /// A statement's printed total of money in
    pub total_in: Option<String>,
    /// Required for a statement. For a receipt, only if the user named one
    pub account: Option<String>,
    /// For a statement's new account: checking, savings, card, cash, loan, wallet or investment
    pub kind: Option<String>,
    /// ISO code
    pub currency: Option<String>,
    /// False keeps it apart from matching rows in the ledger
    pub merge: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Receipt {
    /// The total paid, like 12.50. Negative for a refund
    pub amount: String,
    pub payee: String,
    /// YYYY-MM-DD
    pub date: Option<String>,
    pub category: Option<String>,
    pub note: Option<String>,
    /// An expense unless given
    #[serde(rename = "type", default, deserialize_with = "choice")]
    pub kind: Option<Type>,
    /// Splits the total between categories
    #[serde(default)]
    pub parts: Vec<Part>,
    /// Only if the user says that it is not the one already logged
    pub another_purchase: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    /// YYYY-MM-DD
    pub date: String,
    /// As printed
    pub text: String,
    /// Without a sign, like 12.50
    pub amount: String,
    /// On a card, a purchase is out and a payment or refund is in
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Direction {
    Out,
    In,
}

pub(super) enum Work {
    Receipts(Box<ChangeSet>),
    Statement(Box<Preview>),
}
