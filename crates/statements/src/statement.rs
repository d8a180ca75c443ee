//! What a file was found to hold.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Columns, DateOrder, Decimal};

/// Everything read from one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub format: Format,
    /// The same for every file with this layout: the key under which to remember answers.
    pub layout: String,
    /// One for each account and currency that has rows, in the file's order.
    pub accounts: Vec<AccountStatement>,
    /// Lines that are not booked transactions. Empty lines and a table's first header are not listed.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// A sentence that says which of a PDF's own figures its rows agree with.
    pub proof: Option<String>,
    /// Day-first or month-first, when a date rules the other out.
    pub date_order: Option<DateOrder>,
    /// Present when the file is a table.
    pub table: Option<TableView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Spreadsheet,
    Ofx,
    Qif,
    Camt,
    Mt940,
    Pdf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AccountKind {
    Checking,
    Savings,
    Card,
    Cash,
    Loan,
    Wallet,
    Investment,
}

/// The rows of one account in one currency.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccountStatement {
    pub name: Option<String>,
    /// What a title calls it, such as "Everyday Saver". Several accounts may have that product's name.
    pub title: Option<String>,
    pub number: Option<String>,
    pub kind: Option<AccountKind>,
    /// An ISO 4217 code, possibly a withdrawn one: the file's, else that of the options.
    pub currency: Option<String>,
    /// The balance before the earliest row. Money owed is negative.
    pub opening_balance: Option<Decimal>,
    /// The balance after the latest row.
    pub closing_balance: Option<Decimal>,
    /// Present when a running balance breaks, or stops before the latest row: what it says on each
    /// side of a break and at its end, oldest first. Or the one balance that a title gives for a day.
    /// These count in place of `closing_balance`.
    pub dated_balances: Vec<DatedBalance>,
    /// In the file's order.
    pub rows: Vec<Row>,
    pub rates: Vec<StatedRate>,
}

/// The balance at the end of `date`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DatedBalance {
    pub date: Date,
    pub amount: Decimal,
}

/// On `date`, one `base` bought `value` of `quote`. Both are ISO 4217 codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatedRate {
    pub date: Date,
    pub base: String,
    pub quote: String,
    pub value: Decimal,
}

impl AccountStatement {
    /// Money in minus money out.
    pub fn net(&self) -> Decimal {
        self.rows.iter().map(|row| row.amount).sum()
    }
}

/// One booked transaction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Where the row starts in the file or sheet, counting from 1.
    pub line: u32,
    pub date: Date,
    /// Money in is positive.
    pub amount: Decimal,
    /// The bank's text, possibly empty. [`clean_payee`](crate::clean_payee) makes a name of it.
    pub payee: String,
    /// Possibly empty.
    pub note: String,
    pub category: Option<String>,
    /// From a column of its own.
    pub category_group: Option<String>,
    pub tags: Vec<String>,
    /// The merchant category code of a card payment.
    pub merchant_code: Option<u16>,
    /// Banks reuse these, so it does not identify a row by itself.
    pub bank_id: Option<String>,
    /// Present when the file says the money moved between the user's own accounts.
    pub transfer: Option<Transfer>,
    /// The other party has the name of the account's holder. Some banks give it for their fees too.
    pub names_holder: bool,
    /// Who made the payment, where several people share the card or the app.
    pub cardholder: Option<String>,
    /// Present when a finance app has filed the row as income or as an expense, whatever its sign.
    pub is_income: Option<bool>,
    /// The category and the type are the user's own, from a finance app, and not a bank's labels.
    pub is_filed_by_user: bool,
    /// Empty, or two or more parts that sum to `amount`.
    pub splits: Vec<Split>,
    /// The file has no line for it, but one of its lines implies it, as a payment does its interest.
    pub is_implied: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transfer {
    /// The other account, if the file names it.
    pub account: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Split {
    pub amount: Decimal,
    pub category: Option<String>,
    pub category_group: Option<String>,
    pub tags: Vec<String>,
    pub note: String,
    pub transfer: Option<Transfer>,
}

/// A line that was left out, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub line: u32,
    pub reason: String,
}

/// The top of a table, for a preview in which the user can correct the columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableView {
    /// One name for each column; all empty when the file has no header.
    pub header: Vec<String>,
    /// The first few rows, each as wide as the header.
    pub samples: Vec<Vec<String>>,
    pub columns: Columns,
}
