//! What a caller gives the importer.

use std::collections::BTreeMap;

use ledger::{AccountKind, Answers, Currency};
use serde::{Deserialize, Serialize};
use statements::{AccountStatement, Columns, DateOrder, FeesAre, PositiveIs, Skipped, TableView};

/// A statement whose rows are known, whether the importer read them or its caller did.
#[derive(Clone, Debug, Default)]
pub struct ReadStatement {
    pub file: SourceFile,
    /// The same for all statements that word and date their rows alike. It is stored, and later
    /// statements are compared by it, so a source must never change its own.
    pub layout: String,
    /// One for each account and currency. A part that names no currency gets that of the
    /// [`Options`], else its account's, else the home currency.
    pub parts: Vec<AccountStatement>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// A sentence that says which of the statement's own figures its rows agree with.
    pub proof: Option<String>,
    /// The top of the file, if it is a table.
    pub table: Option<TableView>,
    /// Remembered for later files of this layout and account.
    pub answers: Answers,
}

/// What a statement was read from. The import is on record as one of this file.
#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub name: String,
    /// Of its content, in hexadecimal.
    pub sha256: String,
    /// The id of a stored document, to attach to each imported row that has none.
    pub file_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// A name; created if new. Without it, the account is recognised from the file.
    pub account: Option<String>,
    /// For an account that is created.
    pub kind: Option<AccountKind>,
    /// Where the file names none.
    pub currency: Option<Currency>,
    pub date_order: Option<DateOrder>,
    pub positive_is: Option<PositiveIs>,
    pub columns: Option<Columns>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fees: Option<FeesAre>,
    /// Takes the likely merges with logged rows, without a choice for each.
    pub merge: bool,
    /// Brings back rows and balances that were imported before and then deleted.
    pub restore_deleted: bool,
    /// Answers the file's questions as the ledger's other files do, where they agree.
    #[serde(default)]
    pub follow_other_files: bool,
    /// What the account held after the file's last row, as the user writes it. It is used for a
    /// file of one account, whose balance is otherwise unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closing_balance: Option<String>,
    /// Whether to take each [`Offer`](crate::Offer), by its key.
    pub choices: BTreeMap<String, bool>,
}
