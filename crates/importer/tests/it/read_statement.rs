//! Statements whose rows the caller has read.

use crate::support::*;

/// That of a table with the headings of [`AS_A_FILE`], under which documents are on record.
const LAYOUT: &str = "table-e8c266930a964036";
const AS_A_FILE: &str = "Date,Printed text,Amount,Balance\n\
    2026-01-05,CAFÉ LUMEN,-3.50,96.50\n\
    2026-01-05,CAFÉ LUMEN,-3.50,93.00\n\
    2026-01-13,TACO COMET,-18.40,74.60\n";

fn row(date: &str, payee: &str, amount: &str) -> StatementRow {
    StatementRow {
        date: day(date),
        payee: payee.into(),
        amount: amount.parse().unwrap(),
        ..StatementRow::default()
    }
}

fn statement() -> ReadStatement {
    let part = AccountStatement {
        opening_balance: "100".parse().ok(),
        rows: vec![
            row("2026-01-05", "CAFÉ LUMEN", "-3.50"),
            row("2026-01-05", "CAFE\u{301} LUMEN", "-3.50"),
            row("2026-01-13", "TACO COMET", "-18.40"),
        ],
        ..AccountStatement::default()
    };
    ReadStatement {
        file: SourceFile {
            name: "january.pdf".into(),
            sha256: "5eed".into(),
            file_id: Some("pdf".into()),
        },
        layout: LAYOUT.into(),
        parts: vec![part],
        ..ReadStatement::default()
    }
}

async fn preview_of(books: &Books, statement: ReadStatement) -> Result<Preview> {
    let options = Options {
        merge: true,
        ..into("Main")
    };
    preview_statement(&books.ledger, &books.user, statement, &options).await
}

#[tokio::test]
async fn rows_in_memory_are_imported_as_the_same_rows_in_a_file_are() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2025-06-01,Kiosk,-1.00"]))
        .await;
    let in_memory = preview_of(&books, statement()).await.unwrap();
    let in_file = books.preview(AS_A_FILE, &into("Main")).await;
    assert_eq!(in_memory.fingerprint(), in_file.fingerprint());
    let keys = |preview: &Preview| {
        Vec::from_iter(afters(&preview.changes.transactions).map(|row| row.import_key))
    };
    assert_eq!(keys(&in_memory), keys(&in_file));
    assert_eq!(in_file.changes.imports[0].row().contents.layout, LAYOUT);

    books.apply_preview(&in_file).await.unwrap();
    let again = preview_of(&books, statement()).await.unwrap().report;
    assert_eq!((again.added, again.duplicates), (0, 3));
}

#[tokio::test]
async fn the_document_is_on_record_and_attached_to_rows_that_have_none() {
    let books = Books::new().await;
    let receipt = NewTransaction {
        payee: "Taco Comet".into(),
        date: Some(day("2026-01-12")),
        file_id: Some("photo".into()),
        ..NewTransaction::new(dollars("18.40"), TransactionType::Expense)
    };
    books.log(receipt).await;
    let preview = preview_of(&books, statement()).await.unwrap();
    books.apply_preview(&preview).await.unwrap();

    let attached = books.rows("SELECT file_id FROM transactions ORDER BY date");
    assert_eq!(attached.await, json!([["pdf"], ["pdf"], ["photo"]]));
    assert_eq!(books.state().await.imports[0].sha256, "5eed");
}

#[tokio::test]
async fn a_statement_with_no_rows_or_an_unknown_currency_is_refused() {
    let books = Books::new().await;
    let mut empty = statement();
    empty.parts[0].rows.clear();
    assert!(matches!(
        preview_of(&books, empty).await,
        Err(Error::Unreadable(ReadError::NoTransactions))
    ));
    let mut in_points = statement();
    in_points.parts[0].currency = Some("points".into());
    assert!(matches!(
        preview_of(&books, in_points).await,
        Err(Error::UnknownCurrency { .. })
    ));
}
