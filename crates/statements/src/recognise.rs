//! Recognises a file's format by its content, and hands it to that format's reader.

use crate::table::source::{
    blocks, delimited, double_entry, markup, split_dates, two_sided, typed_sides, workbook,
};
use crate::{Format, Options, ReadError, Statement, archive, camt, mt940, ofx, qif, table, text};

/// How much of a file's start is searched for signs of its format.
const HEAD_BYTES: usize = 16 << 10;

/// Reads a bank file, recognising its format by its content.
pub fn read(bytes: &[u8], options: &Options) -> Result<Statement, ReadError> {
    let bytes = archive::contents(bytes)?;
    if workbook::is_workbook(&bytes) {
        table::read(&workbook::sheets(&bytes)?, Format::Spreadsheet, options)
    } else if bytes.starts_with(b"%PDF") {
        Err(ReadError::Unsupported("a PDF inside a zip"))
    } else if is_image(&bytes) {
        Err(ReadError::Unsupported("an image"))
    } else if is_other_archive(&bytes) {
        Err(ReadError::Unsupported("an archive"))
    } else {
        read_text(&text::decode(&bytes), options)
    }
}

fn read_text(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let start = text.trim_start_matches(text::is_blank);
    let head = &start[..start.floor_char_boundary(HEAD_BYTES)];
    if head.is_empty() {
        Err(ReadError::Empty)
    } else if is_binary(head) {
        Err(ReadError::Unsupported(
            "binary data, or UTF-16 text without a byte-order mark",
        ))
    } else if ofx::is_ofx(head) {
        ofx::read(text, options)
    } else if camt::is_camt(head) {
        camt::read(text, options)
    } else if mt940::is_mt940(head) {
        mt940::read(text, options)
    } else if qif::is_qif(head) {
        qif::read(text, options)
    } else if markup::is_markup(head) {
        table::read(&markup::sheets(text)?, Format::Spreadsheet, options)
    } else if let Some(blocks) = blocks::find(text) {
        table::read(&[blocks.grid()?], Format::Csv, options)
    } else {
        let grid = delimited::grid(text)?;
        let grid = split_dates::join(grid)?;
        let grid = two_sided::flatten(grid)?;
        let grid = typed_sides::flatten(grid)?;
        let grid = double_entry::flatten(grid)?;
        table::read(&[grid], Format::Csv, options)
    }
}

fn is_image(bytes: &[u8]) -> bool {
    let is_png = bytes.starts_with(b"\x89PNG");
    let is_jpeg = bytes.starts_with(b"\xff\xd8\xff");
    let is_gif = bytes.starts_with(b"GIF8");
    let is_tiff = bytes.starts_with(b"II*\0");
    let is_heic = bytes.get(4..8) == Some(b"ftyp");
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    is_png || is_jpeg || is_gif || is_tiff || is_heic || is_webp
}

/// Any archive but a zip, which has been unpacked by now.
fn is_other_archive(bytes: &[u8]) -> bool {
    let is_gzip = bytes.starts_with(b"\x1f\x8b");
    let is_rar = bytes.starts_with(b"Rar!");
    let is_7z = bytes.starts_with(b"7z\xbc");
    is_gzip || is_rar || is_7z
}

/// Whether more than a quarter of it is zero bytes.
fn is_binary(head: &str) -> bool {
    head.matches('\0').count() * 4 > head.len()
}
