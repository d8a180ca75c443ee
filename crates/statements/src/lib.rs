//! The bytes of a bank file, read into rows and problems.

mod decimal;
mod ecb;
mod error;
mod options;
mod statement;

pub use decimal::{Decimal, NotADecimal};
pub use ecb::{EcbRate, is_ecb_rates, read_ecb_rates};
pub use error::{Need, Question, ReadError};
pub use options::{Columns, DateOrder, Options, PositiveIs, Role};
pub use statement::{
    AccountKind, AccountStatement, Format, Row, Skipped, Split, Statement, TableView, Transfer,
};

/// The largest file that is read, and the most that a spreadsheet may unpack to.
pub const MAX_BYTES: usize = 64 << 20;
/// The most transactions in one file.
pub const MAX_ROWS: usize = 250_000;

/// Reads a `Date,Description,Amount` CSV with ISO dates.
pub fn read(bytes: &[u8], options: &Options) -> Result<Statement, ReadError> {
    let mut account = AccountStatement {
        currency: options.currency.clone(),
        kind: options.account_kind,
        ..Default::default()
    };
    for (record, line) in csv::Reader::from_reader(bytes).records().zip(2..) {
        let record = record.map_err(|error| ReadError::Damaged(error.to_string()))?;
        let cell = |column| record.get(column).unwrap_or("");
        let (Ok(date), Ok(amount)) = (cell(0).parse(), cell(2).parse()) else {
            return Err(ReadError::NotAStatement);
        };
        account.rows.push(Row { line, date, amount, payee: cell(1).to_owned(), ..Row::default() });
    }
    let (skipped, warnings) = Default::default();
    Ok(Statement {
        format: Format::Csv,
        layout: "csv".into(),
        accounts: vec![account],
        skipped,
        warnings,
        table: None,
    })
}

/// The bank's text as a name.
pub fn clean_payee(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
