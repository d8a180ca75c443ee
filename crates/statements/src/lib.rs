//! The bytes of a bank file, read into rows and problems.

mod archive;
mod camt;
mod currency;
mod date;
mod decimal;
mod ecb;
mod error;
mod findings;
mod mt940;
mod number;
mod ofx;
mod options;
mod payee;
mod qif;
mod statement;
mod table;
mod tags;
mod text;
mod words;

pub use decimal::{Decimal, NotADecimal};
pub use ecb::{EcbRate, is_ecb_rates, read_ecb_rates};
pub use error::{Need, Question, ReadError};
pub use options::{Columns, DateOrder, Options, PositiveIs, Role};
pub use payee::clean_payee;
pub use statement::{
    AccountKind, AccountStatement, Format, Row, Skipped, Split, Statement, TableView, Transfer,
};

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 << 20;
/// The most transactions in one file.
pub const MAX_ROWS: usize = 250_000;

/// The most that a spreadsheet may unpack to.
pub const MAX_UNPACKED_BYTES: usize = 256 << 20;

/// How much of a file's start is searched for signs of its format.
const HEAD_BYTES: usize = 16 << 10;

/// Reads a bank file, recognising its format by its content.
pub fn read(bytes: &[u8], options: &Options) -> Result<Statement, ReadError> {
    let bytes = &*archive::contents(bytes)?;
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => table::read(
            &table::workbook::sheets(bytes)?,
            Format::Spreadsheet,
            options,
        ),
        [b'%', b'P', b'D', b'F', ..] => Err(ReadError::Unsupported("a PDF")),
        [0x89, b'P', b'N', b'G', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'G', b'I', b'F', b'8', ..]
        | [b'I', b'I', b'*', 0, ..]
        | [_, _, _, _, b'f', b't', b'y', b'p', ..]
        | [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Err(ReadError::Unsupported("an image")),
        [0x1f, 0x8b, ..] | [b'R', b'a', b'r', b'!', ..] | [b'7', b'z', 0xbc, ..] => {
            Err(ReadError::Unsupported("an archive"))
        }
        _ => read_text(&text::decode(bytes), options),
    }
}

fn read_text(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let start = text.trim_start_matches(text::is_blank);
    let head = &start[..start.floor_char_boundary(HEAD_BYTES)];
    let has_tag = |names: &[&str]| tags::tags(head).any(|tag| names.contains(&tag.name.as_str()));
    if head.is_empty() {
        Err(ReadError::Empty)
    } else if head.matches('\0').count() * 4 > head.len() {
        Err(ReadError::Unsupported(
            "binary data, or UTF-16 text without a byte-order mark",
        ))
    } else if has_tag(&["OFX", "OFC", "STMTTRN"]) {
        ofx::read(text, options)
    } else if tags::tags(head).any(|tag| tag.name.starts_with("BKTOCSTMR")) {
        camt::read(text, options)
    } else if mt940::is_mt940(head) {
        mt940::read(text, options)
    } else if qif::is_qif(head) {
        qif::read(text, options)
    } else if head.starts_with('<') && has_tag(&["HTML", "TABLE", "WORKBOOK", "STYLE"]) {
        table::read(&table::markup::sheets(text)?, Format::Spreadsheet, options)
    } else if let Some(blocks) = table::blocks::find(text) {
        table::read(&[blocks.grid()?], Format::Csv, options)
    } else {
        let grid = table::split_dates::join(table::delimited::grid(text)?)?;
        table::read(&[table::two_sided::flatten(grid)?], Format::Csv, options)
    }
}
