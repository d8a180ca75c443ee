//! The fixtures are one invented statement, saved in several ways.

use pdf_text::{Line, PdfError, Phrase};

fn read(pdf: &[u8], password: &str) -> Result<Vec<String>, PdfError> {
    let phrase = |phrase: &Phrase| {
        let words: Vec<&str> = phrase.0.iter().map(|word| word.text.as_str()).collect();
        words.join(" ")
    };
    let line = |line: &Line| {
        line.phrases
            .iter()
            .map(phrase)
            .collect::<Vec<_>>()
            .join("|")
    };
    Ok(pdf_text::read(pdf.to_vec(), password)?
        .iter()
        .map(line)
        .collect())
}

fn plain() -> Result<Vec<String>, PdfError> {
    read(include_bytes!("fixtures/statement.pdf"), "")
}

#[test]
fn each_cell_is_a_phrase() {
    let lines = plain().unwrap();
    assert_eq!(lines[1], "Date|Description|Paid out|Paid in|Balance");
    assert_eq!(lines[4], "14 Mar|Lantern Works pay|200.00|1,195.50");
}

#[test]
fn watermarks_overprinting_and_a_turned_page_change_nothing() {
    assert_eq!(read(include_bytes!("fixtures/marked.pdf"), ""), plain());
    assert_eq!(read(include_bytes!("fixtures/turned.pdf"), ""), plain());
}

#[test]
fn a_locked_file_opens_with_its_password_alone() {
    let locked = include_bytes!("fixtures/locked.pdf");
    assert_eq!(read(locked, ""), Err(PdfError::NeedsPassword));
    assert_eq!(read(locked, "guess"), Err(PdfError::WrongPassword));
    assert_eq!(read(locked, "tide-pool-7"), plain());
}

#[test]
fn a_scan_is_told_from_a_damaged_file() {
    assert_eq!(
        read(include_bytes!("fixtures/scan.pdf"), ""),
        Err(PdfError::NoText)
    );
    assert_eq!(
        read(include_bytes!("fixtures/stamped-scan.pdf"), ""),
        Err(PdfError::NoText)
    );
    assert_eq!(read(b"%PDF-1.7\n1 0 obj", ""), Err(PdfError::Damaged));
    let whole = include_bytes!("fixtures/statement.pdf");
    for length in (100..whole.len()).step_by(50) {
        assert_ne!(read(&whole[..length], ""), Err(PdfError::NoText));
    }
}
