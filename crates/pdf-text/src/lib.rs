//! The text of a PDF, as lines of words and where they stand.
//!
//! A hostile PDF can take any amount of memory and time, so call [`read`] in a bounded child process.

mod glyphs;
mod layout;
mod text;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use serde::{Deserialize, Serialize};

pub use text::{Line, Phrase, Span, Word};

const END_MARKER: &[u8] = b"%%EOF";
const MAX_PAGES: usize = 500;
const MAX_LINES: usize = 50_000;
/// Scanners and faxes stamp a few words on each page.
const MAX_WORDS_ON_SCAN: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum PdfError {
    #[error("The PDF needs a password.")]
    NeedsPassword,
    #[error("That password does not open the PDF.")]
    WrongPassword,
    #[error(
        "The PDF is a scan or a picture, with no text to read. Download it from the bank, or attach \
         it to a chat for a model to read."
    )]
    NoText,
    #[error("The PDF has more than {MAX_PAGES} pages. Download a shorter period.")]
    TooManyPages,
    #[error("The PDF takes too much memory or time to read. Download a shorter period.")]
    TooComplex,
    #[error("The PDF is damaged. Download it again.")]
    Damaged,
}

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"%PDF")
}

/// Every page's lines, from the top. Slanted and outsize text, such as a watermark, is left out.
pub fn read(bytes: Vec<u8>, password: &str) -> Result<Vec<Line>, PdfError> {
    let is_cut_short = !has_end_marker(&bytes);
    let pdf = Pdf::new_with_password(bytes, password).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) if password.is_empty() => {
            PdfError::NeedsPassword
        }
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => PdfError::WrongPassword,
        _ => PdfError::Damaged,
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(PdfError::TooManyPages);
    }

    let cache = InterpreterCache::new();
    let mut lines = Vec::new();
    for (page, number) in pdf.pages().iter().zip(1..) {
        lines.extend(layout::lines(glyphs::upright(page, &cache), number));
        if lines.len() > MAX_LINES {
            return Err(PdfError::TooComplex);
        }
    }
    let mut pages = lines.chunk_by(|a, b| a.page == b.page);
    if pages.all(|page| count_words(page) <= MAX_WORDS_ON_SCAN) {
        return Err(if is_cut_short {
            PdfError::Damaged
        } else {
            PdfError::NoText
        });
    }
    Ok(lines)
}

fn has_end_marker(bytes: &[u8]) -> bool {
    bytes
        .windows(END_MARKER.len())
        .rev()
        .any(|part| part == END_MARKER)
}

fn count_words(lines: &[Line]) -> usize {
    let phrases = lines.iter().flat_map(|line| &line.phrases);
    phrases.map(|phrase| phrase.0.len()).sum()
}
