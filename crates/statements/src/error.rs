//! Why a file was not read.

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_BYTES, MAX_ROWS};
use crate::text::quote;
use crate::{Decimal, TableView};

const CORRECT_THE_LINE: &str = "Nothing was imported. Correct or remove that line and try again.";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The file cannot settle something. Read it again with the answers in [`Options`](crate::Options).
    #[error("{} Nothing was imported.", messages(.questions))]
    Needs {
        questions: Vec<Question>,
        layout: String,
        table: Option<Box<TableView>>,
    },
    #[error(
        "The file holds more than {} MiB. Nothing was imported. Download a shorter period and try again.",
        MAX_BYTES >> 20
    )]
    TooLarge,
    #[error(
        "The file has more than {MAX_ROWS} rows. Nothing was imported. Download a shorter period and try again."
    )]
    TooManyRows,
    #[error("The file is empty. Nothing was imported. Download the statement again.")]
    Empty,
    /// A PDF, an image or an archive.
    #[error(
        "The file is {0}, which cannot be read as a statement. Nothing was imported. \
         Download the transactions as CSV, Excel, OFX, QIF, CAMT or MT940."
    )]
    Unsupported(&'static str),
    #[error(
        "The file does not look like a statement: no rows with a date and an amount were found. \
         Nothing was imported. Download the transactions as CSV, Excel, OFX, QIF, CAMT or MT940."
    )]
    NotAStatement,
    #[error(
        "The statement holds no booked transactions. Nothing was imported. Download another period."
    )]
    NoTransactions,
    #[error("The file is damaged: {0}. Nothing was imported. Download the statement again.")]
    Damaged(String),
    #[error(
        "Line {line}: {date} has no year, and no title in the file settles it. Nothing was imported. \
         Add the years, or a first line with the period, such as \"2026-01-01 to 2026-03-31\"."
    )]
    NoYear { line: u32, date: String },
    #[error(
        "Page {page}: {date} has no year, and no other date in the PDF settles it. Nothing was \
         imported. Download the whole statement, or the transactions as CSV."
    )]
    NoYearInPdf { page: u32, date: String },
    /// A PDF's rows do not add up to its own balances or totals.
    #[error(
        "The rows read from the PDF do not agree with its own figures. {0} Nothing was imported. \
         Check that no page is missing, or download the transactions as CSV."
    )]
    Disagrees(String),
    /// A cell in the currency column names no currency.
    #[error("Line {line}: {} is not a known currency. {CORRECT_THE_LINE}", quote(.text))]
    UnknownCurrency { line: u32, text: String },
    /// An amount such as 1.250, whose point may group thousands. Knowing the currency can settle it.
    #[error(
        "Line {line}: the amount could be {as_decimal} or {as_thousands}, and no other amount shows \
         which (write it without the point, or choose the currency it is in). {CORRECT_THE_LINE}"
    )]
    UnclearAmount {
        line: u32,
        as_decimal: Decimal,
        as_thousands: Decimal,
    },
    /// Any other transaction that cannot be read. Leaving it out would make the totals wrong.
    #[error("Line {line}: {problem}. {CORRECT_THE_LINE}")]
    BadLine { line: u32, problem: String },
}

impl ReadError {
    pub(crate) fn bad_line(line: u32, problem: impl Into<String>) -> Self {
        let problem = problem.into();
        Self::BadLine { line, problem }
    }

    /// `text` stands where there should be `expected`, such as "a date".
    pub(crate) fn expected(expected: &str, line: u32, text: &str) -> Self {
        Self::bad_line(line, format!("{} is not {expected}", quote(text)))
    }

    pub(crate) fn damaged(how: impl Into<String>) -> Self {
        Self::Damaged(how.into())
    }

    pub(crate) fn cut_short() -> Self {
        Self::damaged("it ends in the middle of a statement")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub need: Need,
    /// The question, with examples from the file.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    DateOrder,
    Sign,
    Columns,
    Fees,
}

fn messages(questions: &[Question]) -> String {
    questions
        .iter()
        .map(|question| question.message.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}
