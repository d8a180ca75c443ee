use statements::{MAX_BYTES, MAX_ROWS, ReadError};

use crate::{fixture, read, zipped};

#[test]
fn what_is_no_statement_is_refused_for_what_it_is() {
    assert_eq!(read(" \r\n"), Err(ReadError::Empty));
    let zipped_pdf = crate::zipped(&[("march.pdf", b"%PDF-1.7")]);
    assert_eq!(
        read(zipped_pdf),
        Err(ReadError::Unsupported("a PDF inside a zip"))
    );
    assert_eq!(
        read(b"\x89PNG\r\n"),
        Err(ReadError::Unsupported("an image"))
    );
    assert_eq!(
        read("Dear diary,\nnothing happened.\n"),
        Err(ReadError::NotAStatement)
    );
    assert_eq!(read("name,age\nAda,36\n"), Err(ReadError::NotAStatement));
    assert_eq!(
        read("Date,Description,Amount\n"),
        Err(ReadError::NoTransactions)
    );
}

#[test]
fn a_file_past_a_limit_is_refused() {
    assert_eq!(read(vec![b'x'; MAX_BYTES + 1]), Err(ReadError::TooLarge));
    assert_eq!(
        read("!Type:Bank\n".to_owned() + &"T1\n^\n".repeat(MAX_ROWS + 1)),
        Err(ReadError::TooManyRows)
    );
}

#[test]
fn a_workbook_that_unpacks_to_too_much_is_refused() {
    let mut bytes = zipped(&[("xl/workbook.xml", b"<workbook/>")]);
    let directory = bytes
        .windows(4)
        .position(|signature| signature == b"PK\x01\x02")
        .unwrap();
    // The size that the directory declares is 24 bytes into its entry.
    bytes[directory + 24..directory + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(read(bytes), Err(ReadError::TooLarge));
}

#[test]
fn a_download_that_was_cut_short_is_refused() {
    for name in ["card.qfx", "camt053.xml", "sheets.xlsx"] {
        let bytes = fixture(name);
        assert!(
            matches!(read(&bytes[..bytes.len() / 2]), Err(ReadError::Damaged(_))),
            "{name}"
        );
    }
}

#[test]
fn an_unreadable_transaction_stops_the_import_and_names_its_line() {
    for row in [
        "31/02/2026,B,-1.00",
        "01/14/2026,B,-1.00",
        "14/01/2026,B,1.2.3",
        "14/01/2026,\"B,-1.00",
        ",B,-7.00",
    ] {
        let text = format!(
            "Date,Description,Amount\n13/01/2026,A,-1.00\n{row}\n15/01/2026,C,-1.00\n15/01/2026,D,-1.00\n"
        );
        assert!(
            matches!(read(&text), Err(ReadError::BadLine { line: 3, .. })),
            "{row}: {:?}",
            read(&text)
        );
    }
}

#[test]
fn a_point_that_may_be_thousands_is_not_guessed() {
    let error = read("Date,Description,Amount\n2026-01-02,A,-1.250\n").unwrap_err();
    assert!(matches!(error, ReadError::UnclearAmount { line: 2, .. }));
    assert!(error.to_string().contains("-1.25 or -1250"), "{error}");
}

#[test]
fn an_unknown_currency_is_refused_with_its_line_and_text() {
    let text = "Date,Description,Amount,Currency\n\
        2026-01-02,A,-1.00,EUR\n2026-01-03,B,-1.00,EUR\n2026-01-04,C,-1.00,Shells\n";
    let expected = ReadError::UnknownCurrency {
        line: 4,
        text: "Shells".to_owned(),
    };
    assert_eq!(read(text), Err(expected));
}

#[test]
fn an_archive_of_several_files_is_refused_rather_than_half_read() {
    let csv = fixture("card-repaid.csv");
    let archive = zipped(&[("march.csv", &csv), ("april.csv", &csv)]);
    assert!(matches!(read(archive), Err(ReadError::Unsupported(_))));
}

#[test]
fn a_year_that_no_title_settles_is_not_guessed() {
    for title in ["", "2024-01-01 to 2026-12-31\n"] {
        let outcome = read(format!("{title}Date,Description,Amount\n20 Dec,A,-1.00\n"));
        assert!(
            matches!(outcome, Err(ReadError::NoYear { .. })),
            "{outcome:?}"
        );
    }
}
