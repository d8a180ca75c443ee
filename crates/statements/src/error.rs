//! Why a file was not read.

use serde::{Deserialize, Serialize};

use crate::{MAX_BYTES, MAX_ROWS, TableView};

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
    /// A transaction that cannot be read. Leaving it out would make the totals wrong.
    #[error(
        "Line {line}: {problem}. Nothing was imported. Correct or remove that line and try again."
    )]
    BadLine { line: u32, problem: String },
}

impl ReadError {
    pub(crate) fn at(line: u32, problem: String) -> Self {
        Self::BadLine { line, problem }
    }

    pub(crate) fn cut_short() -> Self {
        Self::Damaged("it ends in the middle of a statement".to_owned())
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
}

fn messages(questions: &[Question]) -> String {
    questions
        .iter()
        .map(|question| question.message.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}
