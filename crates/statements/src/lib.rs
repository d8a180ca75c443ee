//! The bytes of a bank file, read into rows and problems.
//!
//! [`read()`] recognises the format and hands the file to its reader: `ofx`, `qif`, `camt`, `mt940`,
//! or `table` for CSV and spreadsheets. Each reader adds what it finds to a `StatementBuilder`.
//! A PDF's text is taken out in a process of its own, so [`read_pdf`] starts from its lines.
//!
//! Nothing is guessed. What the file cannot settle comes back as [`ReadError::Needs`], and the
//! caller reads the file again with the answers in [`Options`].

mod answers;
mod archive;
mod builder;
mod camt;
mod currency;
mod date;
mod decimal;
mod decimal_mark;
mod direction;
mod ecb;
mod error;
mod limits;
mod mt940;
mod number;
mod ofx;
mod options;
mod payee;
mod pdf;
mod qif;
mod recognise;
mod skip_reason;
mod statement;
mod table;
mod tags;
mod text;
pub mod wording;
mod words;

pub use answers::{Columns, DateOrder, FeesAre, PositiveIs, Role};
pub use decimal::{Decimal, NotADecimal};
pub use ecb::{EcbRate, is_ecb_rates, read_ecb_rates};
pub use error::{Need, Question, ReadError};
pub use limits::{MAX_BYTES, MAX_ROWS};
pub use options::Options;
pub use payee::{clean_payee, readable_case};
pub use pdf::read_pdf;
pub use recognise::read;
pub use statement::{
    AccountKind, AccountStatement, DatedBalance, Format, Row, Skipped, Split, StatedRate,
    Statement, TableView, Transfer,
};
pub use words::month;
