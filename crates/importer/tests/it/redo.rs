//! Redoing an import passes the checks that the import itself passed.

use crate::support::*;

const AS_CSV: [&str; 2] = [
    "2026-01-02,Corner Bakery,-3.50",
    "2026-01-09,Northgate Kiosk,-12.00",
];
const AS_OFX: [&str; 2] = [
    "2026-01-03,CORNER BAKERY 17,-3.50,a",
    "2026-01-09,NORTHGATE KIOSK 22,-12.00,b",
];

/// Returns the undo.
async fn import_and_undo(books: &Books) -> ChangeId {
    books.import("Main", &csv(&AS_CSV)).await;
    books.undo_latest().await.unwrap().id
}

async fn books_with_account() -> Books {
    let books = Books::new().await;
    let december = csv(&["2025-12-01,Northgate Kiosk,-1.00"]);
    books.import("Main", &december).await;
    books
}

#[tokio::test]
async fn an_import_that_has_since_come_in_another_format_is_not_redone() {
    // With no earlier account, the second file makes one of its own.
    for (books, account) in [
        (books_with_account().await, "Main"),
        (Books::new().await, "Other"),
    ] {
        let undo = import_and_undo(&books).await;
        books.import(account, &ofx("1", &AS_OFX)).await;
        let before = books.state().await;

        let refusal = books.undo(undo).await.unwrap_err().to_string();
        assert!(
            refusal.contains("Undo the later change “Import"),
            "{refusal}"
        );
        assert_eq!(books.state().await, before);
    }
}

#[tokio::test]
async fn an_import_is_redone_after_the_next_one_with_an_equal_payment_days_later() {
    let as_csv = csv(&["2026-01-11,Northgate Kiosk,-12.00"]);
    let as_ofx = ofx("1", &["2026-01-11,NORTHGATE KIOSK 22,-12.00,c"]);
    for next in [as_csv, as_ofx] {
        let books = books_with_account().await;
        let undo = import_and_undo(&books).await;
        books.import("Main", &next).await;

        books.undo(undo).await.unwrap();
        assert_eq!(books.totals().await, json!([28.5, 0.0]));
    }
}

#[tokio::test]
async fn an_import_is_not_redone_into_an_account_that_its_rows_have_been_merged_into() {
    let books = books_with_account().await;
    let undo = import_and_undo(&books).await;
    books.import("Other", &csv(&AS_CSV)).await;
    books
        .change(async |d| {
            d.merge_accounts(d.existing_account("Other")?, d.existing_account("Main")?)
                .await
        })
        .await;

    assert!(books.undo(undo).await.is_err());
    assert_eq!(books.totals().await, json!([16.5, 0.0]));
}

#[tokio::test]
async fn an_import_is_not_redone_without_the_rows_that_an_undone_one_had_brought() {
    let books = books_with_account().await;
    books.import("Main", &csv(&AS_CSV[..1])).await;
    let longer = import_and_undo(&books).await;
    let shorter = books.undo_latest().await.unwrap().id;

    let refusal = books.undo(longer).await.unwrap_err().to_string();
    assert!(refusal.ends_with("Import the file again."), "{refusal}");
    books.undo(shorter).await.unwrap();
    books.undo(longer).await.unwrap();
    assert_eq!(books.totals().await, json!([16.5, 0.0]));
}
